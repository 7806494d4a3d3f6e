"""The roles through which the packages meet. Any class that fits one works wherever ours do."""

from collections.abc import Iterable
from typing import Protocol

from earsay.core.questions import Answer, Array, Examples, Label, Question


class Sound(Protocol):
    @property
    def samples(self) -> Array:
        """Mono, from -1 to 1."""

    @property
    def rate(self) -> int:
        """Samples a second."""


class Space(Protocol):
    """A map from a few standardised coordinates to a sound."""

    @property
    def dimensions(self) -> int: ...

    @property
    def examples(self) -> Examples: ...

    def render(self, point: Array) -> Sound: ...


class Generator(Protocol):
    def sample(self, count: int, label: Label = None, seed: int = 0) -> Array:
        """Draw points (count, dimensions) of a space."""


class Learner(Protocol):
    def ask(self) -> list[Question]:
        """Return the next round's questions, or none when the budget is spent."""

    def tell(self, answers: Iterable[Answer]) -> None: ...

    def generator(self) -> Generator: ...


class Listener(Protocol):
    def answer(self, question: Question) -> int:
        """Reply on the five-point scale."""
