"""Corpora: recordings with timed words, phones or labels, and faces where there is video."""
