"""Group a recording's words into stretches of speech."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise

from earsay.corpus.store import SECOND, Mark

LONG_PAUSE = SECOND // 2
LONGEST_UTTERANCE = 12 * SECOND
LONGEST_RUN = 5
_FULL_STOPS = tuple(".!?。！？")


def phones_by_word(words: Sequence[Mark], phones: Sequence[Mark]) -> list[list[Mark]]:
    """Each word gets the phones whose middles lie within it."""
    phones = sorted(phones, key=lambda phone: phone.start + phone.end)
    middles = [(phone.start + phone.end) / 2 for phone in phones]
    return [phones[bisect(middles, word.start) : bisect(middles, word.end)] for word in words]


def phrases(words: Sequence[Mark]) -> list[list[Mark]]:
    """Split at every long pause."""
    found = [list(words[:1])] if words else []
    for before, word in pairwise(words):
        if word.start - before.end > LONG_PAUSE:
            found.append([])
        found[-1].append(word)
    return found


def runs(words: Sequence[Mark]) -> Iterator[list[Mark]]:
    """Every run of one to five words within a phrase."""
    for phrase in phrases(words):
        for first in range(len(phrase)):
            for last in range(first, min(first + LONGEST_RUN, len(phrase))):
                yield phrase[first : last + 1]


def utterances(words: Sequence[Mark]) -> Iterator[list[Mark]]:
    """Phrases, split until they are short enough to train on, at full stops where possible."""
    stack = phrases(words)[::-1]
    while stack:
        part = stack.pop()
        if len(part) == 1 or part[-1].end - part[0].start <= LONGEST_UTTERANCE:
            yield part
            continue
        merits = [
            (bool(word.written), word.start - before.end + SECOND * _ends_sentence(before), -off)
            for index, (before, word) in enumerate(pairwise(part))
            for off in [abs(2 * index - len(part))]
        ]
        cut = 1 + merits.index(max(merits))
        stack += part[cut:], part[:cut]


def _ends_sentence(word: Mark) -> bool:
    return word.written.rstrip("\"'”’)」").endswith(_FULL_STOPS)


def joined(texts: Sequence[str], language: str | None) -> str:
    return ("" if language == "ja" else " ").join(filter(None, texts))
