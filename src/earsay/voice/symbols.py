"""Phones and pauses as a network sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from earsay.core.questions import Array
from earsay.corpus.speech.japanese import NEAREST_ENGLISH
from earsay.corpus.speech.tokens import Phones

# A voice that never heard a phone can still make it from these, which it shares with others.
_TRAITS = [
    set(phones.split())
    for phones in (
        "aa ae ah ao aw ay eh er ey ih iy ow oy uh uw",  # vowel
        "iy ih uw uh y w",  # high
        "aa ae aw ay ao",  # low
        "iy ih ey eh ae y",  # front
        "uw uh ow ao oy w",  # round
        "ay ey oy",  # gliding forward
        "aw ow",  # gliding back
        "ah ih uh eh",  # lax
        "er r",  # rhotic
        "p b t d k g ch jh",  # stop
        "f v th dh s z sh zh hh ch jh",  # fricative
        "s z sh zh ch jh",  # sibilant
        "m n ng",  # nasal
        "l r w y",  # approximant
        "p t k f th s sh hh ch",  # voiceless
        "p b m f v w",  # labial
        "th dh f v",  # dental
        "t d n s z l",  # alveolar
        "sh zh ch jh y",  # palatal
        "k g ng",  # velar
    )
]
PHONES = [("en", phone) for phone in sorted(set.union(*_TRAITS))]
PHONES += [("ja", phone) for phone in NEAREST_ENGLISH]
_WEAK = set(
    """a an the of to in on at by for from with and or but as that is was were are be been had has
    have he she it we you they i his her him them my our your their its would could will can
    は が を に の と で も へ""".split()  # noqa: SIM905
)
PAUSE = len(PHONES) + len(_TRAITS)
INPUTS = PAUSE + 12


@dataclass(frozen=True)
class Said:
    """A word, or with no phones, a pause."""

    text: str
    phones: Phones
    language: str
    written: str = ""
    """With the punctuation that follows it."""

    @classmethod
    def pause(cls) -> Self:
        return cls("", (), "")


@cache
def _kind(language: str, phone: str) -> Array:
    near = set(NEAREST_ENGLISH[phone] if language == "ja" else [phone])
    own = [(language, phone) == known for known in PHONES]
    return np.array([*own, *(bool(near & trait) for trait in _TRAITS)], np.float32)


def symbols(words: Sequence[Said]) -> Array:
    """(phones and pauses, INPUTS): what each is, and where in its word and utterance."""
    rows = np.zeros((sum(len(word.phones) or 1 for word in words), INPUTS), np.float32)
    first = 0
    for word in words:
        own = rows[first : (first := first + (len(word.phones) or 1))]
        if not word.phones:
            own[0, PAUSE] = 1
            continue
        own[:, :PAUSE] = [_kind(word.language, phone) for phone in word.phones]
        own[0, PAUSE + 1] = own[-1, PAUSE + 2] = 1
        own[:, PAUSE + 3] = np.linspace(0, 1, len(own))
        mark = word.written.rstrip("\"'”’)」")[-1:]
        whole = word.text in _WEAK, min(len(own) / 8, 1.5), mark in (",", ";", ":", "、")
        own[:, PAUSE + 4 : PAUSE + 8] = *whole, mark in ("?", "？")
    since = np.arange(len(rows))[:, None]
    rows[:, PAUSE + 8 :] = np.exp(-np.hstack([since, since[::-1]]).repeat(2, 1) / [4, 16, 4, 16])
    return rows
