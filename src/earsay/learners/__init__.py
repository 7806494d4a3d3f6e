"""Learners choose questions and turn the answers into generators."""
