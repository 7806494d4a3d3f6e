"""Questions and answers: what passes between a learner and its listeners."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from earsay.core.errors import EarsayError, choices

type Array = NDArray[Any]
type Label = str | None
"""What a question asks about. None means naturalness."""
type Examples = Mapping[Label, Array]
"""Points (n, dimensions) for each label. Points without a label stand under None."""

MOST_DIMENSIONS = 64
FARTHEST = 100
"""Standard deviations. Nothing near this is speech; far beyond it the arithmetic overflows."""


@dataclass(frozen=True, eq=False)
class Question:
    """A rating of one point, or a graded comparison of two."""

    points: Array
    """(1, dimensions) or (2, dimensions)."""
    label: Label = None
    round: int = 0
    expected: float | None = None
    """The mean answer that the learner predicted when it asked."""

    @property
    def is_pair(self) -> bool:
        return len(self.points) == 2


@dataclass(frozen=True, eq=False)
class Answer:
    """A rating from 1 (bad) to 5 (good), or a comparison from 1 (first) to 5 (second better)."""

    question: Question
    value: int
    listener: str = ""
    weight: float = 1.0
    """From 0 to 1; lower for a listener who failed checks."""

    def __post_init__(self) -> None:
        if self.value not in (1, 2, 3, 4, 5):
            raise EarsayError(f"An answer is a whole number from 1 to 5, not {self.value!r}.")
        if not 0 <= self.weight <= 1:
            raise EarsayError(f"An answer's weight lies between 0 and 1, not at {self.weight!r}.")


def labels_of(examples: Examples) -> list[str]:
    return [label for label in examples if label is not None]


def pooled(examples: Examples) -> Array:
    return np.vstack(list(examples.values()))


def checked_examples(examples: Examples) -> dict[Label, Array]:
    """Copy a user's examples as arrays of one width. A label may have none."""
    arrays = {label: np.array(points, dtype=float) for label, points in examples.items()}
    shapes = {points.shape[1:] for points in arrays.values() if points.shape != (0,)}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 1:
        raise EarsayError(
            "Examples must be arrays of shape (count, dimensions), all of one width. "
            "For a label without any, give numpy.empty((0, dimensions))."
        )
    if not 1 <= shape[0] <= MOST_DIMENSIONS:
        raise EarsayError(f"A space has 1 to {MOST_DIMENSIONS} dimensions, not {shape[0]}.")
    if not all(np.isfinite(points).all() for points in arrays.values()):
        raise EarsayError("Some examples are NaN or infinite. Remove them.")
    return {label: points.reshape(-1, *shape) for label, points in arrays.items()}


def checked_point(point: ArrayLike, dimensions: int) -> Array:
    at = np.asarray(point, float)
    if at.shape != (dimensions,):
        raise EarsayError(
            f"This space has {dimensions} dimensions, but the point has shape {at.shape}. "
            "Give one coordinate for each."
        )
    if not (np.abs(at) <= FARTHEST).all():
        raise EarsayError(f"Coordinates are standard deviations, within ±{FARTHEST}.")
    return at


def check_label(label: Label, known: Iterable[str]) -> None:
    if label is not None and label not in (names := list(known)):
        raise EarsayError(f'There is no label "{label}". Labels: {choices(str(label), names)}')


def checked_answers(answers: Iterable[Answer], examples: Examples) -> list[Answer]:
    """Refuse answers to questions about another space."""
    answers, size = list(answers), pooled(examples).shape[1]
    for label in {answer.question.label for answer in answers}:
        check_label(label, labels_of(examples))
    for shape in {np.shape(answer.question.points) for answer in answers} - {(1, size), (2, size)}:
        raise EarsayError(
            f"A question's points have shape (1, {size}) or (2, {size}), not {shape}."
        )
    return answers


def mean_ratings(ratings: Iterable[Answer]) -> dict[Label, tuple[Array, Array]]:
    """For each question, the distinct points that were rated and the weighted mean at each."""
    asked = defaultdict(list)
    for answer in ratings:
        asked[answer.question.label].append(answer)
    means = {}
    for label, answers in asked.items():
        heard = [answer.question.points[0] for answer in answers]
        points, cell = np.unique(heard, axis=0, return_inverse=True)
        values, weights = np.array([(answer.value, answer.weight + 1e-9) for answer in answers]).T
        means[label] = points, np.bincount(cell, weights * values) / np.bincount(cell, weights)
    return means
