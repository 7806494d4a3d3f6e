"""A corpus's utterances as a voice learns from them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from earsay.audio import codes
from earsay.audio.loudness import levelled
from earsay.core.questions import Array
from earsay.corpus.runs import phones_by_word, utterances
from earsay.corpus.store import SECOND, Mark, Recording
from earsay.voice.symbols import PHONES, Said, symbols

type Grouping = Callable[[Sequence[Mark]], Iterable[list[Mark]]]

DOUBTFUL = 0.2
"""Words with less confidence than this are left out, with their sound."""
STEP = codes.STEP_MS * SECOND // 1000
SHORTEST_PAUSE, MARGIN = 6 * STEP, 15 * STEP


@dataclass(frozen=True, eq=False)
class Example:
    speaker: str
    language: str
    symbols: Array
    durations: Array
    """Of each symbol, in frames."""
    codes: Array


def _spoken(recording: Recording, group: Grouping) -> Iterator[tuple[list[Said], list[int]]]:
    """Yield stretches of trusted words, with the times of their symbols' borders."""
    marks, language = recording.marks(), recording.about.language or "en"
    words = [mark for mark in marks if mark.tier == "word"]
    phones = dict(
        zip(words, phones_by_word(words, [m for m in marks if m.tier == "phone"]), strict=True)
    )
    starts = dict(zip(words, [0, *(word.end for word in words)], strict=False))
    length = int(recording.seconds * SECOND)
    ends = dict(zip(words, [*(word.start for word in words[1:]), length], strict=False))

    def said(word: Mark) -> Said:
        # Other aligners write English phones as AH0.
        names = [
            re.sub(r"\d", "", p.text.lower()) if language == "en" else p.text for p in phones[word]
        ]
        return Said(word.text, tuple(names), language, word.written)

    def trusted(word: Mark) -> bool:
        known = [(language, phone) in PHONES for phone in said(word).phones]
        return word.confidence >= DOUBTFUL and bool(known) and all(known)

    for utterance in group(words):
        for kept, run in groupby(utterance, trusted):
            if not kept:
                continue
            own, spoken, borders = list(run), list[Said](), list[int]()
            time = max(starts[own[0]], own[0].start - MARGIN)
            for word in own:
                if word.start - time >= SHORTEST_PAUSE:
                    spoken.append(Said.pause())
                    borders.append(time)
                spoken.append(said(word))
                borders += [phone.start for phone in phones[word]]
                time = word.end
            if (end := min(ends[own[-1]], time + MARGIN)) - time >= SHORTEST_PAUSE:
                spoken.append(Said.pause())
                borders.append(time)
            yield spoken, [*borders, max(end, time)]


def examples_of(source: tuple[Recording, str], group: Grouping = utterances) -> list[Example]:
    """source: a recording, and its speaker's name."""
    (recording, speaker), found = source, []
    for words, borders in _spoken(recording, group):
        clip = recording.clip(borders[0], borders[-1])
        if clip.seconds >= 0.2 and (frames := codes.encode(levelled(clip)))[:, codes.VOICED].any():
            ends = (
                np.round((np.array(borders) - borders[0]) / STEP).astype(int).clip(0, len(frames))
            )
            language = recording.about.language or "en"
            found.append(
                Example(speaker, language, symbols(words), np.diff(ends), frames[: ends[-1]])
            )
    return found
