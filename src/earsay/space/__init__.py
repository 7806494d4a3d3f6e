"""Spaces: maps from a few coordinates to a sound."""
