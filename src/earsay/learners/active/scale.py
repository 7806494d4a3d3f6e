"""How a noisy impression becomes one of five answers."""

import numpy as np
from scipy.special import expit, ndtr

from earsay.core.questions import Array

LAPSE = 0.02
"""The share of answers that even a careful listener gives at random."""
RATING_NOISE = 0.75
PAIR_NOISE = 0.9
_EDGES = np.array([-1e3, 1.5, 2.5, 3.5, 4.5, 1e3])


def rating(logit: Array) -> Array:
    mean: Array = 1 + 4 * expit(logit)
    return mean


def rating_slope(logit: Array) -> Array:
    slope: Array = 4 * expit(logit) * expit(-logit)
    return slope


def chances(mean: Array, noise: Array) -> Array:
    """The probability (n, 5) of each answer."""
    careful = np.diff(ndtr((_EDGES - mean[:, None]) / noise[:, None]))
    return np.asarray((1 - LAPSE) * careful + LAPSE / 5)


def log_likelihood(values: Array, mean: Array, noise: Array) -> Array:
    logs: Array = np.log(chances(mean, noise)[np.arange(len(values)), values - 1])
    return logs


def pull_and_information(values: Array, mean: Array, noise: Array) -> tuple[Array, Array]:
    """The log likelihood's slope in the mean, and its expected curvature."""
    edges = (_EDGES - mean[:, None]) / noise[:, None]
    slopes = -(1 - LAPSE) * np.diff(np.exp(-(edges**2) / 2)) / (np.sqrt(2 * np.pi) * noise[:, None])
    ratios = slopes / chances(mean, noise)
    return ratios[np.arange(len(values)), values - 1], (slopes * ratios).sum(axis=1) + 1e-6
