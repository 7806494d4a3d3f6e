"""Sound: reading, writing, loudness and WORLD frames."""
