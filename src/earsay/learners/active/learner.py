"""Ask and tell for the active learner."""

from collections.abc import Iterable

import numpy as np
from threadpoolctl import threadpool_limits

from earsay.core.errors import EarsayError
from earsay.core.questions import (
    Answer,
    Examples,
    Question,
    checked_answers,
    checked_examples,
    labels_of,
)
from earsay.learners.active.belief import Belief, fit_belief
from earsay.learners.active.prior import make_prior
from earsay.learners.active.region import Region
from earsay.learners.active.sampling import climb, wander
from earsay.learners.active.selection import choose, surroundings
from earsay.learners.active.tuning import Tuning

TUNING = Tuning()
WIDEST_MARGIN = 1.2


def _one_thread() -> threadpool_limits:
    # The matrices are small: more threads only get in each other's way, and vary the result.
    return threadpool_limits(1, "blas")


class ActiveLearner:
    """Its questions and its generator depend on the examples, the seed and the answers alone."""

    def __init__(
        self, examples: Examples, budget: int, rounds: int, seed: int, tuning: Tuning = TUNING
    ) -> None:
        if not 1 <= rounds <= budget:
            raise EarsayError(
                f"A budget of {budget} can't fill {rounds} rounds. "
                "There must be at least one round, and one answer for each."
            )
        self.examples = checked_examples(examples)
        self.budget, self.rounds, self.seed, self.tuning = budget, rounds, seed, tuning
        self._priors = {
            label: make_prior(self.examples, label, tuning, np.random.default_rng([seed, index]))
            for index, label in enumerate([None, *labels_of(self.examples)])
        }
        self._answers: list[Answer] = []
        self._belief: Belief | None = None

    def tell(self, answers: Iterable[Answer]) -> None:
        """Take ratings and graded pairs, whoever chose their questions."""
        self._answers += checked_answers(answers, self.examples)
        self._belief = None

    def belief(self) -> Belief:
        if self._belief is None:
            with _one_thread():
                self._belief = fit_belief(self._priors, self._answers, self.tuning)
        return self._belief

    def _plain_region(self) -> Region:
        surfaces = {label: p.surface for label, p in self.belief().posteriors.items()}
        return Region(surfaces, dict.fromkeys(surfaces, 0.0))

    def ask(self) -> list[Question]:
        return self.ask_with_spares(0)[0]

    def ask_with_spares(self, share: float) -> tuple[list[Question], list[Question]]:
        """Also return up to `share` as many again, for listeners who would otherwise wait."""
        left = self.budget - len(self._answers)
        if left <= 0:
            return [], []
        number = 1 + max((answer.question.round for answer in self._answers), default=-1)
        size = -(-left // max(1, self.rounds - number))
        rng = np.random.default_rng([self.seed, number, len(self._answers)])
        region = self._plain_region()
        with _one_thread():
            near = surroundings(region, self.tuning, rng)
            picks = choose(
                self.belief(), near, min(left, int(size * (1 + share))), self.tuning, rng
            )
        expected = np.zeros(len(picks))
        for label in region.surfaces:
            if at := [i for i, (asked, _) in enumerate(picks) if asked == label]:
                expected[at] = region.predict(np.array([picks[i][1] for i in at]), label)
        questions = [
            Question(point[None], label, number, float(mean))
            for (label, point), mean in zip(picks, expected, strict=True)
        ]
        return [questions[i] for i in rng.permutation(size)], questions[size:]

    def doubt(self) -> float:
        """The share of the estimated region that listeners are expected to reject after all."""
        region, rng, chances = self._plain_region(), np.random.default_rng(self.seed), []
        with _one_thread():
            for label in region.targets:
                height = region.height(label)
                points, floor = climb(height, 500, region.dimensions, rng)
                points, _ = wander(height, points, floor, 10, rng)
                chances.append(self.belief().chance_accepted(points, label).mean())
        return float(1 - np.mean(chances))

    def generator(self) -> Region:
        belief, region, t = self.belief(), self._plain_region(), self.tuning
        # In many dimensions nearly all of a region lies just inside its boundary.
        caution = t.margin * min(region.dimensions / 16, 2) ** t.margin_growth
        margins = {}
        with _one_thread():
            near = surroundings(region, t, np.random.default_rng(self.seed))
            for label, posterior in belief.posteriors.items():
                points = near[label] if label in near else np.vstack(list(near.values()))
                logit, sd = posterior.logit_and_sd(points)
                doubt = float(np.average(sd, weights=1 / (1 + logit**4)))
                margins[label] = min(caution * doubt, WIDEST_MARGIN)
        return Region(region.surfaces, margins, belief.rejected)
