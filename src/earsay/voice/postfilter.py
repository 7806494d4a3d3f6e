"""A network predicts the mean of what might be said, which sounds muffled, slurred and flat."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from earsay.audio import codes
from earsay.core.questions import Array

SHARPENING, BLUR_FRAMES = 0.9, 1.6


def lost_variance(real: Array, predicted: Array) -> Array:
    """Factors that bring standardised codes halfway to the spread of real speech.

    Going all the way makes a voice less like its speaker.
    """
    factors = np.clip(real.std(axis=0) / (predicted.std(axis=0) + 1e-6), 1, 1.6) ** 0.5
    factors[[0, codes.NOISE, codes.VOICED]] = 1
    return np.asarray(factors)


def sharpened(scores: Array) -> Array:
    """Quicken the envelope's changes, as an unsharp mask does a picture's edges."""
    changes = scores - gaussian_filter1d(scores, BLUR_FRAMES, axis=0)
    changes[:, codes.CEPSTRUM.stop :] = 0
    return np.asarray(scores + SHARPENING * changes)
