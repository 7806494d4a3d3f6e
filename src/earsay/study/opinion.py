"""Mean opinion scores, corrected for each listener's bias and care.

A rating is its system's score, plus its listener's bias, plus noise of that listener's own size.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, gammaln, stdtrit

from earsay.core.questions import Array

CAREFUL_ODDS = 3.0
"""The log odds that a listener attends to the sounds, before their first rating."""
BORROWED = 10
"""A listener's noise leans on the crowd's, as much as on this many of their own ratings."""
AIMLESS_VARIANCE = 2.0
"""That of five answers picked at random."""
ENOUGH_PEOPLE = 15
"""With fewer, the spread between listeners is too uncertain to set the intervals alone."""


@dataclass(frozen=True, eq=False)
class Opinions:
    systems: list[str]
    scores: Array
    plain_means: Array
    counts: Array
    covariance: Array
    freedom: int
    flagged: list[str]
    """Listeners whose ratings follow the systems no better than chance."""

    def estimate(self, weights: Array) -> tuple[float, float, float]:
        """A weighted sum of the scores, such as a difference, and its 95% interval."""
        value = float(weights @ self.scores)
        half = float(stdtrit(self.freedom, 0.975) * np.sqrt(weights @ self.covariance @ weights))
        return value, value - half, value + half


def _fit(variance: Array, count: Array, typical: float, firmness: float) -> Array:
    """The log likelihood of residuals, where a listener's own noise may stray from the typical."""
    half, prior = (count + firmness) / 2, firmness * typical
    spread = firmness / 2 * np.log(prior) - half * np.log(prior + count * variance)
    return np.asarray(spread + gammaln(half) - gammaln(firmness / 2))


def analyse(
    systems: Sequence[str],
    listeners: Sequence[str],
    items: Sequence[str],
    values: Sequence[float],
    weights: Sequence[float] | None = None,
) -> Opinions:
    """Each argument has one entry for each rating. Weights are equal within a listener."""
    names, system = np.unique(systems, return_inverse=True)
    people, who = np.unique(listeners, return_inverse=True)
    rating, each = np.asarray(values, float), np.bincount(who)
    checked = np.ones(len(people)) if weights is None else np.bincount(who, weights) / each
    design = np.zeros((len(people), len(names)))
    np.add.at(design, (who, system), 1)

    def mean_by_listener(per_rating: Array) -> Array:
        return np.bincount(who, per_rating) / each

    own_mean = mean_by_listener(rating)
    own_variance = mean_by_listener((rating - own_mean[who]) ** 2)
    precision, bias_variance, care = checked / 0.7, 0.25, np.ones(len(people))
    for _ in range(20):
        # Generalised least squares, with each listener's bias integrated out.
        pooling = precision / (each * precision + 1 / bias_variance)
        information = np.diag(precision @ design) - (design.T * precision * pooling) @ design
        inverse = np.linalg.inv(information)
        scores = inverse @ np.bincount(
            system, precision[who] * (rating - (pooling * each * own_mean)[who])
        )
        bias = pooling * np.bincount(who, rating - scores[system])
        residual = rating - scores[system] - bias[who]

        bias_doubt = pooling / precision
        bias_variance = (np.sum(bias**2 + bias_doubt) + 0.25 * 3) / (len(people) + 3)
        spare = max(len(rating) - len(names), 1) / len(rating)
        misfit = mean_by_listener(residual**2) / spare
        usual = (care * each @ (misfit + bias_doubt) + 0.7 * 3) / (care @ each + 3)
        noise = (each * (misfit + bias_doubt) + BORROWED * usual) / (each + BORROWED)
        # Do the systems' scores explain this listener better than their own mean does?
        odds = CAREFUL_ODDS + _fit(misfit, each, usual, BORROWED)
        odds -= _fit(own_variance, each, AIMLESS_VARIANCE, 1)
        care = expit(odds + max(0, CAREFUL_ODDS - np.median(odds)))
        precision = checked * np.maximum(care, 0.02) / np.maximum(noise, usual / 2)

    # One person's ratings hang together, and so do the ratings of one sound.
    pull = precision[who] * residual
    by_listener = np.zeros_like(design)
    np.add.at(by_listener, (who, system), pull)
    between = information
    if len(people) >= ENOUGH_PEOPLE:
        between = by_listener.T @ by_listener * len(people) / (len(people) - 1) / spare
        between += np.diag(np.diag(information) / design.sum(axis=0))  # for systems rated once
    item = np.unique(items, return_inverse=True)[1]
    within_items = np.bincount(system, pull * (np.bincount(item, pull)[item] - pull))
    return Opinions(
        names.tolist(),
        scores,
        np.bincount(system, rating) / np.bincount(system),
        np.bincount(system),
        inverse @ (between + np.diag(np.maximum(within_items, 0))) @ inverse,
        len(people) - 1 if len(people) >= ENOUGH_PEOPLE else max(len(rating) - len(names), 1),
        people[care < 0.5].tolist(),
    )
