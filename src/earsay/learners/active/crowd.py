"""Each listener's bias and care, and the crowd's noise, estimated beside the surfaces."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from earsay.core.questions import Answer, Array
from earsay.learners.active import scale

BIAS_SD = 0.5
CAREFUL_ODDS = 2.5
"""The log odds that a listener is careful, before their first answer."""


class Crowd:
    """All arrays hold one entry for each answer."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self.who = np.unique([str(answer.listener) for answer in answers], return_inverse=True)[1]
        self.values = np.array([answer.value for answer in answers], int)
        self.rated = np.array([not answer.question.is_pair for answer in answers], bool)
        self.checked = np.array([answer.weight for answer in answers], float)
        self.bias, self.weight = np.zeros(len(answers)), self.checked
        self.noise = np.where(self.rated, scale.RATING_NOISE, scale.PAIR_NOISE)

    def _total(self, per_answer: Array) -> Array:
        return np.bincount(self.who, per_answer)[self.who]

    def fit_bias(self, means: Array) -> None:
        pull, information = scale.pull_and_information(self.values, means + self.bias, self.noise)
        weight = self.weight * self.rated
        bias = self._total(weight * (pull + information * self.bias))
        bias /= self._total(weight * information) + BIAS_SD**-2
        # "Accepted" means accepted by this crowd on average. Uncentred, bias absorbs the boundary.
        self.bias = self.rated * (bias - np.average(bias, weights=weight + 1e-9))

    def fit_care(self, means: Array, variance: Array) -> None:
        """Judge by predictions that were made without the answer in question."""

        def fit(noise: Array) -> Array:
            return scale.log_likelihood(
                self.values, means + self.bias, np.sqrt(noise**2 + variance)
            )

        factors = np.array([0.85, 0.93, 1, 1.07, 1.18])
        usual = np.where(self.rated, scale.RATING_NOISE, scale.PAIR_NOISE)
        merits = [
            self.weight @ fit(self.noise * f) - 15 * np.log(self.noise[0] * f / usual[0]) ** 2
            for f in factors
        ]
        self.noise = np.clip(self.noise * factors[np.argmax(merits)], 0.5, 1.3)
        odds = CAREFUL_ODDS + self._total(fit(self.noise) + np.log(5))
        # A model that starts out wrong would find everybody careless, and stop learning.
        odds += max(0, CAREFUL_ODDS - np.quantile(odds, 0.5))
        self.weight = self.checked * expit(odds)
