"""The default learner: it estimates the region that listeners accept, and samples it."""
