"""Text to speech, from minutes of one's own recordings."""
