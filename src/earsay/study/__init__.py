"""Studies: their settings, their store, and the course of each listener through them."""
