"""Fit one question's surface by Gauss-Newton steps, and keep the doubt that remains."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from earsay.core.questions import Array
from earsay.learners.active import scale
from earsay.learners.active.prior import FREE_WALLS, Prior
from earsay.learners.active.surface import Surface
from earsay.learners.active.tuning import Tuning


class Posterior:
    """A normal approximation over a surface's parameters.

    In units of the prior's standard deviations, the covariance is I - knownᵀ known.
    """

    def __init__(self, prior: Prior, stimuli: list[Array], values: Array, tuning: Tuning) -> None:
        self.prior, self.tuning, self.count = prior, tuning, len(values)
        self.parameters, self.sd = prior.mean.astype(float), prior.sd
        self.known = np.zeros((0, len(self.sd)), np.float32)
        # The examples follow the answers, as faint ratings of 4.
        self.values = np.r_[values, np.full(len(prior.examples), 4)].astype(int)
        self.pairs = np.flatnonzero([len(points) == 2 for points in stimuli])
        last, first = [points[-1] for points in stimuli], [stimuli[i][0] for i in self.pairs]
        self.points = np.reshape([*last, *prior.examples, *first], (-1, prior.examples.shape[1]))

    @property
    def surface(self) -> Surface:
        return self.prior.surface(self.parameters)

    def doubt(self, points: Array) -> tuple[Array, Array, Array]:
        """Return logits, and two factors of their covariance: wide wideᵀ - narrow narrowᵀ."""
        logit, slopes = self.surface.logit_and_slopes(points)
        wide = slopes * self.sd.astype(np.float32)
        return logit, wide, wide @ self.known.T

    def logit_and_sd(self, points: Array) -> tuple[Array, Array]:
        logit, wide, narrow = self.doubt(points)
        return logit, np.sqrt(np.maximum((wide**2).sum(axis=1) - (narrow**2).sum(axis=1), 1e-4))

    def _per_answer(self, per_point: Array, pair_offset: float = 0) -> Array:
        """A rating depends on its point, and a pair on the difference between its two."""
        combined = per_point[: len(self.values)].copy()
        combined[self.pairs] += pair_offset - per_point[len(self.values) :]
        return combined

    def _means(self, logit: Array) -> Array:
        return self._per_answer(scale.rating(logit), pair_offset=3)

    def means(self) -> Array:
        """The mean answer of an unbiased listener to each question that was asked."""
        return self._means(self.surface.logit(self.points))[: self.count]

    def step(self, bias: Array, noise: Array, weight: Array) -> tuple[Array, Array]:
        """Improve the fit. Return each answer's mean and variance as the others predict them."""
        faint = np.ones(len(self.values) - self.count)
        bias, noise = np.r_[bias, 0 * faint], np.r_[noise, scale.RATING_NOISE * faint]
        weight = np.r_[weight, self.tuning.example_weight * faint / max(len(faint), 1)]
        logit, slopes = self.surface.logit_and_slopes(self.points)
        slopes = self._per_answer(slopes * scale.rating_slope(logit)[:, None])
        slopes *= self.sd.astype(np.float32)
        means = self._means(logit)
        pull, information = scale.pull_and_information(self.values, means + bias, noise)
        pull, information = weight * pull, weight * information
        self.known = _explained(slopes * np.sqrt(information, dtype=np.float32)[:, None])
        uphill = pull @ slopes - (self.parameters - self.prior.mean) / self.sd
        move = self.sd * (uphill - (self.known @ uphill) @ self.known)

        def merit(parameters: Array, means: Array) -> float:
            fit = weight @ scale.log_likelihood(self.values, means + bias, noise)
            return float(fit - (((parameters - self.prior.mean) / self.sd) ** 2).sum() / 2)

        before = merit(self.parameters, means)
        for length in (1, 0.5, 0.2, 0.05):
            tried = self.parameters + length * move
            with np.errstate(all="ignore"):  # A wild step may overflow, and is then refused.
                reached = self._means(self.prior.surface(tried).logit(self.points))
                if merit(tried, reached) > before:
                    self.parameters, means = tried, reached
                    break

        variance = np.maximum((slopes**2).sum(1) - ((slopes @ self.known.T) ** 2).sum(1), 0)
        variance /= np.maximum(1 - variance * information, 0.1)
        pull = weight * scale.pull_and_information(self.values, means + bias, noise)[0]
        return (means - variance * pull)[: self.count], variance[: self.count]

    def weigh_evidence(self) -> None:
        """Widen the priors of groups that the answers call for, and narrow the rest (MacKay)."""
        groups, firm = self.prior.groups, self.tuning.stubbornness
        moved = np.bincount(groups, ((self.parameters - self.prior.mean) / self.prior.sd) ** 2)
        determined = np.bincount(groups, (self.known**2).sum(axis=0))
        factors = np.minimum(np.sqrt((moved + firm) / (determined + firm)), self.tuning.widest)
        # Lone parameters such as the slope multiply the rest: freed, they grow until noise fits.
        self.sd = self.prior.sd * np.where(np.bincount(groups) > 1, factors, 1)[groups]

    def raise_walls(self, surprise: Array) -> None:
        """Put the free walls where ratings fell short. Begun alike, they could never part."""
        surprise = surprise.copy()
        surprise[self.pairs] = 0
        short = np.flatnonzero(surprise < 0)
        if len(short) < 2 * FREE_WALLS:
            return
        z, weight = self.surface.standardise(self.points[short]), surprise[short] ** 2
        toward = z / (np.linalg.norm(z, axis=1, keepdims=True) + 1e-6)
        kinship = np.maximum(toward @ toward[np.argsort(-weight)[:200]].T, 0) ** 4
        places = self.prior.places
        for wall in range(FREE_WALLS):
            kin = kinship[:, (weight @ kinship).argmax()]
            normal = (weight * kin) @ toward
            normal /= np.linalg.norm(normal) + 1e-6
            distance = np.average(z @ normal, weights=weight * kin + 1e-9)
            steep = min((self.tuning.wall_shift - 1) / max(distance, 0.5), 2 * self.tuning.wall_sd)
            self.parameters[places["walls"][wall]] = steep * normal
            weight = weight * np.maximum(1 - 2 * kin, 0)


def _explained(rows: Array) -> Array:
    """Return K with (I + rowsᵀ rows)⁻¹ = I - Kᵀ K, working in the smaller of the two sizes."""
    rows = rows.astype(float)
    if len(rows) > rows.shape[1]:
        rows = cholesky(rows.T @ rows + 1e-6 * np.eye(rows.shape[1]), check_finite=False)
    factor = cholesky(rows @ rows.T + np.eye(len(rows)), lower=True, check_finite=False)
    return solve_triangular(factor, rows, lower=True, check_finite=False).astype(np.float32)
