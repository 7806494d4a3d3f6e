"""Timed words from sound alone, or from sound and its transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched
from multiprocessing.pool import ThreadPool
from statistics import median
from typing import TYPE_CHECKING

import numpy as np

from earsay.audio.clip import Clip
from earsay.core.errors import EarsayError
from earsay.corpus.runs import phones_by_word
from earsay.corpus.speech import english, japanese
from earsay.corpus.speech.align import Aligner
from earsay.corpus.speech.tokens import Token
from earsay.corpus.speech.windows import LANES, LONGEST, Window, speech_windows, whole
from earsay.corpus.store import SECOND, TO_THE_END, Mark

if TYPE_CHECKING:
    from earsay.corpus.speech.recognise import Heard, Recogniser

TOKENS = {"en": english.tokens, "ja": japanese.tokens}
POOR_FIT = 0.1
FASTEST = 10
"""Tokens a second. Nobody speaks faster."""


def _believed(heard: Heard, language: str) -> Iterator[Token]:
    start = end = 0
    for token in TOKENS[language](heard.text):
        # Japanese numerals are rewritten, so a token may not be found. It takes what comes next.
        if token.written:
            found = heard.text.find(token.written, end, end + len(token.written) + 8)
            start = min(max(found, end), len(heard.text) - 1)
            end = start + len(token.written) * (found >= 0)
        letters = [i for i in range(start, end) if heard.text[i].isalnum()] or [start]
        yield replace(token, belief=float(heard.beliefs[letters].min()))


def recognised(
    clip: Clip, model: Recogniser, language: str | None
) -> tuple[list[Mark], str | None]:
    """Return the words and phones of 16 kHz sound, and its language if it has any speech."""
    if not (windows := speech_windows(clip)):
        return [], language
    language = language or model.language(windows)

    def lane(own: Sequence[Window]) -> list[Mark]:
        aligner = Aligner(language)
        return [
            mark
            for heard in model.listen(own, language)
            for mark in aligner.align(heard.window, [*_believed(heard, language)])[0]
        ]

    # The parts are the same for any number of cores, and so is the result.
    parts = batched(windows, -(-len(windows) // LANES), strict=False)
    with ThreadPool(model.lanes) as pool:  # Unlike an executor, it lets Ctrl-C through at once.
        return [mark for marks in pool.imap(lane, parts) for mark in marks], language


def language_of(text: str) -> str:
    return "ja" if japanese.is_japanese(text) else "en"


def aligned(clip: Clip, text: str, language: str) -> list[Mark]:
    """In a long recording, each window takes as much of the text as it holds."""
    tokens, aligner, marks, done = TOKENS[language](text), Aligner(language), list[Mark](), 0
    windows = [whole(clip)] if clip.seconds <= LONGEST else speech_windows(clip)
    if tokens and not (windows and np.any(clip.samples)):
        raise EarsayError("it has a transcript but no speech. Check that the two belong together.")
    for window in windows:
        offered = tokens[done : done + 5 + int(FASTEST * window.seconds)]
        # A poor fit means text that was never spoken, or else speech that the text leaves out.
        for open_ends in (0,) if window is windows[-1] else (1, 2):
            found, used = aligner.align(window, offered, open_ends)
            if not open_ends or median([m.confidence for m in found] or [0]) > POOR_FIT:
                marks, done = marks + found, done + used
                break
    if done < len(tokens):
        raise EarsayError("much of its transcript is not in its speech. Check the transcript.")
    return marks


def completed(
    clip: Clip, marks: Sequence[Mark], language: str | None
) -> tuple[list[Mark], str | None]:
    """Align the words that have no phones, each within its own times. One may be a sentence."""
    length, done = round(clip.seconds * SECOND), []
    for mark in marks:
        if mark.start >= length or length + SECOND // 20 < mark.end < TO_THE_END:
            raise EarsayError(
                f'"{mark.text}" at {mark.start / SECOND:g} lies beyond its end '
                f"({clip.seconds:.2f} s). Times should be in seconds."
            )
        done.append(replace(mark, end=length) if mark.end == TO_THE_END else mark)
    if not (words := [mark for mark in done if mark.tier == "word"]):
        return done, language
    language = language or language_of(" ".join(word.text for word in words))
    done = [mark for mark in done if mark.tier != "word"]
    phones = phones_by_word(words, [mark for mark in done if mark.tier == "phone"])
    for word, own in zip(words, phones, strict=True):
        stretch = clip.cut(word.start / SECOND, word.end / SECOND)
        found = [] if own or not stretch.samples.any() else aligned(stretch, word.text, language)
        found = [replace(m, start=m.start + word.start, end=m.end + word.start) for m in found]
        if sum(mark.tier == "word" for mark in found) > 1:
            done += found
        else:  # The user's word stands as they gave it.
            done += [word, *(m for m in found if m.tier == "phone")]
    return done, language
