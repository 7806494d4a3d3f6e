"""Text as an aligner needs it."""

from dataclasses import dataclass

type Phones = tuple[str, ...]


@dataclass(frozen=True)
class Word:
    text: str
    pronunciations: list[Phones]


@dataclass(frozen=True)
class Token:
    """A piece of text, and the ways in which it may be said: "1900" has several."""

    written: str
    readings: list[list[Word]]
    belief: float = 1.0
    """The recogniser's probability."""
