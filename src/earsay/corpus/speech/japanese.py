"""Japanese text as words and phones, by Open JTalk."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from earsay.corpus.speech.tokens import Token, Word

NEAREST_ENGLISH = {
    phone: tuple(english.split("-"))
    for pair in """a:aa i:iy u:uw e:eh o:ow A:hh I:sh U:s E:hh O:hh N:n cl:t b:b by:b-y ch:ch d:d
    dy:d-y f:f fy:f-y g:g gw:g-w gy:g-y h:hh hy:hh-y j:jh k:k kw:k-w ky:k-y m:m my:m-y n:n ny:n-y
    p:p py:p-y r:d ry:d-y s:s sh:sh t:t ts:t-s ty:t-y v:v w:w y:y z:z""".split()  # noqa: SIM905
    for phone, english in [pair.split(":")]
}
"""The aligner's model is English. Capital vowels are voiceless, and "cl" is a held closure."""
LETTERS = "々〆ぁ-ヿ㐀-鿿ｦ-ﾟ"


def is_japanese(text: str) -> bool:
    return len(re.findall(f"[{LETTERS}]", text)) > len(re.findall("[A-Za-z]+", text))


def readable(text: str) -> str:
    """Open JTalk passes over other alphabets and rare kanji, so those get Latin letters."""
    from anyascii import anyascii

    text = re.sub(rf"[^\W\d{LETTERS}]", lambda letter: anyascii(letter[0]), text)
    for morpheme in chain.from_iterable(_sentences(text)):
        if morpheme["surface"].isalpha() and not NEAREST_ENGLISH.keys() & morpheme["phonemes"]:
            text = text.replace(morpheme["surface"], anyascii(morpheme["surface"]).lower(), 1)
    return text


def _sentences(text: str) -> Iterator[Sequence[Mapping[str, Any]]]:
    """Each one's morphemes. Open JTalk takes only so much at once."""
    import pyopenjtalk

    return map(pyopenjtalk.g2p_mapping, re.findall(r"[^。！？\n]{1,500}[。！？]*", text))


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for sentence in _sentences(text):
        opening = ""
        for morpheme in sentence:
            written = unicodedata.normalize("NFKC", morpheme["surface"]).strip()
            if phones := tuple(p for p in morpheme["phonemes"] if p in NEAREST_ENGLISH):
                found.append(Token(opening + written, [[Word(written, [phones])]]))
                opening = ""
            elif found and written not in "「『(":
                found[-1] = replace(found[-1], written=found[-1].written + written)
            else:
                opening += written
    return found
