"""What the answers say: a posterior for each question, fitted together with the crowd."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from earsay.core.questions import Answer, Array, Label
from earsay.learners.active import scale
from earsay.learners.active.crowd import Crowd
from earsay.learners.active.posterior import Posterior
from earsay.learners.active.prior import Prior
from earsay.learners.active.tuning import Tuning

STEPS = 14
WALLS_AT = 3
REVIEWS_AT = (5, 7, 9, 11)
STRAY_PRAISE = 0.12
"""Noise and carelessness alone give rejected sounds up to this share of good ratings."""


@dataclass(frozen=True, eq=False)
class Belief:
    posteriors: Mapping[Label, Posterior]
    rejected: frozenset[Label]
    """Questions on which listeners turned down even the most promising sounds."""
    careless: frozenset[str]
    """Listeners whose answers agree with the others' no better than chance, and count little."""

    def chance_accepted(self, points: Array, label: Label) -> Array:
        """The probability that each point is accepted, both as natural and as the label."""
        chance = np.ones(len(points))
        for question in {None, label}:
            logit, sd = self.posteriors[question].logit_and_sd(points)
            chance *= ndtr(logit / sd)
        return chance


def fit_belief(priors: Mapping[Label, Prior], answers: Sequence[Answer], tuning: Tuning) -> Belief:
    crowd = Crowd(answers)
    rows: dict[Label, Array] = {
        label: np.flatnonzero([answer.question.label == label for answer in answers])
        for label in priors
    }
    posteriors = {
        label: Posterior(
            priors[label], [answers[i].question.points for i in at], crowd.values[at], tuning
        )
        for label, at in rows.items()
    }
    asked = [(posteriors[label], at) for label, at in rows.items() if len(at)]
    means, held_out, variance = np.zeros((3, len(answers)))
    for step in range(STEPS if answers else 0):
        for posterior, at in asked:
            if step == WALLS_AT:
                posterior.raise_walls(crowd.values[at] - crowd.bias[at] - means[at])
            if step - 1 in REVIEWS_AT:
                posterior.weigh_evidence()
            held_out[at], variance[at] = posterior.step(
                crowd.bias[at], crowd.noise[at], crowd.weight[at]
            )
            means[at] = posterior.means()
        crowd.fit_bias(means)
        if step in REVIEWS_AT:
            crowd.fit_care(held_out, variance)
    rejected = [
        label for label, at in rows.items() if _rejected(crowd, held_out, at[crowd.rated[at]])
    ]
    careless = [
        answers[i].listener for i in np.flatnonzero(crowd.weight < crowd.checked / 2).tolist()
    ]
    return Belief(posteriors, frozenset(rejected), frozenset(careless))


def _rejected(crowd: Crowd, held_out: Array, at: Array) -> bool:
    """A surface can always hide a small region where nobody listened, so ask the ratings."""
    praised = crowd.values[at] - crowd.bias[at] > 3.5
    if len(at) < 8 or np.average(praised, weights=crowd.weight[at] + 1e-9) > STRAY_PRAISE:
        return False
    promising = at[np.argsort(-held_out[at])[: max(5, int(np.sqrt(len(at))))]]
    heard = crowd.values[promising] - crowd.bias[promising]
    mean = np.average(heard, weights=crowd.weight[promising] + 1e-9)
    return bool(mean + scale.RATING_NOISE / np.sqrt(len(promising)) < 3)
