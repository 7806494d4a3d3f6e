"""Give words and phones their times, with pocketsphinx."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from pocketsphinx import Decoder

from earsay.core.questions import Array
from earsay.corpus.speech.japanese import NEAREST_ENGLISH
from earsay.corpus.speech.tokens import Phones, Token
from earsay.corpus.speech.windows import Window
from earsay.corpus.store import Mark

FRAME = 0.01
BEAMS = (1e-48, 1e-120, 1e-300)
USUAL_MISFIT, HALVING_MISFIT = {"en": 25, "ja": 45}, 25
"""The decoder's cost of a frame at which a word's confidence starts to fall, and how much more
halves it."""


@dataclass(frozen=True)
class _Arc:
    """One way to say one word."""

    token: int
    opens_token: bool
    text: str
    phones: Phones


@dataclass(frozen=True, eq=False)
class _Timed:
    arc: _Arc
    borders: Array
    """Of its phones, in seconds of the window."""
    fit: float


class Aligner:
    def __init__(self, language: str) -> None:
        self._language = language
        self._decoder = Decoder(lm=None, dict=None, bestpath=False, topn=2, loglevel="FATAL")

    def _modelled(self, phone: str) -> Phones:
        return NEAREST_ENGLISH[phone] if self._language == "ja" else (phone,)

    def align(
        self, window: Window, tokens: Sequence[Token], open_ends: int = 0
    ) -> tuple[list[Mark], int]:
        """Return words and phones, and the number of tokens up to the last that they use.

        With one open end the speech may stop at any token, and with two it may also start at any.
        """
        if not tokens:
            return [], 0
        samples = window.samples
        # A little noise keeps digital silence from upsetting the features' normalisation.
        noise = np.random.default_rng(0).standard_normal(len(samples), np.float32)
        sound = (samples * (20_000 / max(np.abs(samples).max(), 1e-3)) + 2 * noise).astype("<i2")
        arcs = self._load_grammar(tokens, open_ends)
        for beam in BEAMS:
            if (timed := self._search(sound.tobytes(), arcs, beam)) is not None:
                break
        else:
            timed = [] if open_ends else _spread_evenly(tokens, window.seconds)

        marks = []
        for word in timed:
            token, times = tokens[word.arc.token], window.placed(word.borders).tolist()
            confidence = round(token.belief * word.fit, 3)
            written = token.written * word.arc.opens_token
            marks.append(Mark("word", times[0], times[-1], word.arc.text, confidence, written))
            marks += [
                Mark("phone", start, end, phone, confidence)
                for phone, start, end in zip(word.arc.phones, times, times[1:], strict=False)
            ]
        return [m for m in marks if m.end > m.start], timed[-1].arc.token + 1 if timed else 0

    def _load_grammar(self, tokens: Sequence[Token], open_ends: int) -> dict[str, _Arc]:
        """State i lies before token i. Each arc has a name of its own, to tell which was taken."""
        arcs: dict[str, _Arc] = {}
        end, spare = len(tokens), count(len(tokens) + 1)
        steps: list[tuple[int, int, float, str]] = []
        for index, token in enumerate(tokens):
            for reading in token.readings:
                states = [index, *(next(spare) for _ in reading[1:]), index + 1]
                for place, word in enumerate(reading):
                    for phones in word.pronunciations:
                        model = [part.upper() for phone in phones for part in self._modelled(phone)]
                        name = f"{len(arcs)}-{'-'.join(model)}"
                        if self._decoder.lookup_word(name) is None:
                            self._decoder.add_word(name, " ".join(model), update=False)
                        arcs[name] = _Arc(index, place == 0, word.text, phones)
                        # The second pass can't follow empty arcs, so each short cut has a word.
                        may_start = open_ends > 1 and place == 0
                        may_stop = open_ends > 0 and place + 1 == len(reading)
                        origins = {states[place], 0} if may_start else {states[place]}
                        targets = {states[place + 1], end} if may_stop else {states[place + 1]}
                        steps += [(a, b, 1.0, name) for a in origins for b in targets]
        self._grammar = end, steps
        return arcs

    def _hear(self, sound: bytes) -> None:
        self._decoder.start_utt()
        self._decoder.process_raw(sound, full_utt=True)
        self._decoder.end_utt()

    def _search(self, sound: bytes, arcs: dict[str, _Arc], beam: float) -> list[_Timed] | None:
        """One pass chooses the readings and the pauses, and a second times the phones."""
        decoder = self._decoder
        decoder.config["beam"] = decoder.config["pbeam"] = beam
        decoder.config["wbeam"] = beam**0.6
        decoder.add_fsg("text", decoder.create_fsg("text", 0, *self._grammar))
        decoder.activate_search("text")
        try:
            self._hear(sound)
            if decoder.hyp() is None:
                return None
            decoder.set_alignment()
            self._hear(sound)
        except RuntimeError:
            return None
        timed = []
        for word in decoder.get_alignment():
            if arc := arcs.get(word.name):
                frames = np.array([phone.start for phone in word] + [word.start + word.duration])
                kept = np.cumsum([0, *(len(self._modelled(phone)) for phone in arc.phones)])
                misfit = max(-word.score / max(word.duration, 1) - USUAL_MISFIT[self._language], 0)
                fit = 0.5 ** (misfit / HALVING_MISFIT) ** 2
                timed.append(_Timed(arc, FRAME * frames[kept], fit))
        return timed


def _spread_evenly(tokens: Sequence[Token], seconds: float) -> list[_Timed]:
    """The last resort keeps the words, with no confidence at all."""
    arcs = [
        _Arc(index, place == 0, word.text, word.pronunciations[0])
        for index, token in enumerate(tokens)
        for place, word in enumerate(token.readings[0])
    ]
    firsts = np.cumsum([0, *(len(arc.phones) for arc in arcs)])
    borders = np.linspace(0, seconds, firsts[-1] + 1)
    return [_Timed(arc, borders[firsts[i] : firsts[i + 1] + 1], 0) for i, arc in enumerate(arcs)]
