"""From silent video to words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.special import log_softmax

from earsay.core.files import PathLike
from earsay.core.questions import Array
from earsay.lips.decoding import best_words
from earsay.lips.footage import FPS
from earsay.lips.labels import Labels
from earsay.lips.model import LipModel, at_pauses, in_chunks, mouths_in
from earsay.lips.network import Shape
from earsay.lips.phrases import Phrases, fit_phrases
from earsay.lips.scenes import Scene
from earsay.lips.training import Effort, Lesson, emphasis, teach
from earsay.nn.weights import set_weights, weights_of

SHAPE = Shape(block="lstm", depth=2)
PASSES = 70


@dataclass(frozen=True)
class TimedWord:
    word: str
    start: float
    end: float


class LipReader(LipModel):
    KIND = "lips sentences"

    @cached_property
    def phrases(self) -> Phrases:
        return set_weights(Phrases(len(self.provenance["words"]) + 1), self.arrays)

    def _logs(self, mouths: Array) -> Array:
        states = 2 * self.phrases.edge + 1
        logs = log_softmax(self.network.run(mouths)[:, :states], axis=1)
        logs[~mouths.any(axis=(1, 2)), 1:] = -np.inf
        return np.asarray(logs)

    def read_mouths(self, mouths: Iterable[Array]) -> Iterator[TimedWord]:
        words, done = [*self.provenance["words"], "…"], 0
        for logs in at_pauses(in_chunks(mouths, self._logs), lambda logs: -logs[:, 0]):
            for number, first, end in best_words(logs, self.phrases):
                yield TimedWord(words[number], (done + first) / FPS, (done + end) / FPS)
            done += len(logs)

    def read(self, video: PathLike) -> list[TimedWord]:
        """A word that the model wasn't taught may come out as "…"."""
        return list(self.read_mouths(mouths_in(video)))


def lesson(scenes: Sequence[Scene]) -> Lesson:
    labels = Labels.of(scenes)
    return Lesson(
        [scene.footage.mouths for scene in scenes],
        [labels.targets(scene) for scene in scenes],
        [emphasis(scene.footage.seen, scene.speaking) for scene in scenes],
        labels.outputs,
        labels.error,
        PASSES,
    )


def fit(
    lesson: Lesson, taught: Sequence[Scene], held_out: Sequence[Scene], effort: Effort
) -> LipReader:
    labels = Labels.of(taught)
    phrases = fit_phrases([*map(labels.numbers, taught)], len(labels.words), effort.seed)
    facts = {"words": labels.words[:-1]}
    reader = LipReader(teach(lesson, effort), weights_of(phrases), facts)
    said = [[word.text for word in scene.words] for scene in held_out]
    read = [[word.word for word in reader.read_mouths(s.footage.mouths)] for s in held_out]
    commonest = Counter(word.text for scene in taught for word in scene.words).most_common(1)[0][0]

    def errors(guesses: list[list[str]]) -> float:
        return round(
            sum(map(Levenshtein.distance, said, guesses, strict=True)) / sum(map(len, said)), 3
        )

    trivial = [[commonest] * len(words) for words in said]
    scores = {"this model": errors(read), "always the commonest word": errors(trivial)}
    return replace(reader, provenance=facts | {"held-out word errors": scores})
