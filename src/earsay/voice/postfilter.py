"""A network predicts the mean of what might be said, which sounds muffled, slurred and flat."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from earsay.audio import codes
from earsay.core.questions import Array

SHARPENING, BLUR_FRAMES = 0.6, 1.6
FINE = slice(12, codes.CEPSTRUM.stop)
DYNAMICS = 1.1


def lost_variance(real: Array, predicted: Array) -> Array:
    """Factors that bring the pitch and the envelope's fine shape halfway to real speech's spread.

    Going all the way, or widening the coarse shape too, makes a voice less like its speaker.
    """
    halfway = np.clip(real.std(axis=0) / (predicted.std(axis=0) + 1e-6), 1, 1.6) ** 0.5
    factors = np.ones_like(halfway)
    factors[0], factors[FINE], factors[codes.PITCH] = DYNAMICS, halfway[FINE], halfway[codes.PITCH]
    return factors


def sharpened(scores: Array) -> Array:
    """Quicken the envelope's changes, as an unsharp mask does a picture's edges."""
    changes = scores - gaussian_filter1d(scores, BLUR_FRAMES, axis=0)
    changes[:, codes.CEPSTRUM.stop :] = 0
    return np.asarray(scores + SHARPENING * changes)
