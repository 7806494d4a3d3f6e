"""Timed words from sound alone, or from sound and its transcript."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from earsay.audio.clip import Clip
from earsay.core.errors import EarsayError
from earsay.corpus.speech import english, japanese
from earsay.corpus.speech.align import Aligner
from earsay.corpus.speech.tokens import Token
from earsay.corpus.speech.windows import LONGEST, speech_windows, whole
from earsay.corpus.store import SECOND, TO_THE_END, Mark

if TYPE_CHECKING:
    from earsay.corpus.speech.recognise import Heard, Recogniser

TOKENS = {"en": english.tokens, "ja": japanese.tokens}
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
    aligner = Aligner(language)
    with ThreadPoolExecutor(1) as aligning:  # while Whisper goes on to the next windows
        parts = [
            aligning.submit(aligner.align, heard.window, [*_believed(heard, language)])
            for heard in model.listen(windows, language)
        ]
    return [mark for part in parts for mark in part.result()[0]], language


def language_of(text: str) -> str:
    return "ja" if japanese.is_japanese(text) else "en"


def aligned(clip: Clip, text: str, language: str) -> list[Mark]:
    """In a long recording, each window takes as much of the text as it holds."""
    tokens, aligner, marks, done = TOKENS[language](text), Aligner(language), [], 0
    windows = [whole(clip)] if clip.seconds <= LONGEST else speech_windows(clip)
    if tokens and not (windows and np.any(clip.samples)):
        raise EarsayError("it has a transcript but no speech. Check that the two belong together.")
    for window in windows:
        most, more_to_come = 5 + int(FASTEST * window.seconds), window is not windows[-1]
        found, used = aligner.align(window, tokens[done : done + most], open_ended=more_to_come)
        marks, done = marks + found, done + used
    if done < len(tokens):
        raise EarsayError("its transcript is far longer than its speech. Check the transcript.")
    return marks


def phones_by_word(words: Sequence[Mark], phones: Sequence[Mark]) -> list[list[Mark]]:
    """Each word gets the phones whose middles lie within it."""
    phones = sorted(phones, key=lambda phone: phone.start + phone.end)
    middles = [(phone.start + phone.end) / 2 for phone in phones]
    return [phones[bisect(middles, word.start) : bisect(middles, word.end)] for word in words]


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
