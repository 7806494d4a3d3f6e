"""From lips to words and speech, and from speech to lips."""
