"""Simulated listeners, built from a space's examples. They accept a wider region than those."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from earsay.core.questions import Array, Examples, Label, Question, labels_of, pooled

NATURAL_WIDTH, LABEL_WIDTH = 1.45, 1.25
"""In multiples of the distance that holds nine examples in ten."""
SHARPNESS = 6
BIAS, RATING_NOISE, PAIR_NOISE = 0.5, 0.7, 0.9
"""In points of the scale; the first two are typical of crowds that rate speech."""


class Ear:
    """What all simulated listeners agree on."""

    def __init__(self, examples: Examples) -> None:
        everything, rng = pooled(examples), np.random.default_rng(0)
        size = everything.shape[1]
        self._shapes: dict[Label, tuple[Array, Array, float]] = {}
        for label in [None, *labels_of(examples)]:
            cloud = everything if label is None else examples[label]
            if len(cloud) < 2:  # Nothing shows where this label lies, so it is put somewhere.
                cloud = rng.normal(rng.normal(0, 1 / np.sqrt(size), size), 0.7, (100, size))
            offsets = cloud - cloud.mean(axis=0)
            # A few examples understate the spread in most directions; lean toward a round cloud.
            extra = size + 1
            covariance = offsets.T @ offsets + extra * (offsets.var() + 0.01) * np.eye(size)
            whiten = np.linalg.cholesky(np.linalg.inv(covariance / (len(cloud) + extra)))
            reach = max(np.quantile(np.linalg.norm(offsets @ whiten, axis=1), 0.9), np.sqrt(size))
            self._shapes[label] = cloud.mean(axis=0), whiten, float(reach)

    def _distance(self, points: Array, label: Label) -> Array:
        centre, whiten, _ = self._shapes[label]
        distance: Array = np.linalg.norm((points - centre) @ whiten, axis=1)
        return distance

    def acceptability(self, points: Array, label: Label) -> Array:
        """From 0 to 1: how natural each point is, or how well it fits the label."""
        reach = self._shapes[label][2] * (NATURAL_WIDTH if label is None else LABEL_WIDTH)
        within: Array = expit(SHARPNESS * (1 - self._distance(points, label) / reach))
        if label is None:
            return within
        labels = [known for known in self._shapes if known is not None]
        likeness = [
            np.log(np.diag(self._shapes[k][1])).sum() - self._distance(points, k) ** 2 / 2
            for k in labels
        ]
        shares = softmax(likeness, axis=0)
        own = shares[labels.index(label)]
        rival = np.delete(shares, labels.index(label), 0).max(0, initial=0)
        return np.asarray(within * own / (own + rival))

    def accepts(self, points: Array, label: Label) -> Array:
        return (self.acceptability(points, None) > 0.5) & (self.acceptability(points, label) > 0.5)

    def listener(self, rng: np.random.Generator) -> SimulatedListener:
        return SimulatedListener(self, rng.normal(0, BIAS), rng)


@dataclass(frozen=True)
class SimulatedListener:
    ear: Ear
    bias: float
    rng: np.random.Generator

    def answer(self, question: Question) -> int:
        heard = self.ear.acceptability(question.points, question.label)
        if question.is_pair:
            impression = self.rng.normal(3 + 4 * (heard[1] - heard[0]), PAIR_NOISE)
        else:
            impression = self.rng.normal(1 + 4 * heard[0] + self.bias, RATING_NOISE)
        return min(5, max(1, round(float(impression))))
