"""From any text to sentences of words and phones."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import batched

from earsay.corpus.speech import english, japanese
from earsay.corpus.speech.tokens import Token
from earsay.voice.english import rewritten
from earsay.voice.symbols import Said

MOST_PHONES = 160
"""A longer sentence is spoken in parts."""
_PASSAGE = re.compile(r"(?s).{1,2000}(?:\Z|(?<=[a-z]{4}[.!?]\s)|(?<=。))|.{1,2000}\s|.{1,2000}")
_PAUSE = re.compile(r"(?:[,;:.!?、。)]|--|\s-)\W*$")
_STOP = re.compile(r"[.!?。]\W*$")


def _passages(text: str) -> Iterator[str]:
    """Paragraphs. A long one is cut, at a full stop if there is one."""
    for paragraph in re.split(r"\n[^\S\n]*\n", text):
        yield from _PASSAGE.findall(paragraph)


def _said(tokens: list[Token], language: str) -> Iterator[Said]:
    """A token's punctuation goes with the last of the words that say it."""
    written = ""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        written, words = token.written or written, token.readings[0]
        for word in words:
            closes = word is words[-1] and (following is None or following.written)
            yield Said(word.text, word.pronunciations[0], language, written if closes else "")
        if following and following.written.startswith("("):
            yield Said.pause()


def _words(passage: str, languages: Collection[str]) -> Iterator[Said]:
    """A Japanese voice reads all as Japanese. Others read Japanese where it is written."""
    passage = unicodedata.normalize("NFC", passage)
    # Figures and punctuation go with the Japanese that they touch.
    run = rf"([^\sA-Za-z]{{0,40}}[{japanese.LETTERS}][^A-Za-z]*)"
    parts = ["", passage] if "en" not in languages else re.split(run, passage)
    for place, part in enumerate(parts):
        if place % 2 == 0:
            yield from _said(english.tokens(rewritten(part)), "en")
            continue
        for word in _said(japanese.tokens(japanese.readable(part)), "ja"):
            if word.phones and "ja" not in languages:
                phones = [near for p in word.phones for near in japanese.NEAREST_ENGLISH[p]]
                word = replace(word, phones=tuple(phones), language="en")
            yield word


def sentences(text: str, languages: Collection[str]) -> Iterator[list[Said]]:
    """Each has a pause at both ends, and one at each comma. `languages` are the voice's own."""
    for passage in _passages(text):
        sentence, length = [Said.pause()], 0
        for word in _words(passage, languages):
            for phones in [*batched(word.phones, MOST_PHONES, strict=False)] or [()]:
                sentence += [replace(word, phones=phones)] if phones else []
                length += len(phones)
                pauses = not phones or _PAUSE.search(word.written)
                ends = _STOP.search(word.written) or length > MOST_PHONES / (2 if pauses else 1)
                if (pauses or ends) and sentence[-1].phones:
                    sentence.append(Said.pause())
                if ends:
                    yield sentence
                    sentence, length = [Said.pause()], 0
        if length:
            yield sentence + [Said.pause()] * bool(sentence[-1].phones)
