"""HumanGAN and HumanACGAN: backpropagate gradients that listeners estimate from mirrored pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from earsay.core.errors import EarsayError
from earsay.core.questions import (
    Answer,
    Array,
    Examples,
    Label,
    Question,
    checked_answers,
    checked_examples,
    labels_of,
    pooled,
)
from earsay.learners.network import Network, forward


@dataclass(frozen=True)
class Recipe:
    """The published settings."""

    inputs: int = 50
    perturbations: int = 5
    sigma: float = 2.0
    label_weight: float = 2.0
    learning_rate: float = 0.0005


def nes_gradient(steps: Array, preferences: Array, sigma: float) -> Array:
    """Estimate the slope of acceptability at each point (equations 4 and 10).

    steps: (points, perturbations, dimensions). preferences: (points, perturbations), from -1 to 1,
    positive where the sound at `point + step` was preferred to that at `point - step`.
    """
    slope: Array = np.einsum("np,npd->nd", preferences, steps) / (2 * sigma**2 * steps.shape[1])
    return slope


class HumanGAN:
    """With `conditional`, this is HumanACGAN. Each round of questions makes one update."""

    def __init__(
        self,
        examples: Examples,
        budget: int | None,
        seed: int,
        *,
        conditional: bool,
        recipe: Recipe,
        accepted: Examples | None = None,
    ) -> None:
        self.examples, self.seed, self.recipe = checked_examples(examples), seed, recipe
        self.labels = labels_of(self.examples) if conditional else []
        if conditional and not self.labels:
            raise EarsayError("humanacgan needs labels, and this space has none. Use humangan.")
        cost = recipe.inputs * recipe.perturbations * (2 if conditional else 1)
        self.rounds = 4 if budget is None else budget // cost
        if self.rounds < 1:
            raise EarsayError(
                f"One update takes {cost} answers, and the budget is {budget}. "
                "Raise the budget, or use the active method."
            )
        self.budget, self._accepted = self.rounds * cost, accepted
        size = pooled(self.examples).shape[1]
        self.inputs = np.random.default_rng([seed, 0]).random((recipe.inputs, size))
        self.classes = np.arange(recipe.inputs) % max(1, len(self.labels))
        self._answers: list[Answer] = []

    @cached_property
    def initial(self) -> Network:
        from earsay.learners import start

        rng = np.random.default_rng([self.seed, 1])
        if self._accepted is None:
            return start.fit_to_examples(self.examples, self.labels, rng)
        return start.redraw_until_covering(self._accepted, self.labels, rng)

    def outputs(self, network: Network) -> Array:
        """The points (inputs, dimensions) that come from the fixed training inputs."""
        points: Array = forward(network.weights, self.inputs, self.classes)
        return points

    def _steps(self, update: int) -> Array:
        shape = self.recipe.inputs, self.recipe.perturbations, self.inputs.shape[1]
        return np.random.default_rng([self.seed, 2, update]).normal(0, self.recipe.sigma, shape)

    def _updates(self) -> int:
        return 1 + max((answer.question.round for answer in self._answers), default=-1)

    def ask(self) -> list[Question]:
        if (update := self._updates()) >= self.rounds:
            return []
        points, questions = self.outputs(self.generator()), []
        for point, index, steps in zip(points, self.classes, self._steps(update), strict=True):
            asked: list[Label] = [None, self.labels[index]] if self.labels else [None]
            questions += [
                Question(np.array([point + step, point - step]), label, update)
                for label in asked
                for step in steps
            ]
        order = np.random.default_rng([self.seed, 3, update]).permutation(len(questions))
        return [questions[i] for i in order]

    def tell(self, answers: Iterable[Answer]) -> None:
        answers = checked_answers(answers, self.examples)
        for update in {answer.question.round for answer in answers}:
            self._locate([answer for answer in answers if answer.question.round == update], update)
        self._answers += answers

    def _locate(self, answers: list[Answer], update: int) -> Array:
        """Recognise each pair by its step: return indices into the flattened steps."""
        steps = self._steps(update).reshape(-1, self.inputs.shape[1])
        halves = [(a.question.points[0] - a.question.points[-1]) / 2 for a in answers]
        distances = cdist(np.reshape(halves, (-1, steps.shape[1])), steps)
        if (distances.min(axis=1) > 1e-5).any():
            raise EarsayError(
                "The paper's methods learn only from the pairs that they asked, with the same "
                "seed and settings. Use the active method for other answers."
            )
        return distances.argmin(axis=1)

    def gradients(self, update: int) -> tuple[Array, Array]:
        """Estimated slopes (inputs, dimensions) of naturalness, and of fit to each one's label."""
        answers = [answer for answer in self._answers if answer.question.round == update]
        steps = self._steps(update)
        # An unanswered pair counts as no preference, and one answered twice as the mean.
        totals, counts = np.zeros((2, 2, steps.shape[0] * steps.shape[1]))
        at = [int(a.question.label is not None) for a in answers], self._locate(answers, update)
        np.add.at(totals, at, [a.weight * (3 - a.value) / 2 for a in answers])
        np.add.at(counts, at, 1)
        natural, fitting = (totals / np.maximum(counts, 1)).reshape(2, *steps.shape[:2])
        sigma = self.recipe.sigma
        return nes_gradient(steps, natural, sigma), nes_gradient(steps, fitting, sigma)

    def generator(self) -> Network:
        import torch

        weights = {k: torch.tensor(w, requires_grad=True) for k, w in self.initial.weights.items()}
        optimiser = torch.optim.SGD(weights.values(), self.recipe.learning_rate, maximize=True)
        for update in range(self._updates()):
            natural, fitting = self.gradients(update)
            optimiser.zero_grad()
            points = forward(weights, torch.tensor(self.inputs), self.classes, torch)
            points.backward(torch.tensor(natural + self.recipe.label_weight * fitting))
            optimiser.step()
        return Network({name: w.detach().numpy() for name, w in weights.items()}, self.labels)
