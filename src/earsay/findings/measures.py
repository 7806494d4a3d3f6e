"""Acceptability and coverage. Either alone can be had by a useless generator."""

import numpy as np
from scipy.spatial.distance import cdist

from earsay.core.questions import Array

NEIGHBOUR = 3


def _reached(target: Array, samples: Array) -> float:
    """The share of the target that is nearer to some sample than that sample's third neighbour."""
    reach = np.sort(cdist(samples, samples), axis=1)[:, NEIGHBOUR]
    return float(np.mean((cdist(samples, target) <= reach[:, None]).any(axis=0)))


def coverage(accepted: Array, region: Array) -> float:
    """How much of a region the accepted samples reach, relative to as many drawn from it.

    region: points drawn from the whole accepted region, twice as many as were sampled.
    """
    probes, fair = np.array_split(region, 2)
    if min(len(accepted), len(fair)) <= 2 * NEIGHBOUR:
        return 0.0
    return min(1.0, _reached(probes, accepted) / _reached(probes, fair[: len(accepted)]))
