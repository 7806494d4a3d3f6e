"""Draw from a wide normal distribution, restricted to where a function is positive."""

from collections.abc import Callable

import numpy as np

from earsay.core.questions import Array

SPREAD = 2.0
"""The distribution's standard deviation: twice that of the recordings."""
SURVIVORS = 0.25
MOST_LEVELS = 60

type Height = Callable[[Array], Array]


def wander(
    height: Height, points: Array, floor: Array | float, steps: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Move points by Crank-Nicolson steps that stay above a floor. Return them with heights."""
    heights, stride = height(points), 0.6
    # Steps follow the cloud's own axes, so a thin region is crossed as fast as a round one.
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(points.T)))
    widths = np.sqrt(np.maximum(variances, 1e-4)) / SPREAD
    turned = points @ axes
    for _ in range(steps):
        step = np.minimum(stride * widths, 1)
        moved = np.sqrt(1 - step**2) * turned + step * SPREAD * rng.standard_normal(points.shape)
        reached = height(moved @ axes.T)
        kept = reached > floor
        turned[kept], heights[kept] = moved[kept], reached[kept]
        stride *= np.exp(kept.mean() - 0.35)
    return turned @ axes.T, heights


def climb(
    height: Height, count: int, dimensions: int, rng: np.random.Generator
) -> tuple[Array, float]:
    """Raise a floor toward zero by subset simulation, which keeps separate parts in proportion.

    Return `count` points, some of them repeated, and the floor that they are all above.
    It is below zero if the region is empty.
    """
    points = SPREAD * rng.standard_normal((4 * count, dimensions))
    heights, floor = height(points), -np.inf
    for _ in range(MOST_LEVELS):
        higher = min(0.0, float(np.quantile(heights, 1 - SURVIVORS)))
        above = np.flatnonzero(heights >= higher)
        points = points[np.resize(rng.permutation(above), count)]
        if higher == 0 or higher < floor + 1e-3:
            return points, higher
        floor = higher
        points, heights = wander(height, points, floor, 4, rng)
    return points, floor
