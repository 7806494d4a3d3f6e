"""Whisper, run through CTranslate2 on several windows at once."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import batched
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from earsay.core.errors import EarsayError
from earsay.core.questions import Array
from earsay.corpus.speech.windows import LANES, RATE, Window

LANGUAGES = ("en", "ja")
BEAM, CONTEXT = 5, 150
BATCH = 3
"""A step of the decoder costs little more for several windows, but each takes memory."""
FRAMES = 3000


@dataclass(frozen=True, eq=False)
class Heard:
    window: Window
    text: str
    beliefs: Array
    """The probability of each character."""


class Recogniser:
    def __init__(self, folder: Path, threads: int) -> None:
        self.lanes = min(threads, LANES)
        self._model = ctranslate2.models.Whisper(
            str(folder),
            compute_type="int8",
            inter_threads=self.lanes,
            intra_threads=threads // self.lanes,
        )
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(self._model.n_mels)
        self._encoded = lru_cache(3)(self._encode)

    def _encode(self, window: Window) -> Array:
        padded = np.pad(window.samples, (0, 30 * RATE))[: 30 * RATE]
        padded *= 0.5 / max(np.abs(padded).max(), 0.01)
        return np.array(self._model.encode(_view(self._features(padded)[None, :, :FRAMES])))

    def language(self, windows: Sequence[Window]) -> str:
        """English or Japanese, unless another language is clearly likelier throughout."""
        if not self._model.is_multilingual:
            return "en"
        for window in windows[:: len(windows) // 3 + 1]:
            (ranked,) = self._model.detect_language(_view(self._encoded(window)))
            chances = {token.strip("<|>"): chance for token, chance in ranked}
            ours = max(LANGUAGES, key=chances.__getitem__)
            # A word or two is too little to go by.
            if chances[ours] > 0.05 or window.seconds < 1.5:
                return ours
        raise EarsayError(
            f'its language seems to be "{next(iter(chances))}", not English or Japanese. '
            "Leave it out, or give --language."
        )

    def listen(self, windows: Sequence[Window], language: str) -> Iterator[Heard]:
        if language != "en" and not self._model.is_multilingual:
            raise EarsayError("this recogniser knows only English. Choose another --recogniser.")
        tokenizer = Tokenizer(self._vocabulary, self._model.is_multilingual, "transcribe", language)
        context: list[int] = []
        # The first window goes alone, so that all the others have words to go by.
        for batch in [windows[:1], *batched(windows[1:], BATCH, strict=False)]:
            yield from self._decode(batch, tokenizer, context)

    def _decode(
        self, windows: Sequence[Window], tokenizer: Tokenizer, context: list[int]
    ) -> Iterator[Heard]:
        encoded = [self._encoded(window) for window in windows]
        prompt = [tokenizer.sot_prev, *context[-CONTEXT:]] * bool(context)
        prompt += [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        results = self._model.generate(
            _view(np.concatenate(encoded)),
            [prompt] * len(windows),
            beam_size=BEAM,
            return_scores=True,
            return_no_speech_prob=True,
        )
        for window, sound, result in zip(windows, encoded, results, strict=True):
            ids = [id for id in result.sequences_ids[0] if id < tokenizer.eot]
            text = tokenizer.decode(ids).encode()
            # Whisper may get stuck in a loop, or run out of room. Half as much at a time helps.
            looping = len(text) > 3.5 * len(zlib.compress(text))
            if (looping or len(ids) >= 220) and len(window.spans) > 1:
                yield from self._decode(window.halves(), tokenizer, [])
            elif ids and not (result.no_speech_prob > 0.6 and result.scores[0] < -1):
                context += [] if looping else ids
                frames = max(round(window.seconds * 100), 20)
                (aligned,) = self._model.align(_view(sound), tokenizer.sot_sequence, [ids], frames)
                pieces, groups = tokenizer.split_tokens_on_unicode(ids)
                firsts = np.cumsum([0, *map(len, groups[:-1])])
                beliefs = np.minimum.reduceat(aligned.text_token_probs, firsts)
                yield Heard(window, "".join(pieces), np.repeat(beliefs, [*map(len, pieces)]))


def _view(array: Array) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))


recogniser = lru_cache(1)(Recogniser)
