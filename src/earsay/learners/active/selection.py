"""Choose the ratings that will most reduce the doubt about which sounds are accepted."""

from collections.abc import Mapping

import numpy as np
from scipy.special import ndtr

from earsay.core.questions import Array, Label
from earsay.learners.active import scale
from earsay.learners.active.belief import Belief
from earsay.learners.active.posterior import Posterior
from earsay.learners.active.region import Region
from earsay.learners.active.sampling import SPREAD, climb, wander
from earsay.learners.active.tuning import Tuning

NEAR, FAR, INNER = 360, 80, 80
"""Candidates for each label: about its region, anywhere, and among its examples."""
MOST_CANDIDATES = 900
MOST_PICKS = 500
"""Beyond this, a round repeats its picks with some jitter."""
BEST = 3
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(7)


class _Pool:
    """One question's candidates, and what rating each would teach about the others."""

    def __init__(self, posterior: Posterior, points: Array, stakes: Array, t: Tuning) -> None:
        self.points = points
        logit, wide, narrow = posterior.doubt(points)
        self.best = points[np.argsort(-logit)[:BEST]]
        self.covariance = wide @ wide.T - narrow @ narrow.T
        sd = np.sqrt(np.maximum(np.diag(self.covariance), 0) + t.doubt_floor**2)
        # Less variance helps where a point may still fall on either side of the boundary.
        self.stakes = (stakes * np.exp(-((logit / sd) ** 2) / 2) / sd + 1e-9).astype(np.float32)
        slope = scale.rating_slope(logit[:, None] + sd[:, None] * _NODES) @ _WEIGHTS / sum(_WEIGHTS)
        self.noise = (scale.RATING_NOISE / (slope + 1e-3)) ** 2
        self._appraise()

    def _appraise(self) -> None:
        taught = self.stakes @ self.covariance**2
        self.gains = taught / (np.maximum(np.diag(self.covariance), 0) + self.noise)

    def take(self) -> Array:
        best = self.gains.argmax()
        column = self.covariance[best] / np.sqrt(self.covariance[best, best] + self.noise[best])
        column = column.astype(np.float32)
        self.covariance -= np.outer(column, column)
        self._appraise()
        point: Array = self.points[best]
        return point


def surroundings(region: Region, t: Tuning, rng: np.random.Generator) -> dict[Label, Array]:
    """For each label, points from its region and from shells around it."""
    near: dict[Label, Array] = {}
    for label in region.targets:
        height = region.height(label)
        points, floor = climb(height, NEAR, region.dimensions, rng)
        near[label] = wander(height, points, floor - t.dilation * rng.random(NEAR), 20, rng)[0]
    return near


def choose(
    belief: Belief, near: Mapping[Label, Array], count: int, t: Tuning, rng: np.random.Generator
) -> list[tuple[Label, Array]]:
    """Pick greedily, each time as if the earlier picks had been answered. The best come first."""
    candidates: dict[Label, list[tuple[Array, Array]]] = {k: [] for k in belief.posteriors}
    for label, points in near.items():
        fixed = belief.posteriors[label].surface.fixed
        inner = rng.choice(fixed["anchors"], INNER) * rng.uniform(0.5, 2, (INNER, 1))
        far = SPREAD * rng.standard_normal((FAR, points.shape[1]))
        points = np.vstack([points, far, fixed["centre"] + fixed["scale"] * inner])
        stakes = np.r_[np.ones(NEAR), np.full(FAR + INNER, t.exploration)]
        for question, other in {label: None, None: label}.items():
            # A boundary matters only where the other question lets a sound through.
            logit, sd = belief.posteriors[other].logit_and_sd(points)
            passes = ndtr(logit / np.hypot(sd, 0.5)) if other != question else 1
            weight = t.natural_weight if question is None else 1
            candidates[question].append((points, weight * stakes * passes))

    pools = {}
    for question, parts in candidates.items():
        points, stakes = (np.concatenate(column) for column in zip(*parts, strict=True))
        kept = rng.permutation(len(points))[:MOST_CANDIDATES]
        stakes = stakes[kept] * len(points) / len(kept)
        pools[question] = _Pool(belief.posteriors[question], points[kept], stakes, t)
    # Boundaries teach most, but only the best sounds can show that nothing at all is accepted.
    picks = [(k, point) for k in pools if k in belief.rejected for point in pools[k].best]
    del picks[count // 4 :]
    while len(picks) < min(count, MOST_PICKS):
        question = max(pools, key=lambda label: pools[label].gains.max())
        picks.append((question, pools[question].take()))
    return [
        (question, point + (0.03 if i < MOST_PICKS else 0.2) * rng.standard_normal(len(point)))
        for i in range(count)
        for question, point in [picks[i % MOST_PICKS]]
    ]
