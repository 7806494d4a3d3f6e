"""From silent video to words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.special import log_softmax

from earsay.core.files import PathLike
from earsay.core.questions import Array
from earsay.lips.footage import FPS
from earsay.lips.labels import Labels
from earsay.lips.model import LipModel, at_pauses, in_chunks, mouths_in
from earsay.lips.network import Shape
from earsay.lips.scenes import Scene
from earsay.lips.training import Effort, Lesson, emphasis, teach

SHAPE = Shape()
PASSES = 80
GRAMMAR_WEIGHT = 3
"""Neighbouring frames repeat each other's evidence, so the word pairs' odds count for more."""


@dataclass(frozen=True)
class TimedWord:
    word: str
    start: float
    end: float


def bigrams(sentences: Iterable[Sequence[int]], size: int) -> Array:
    """Log odds of each word after each, by Witten and Bell. Number `size` is a sentence's edge."""
    counts = np.zeros((size + 1, size + 1))
    for sentence in sentences:
        for pair in pairwise([size, *sentence, size]):
            counts[pair] += 1
    alone, kinds = counts.sum(axis=0) + 0.01, (counts > 0).sum(axis=1, keepdims=True) + 0.01
    smoothed = counts + kinds * alone / alone.sum()
    return np.asarray(np.log(smoothed / smoothed.sum(axis=1, keepdims=True)), np.float32)


def best_words(logs: Array, pairs: Array) -> list[tuple[int, int, int]]:
    """Viterbi search. Return each word's number, first frame and end.

    logs: (frames, states), as in `Labels`. A path is in a word's first half, its second half or the
    gap after it. The gap of the last "word" is the quiet between sentences.
    """
    size = len(pairs)
    own, score = np.arange(size), np.full((3, size), -np.inf, np.float32)
    score[2, -1], origins = 0, []
    for row in logs:
        leaves = 1 + (score[2] > score[1])
        entries = score[leaves, own][:, None] + pairs
        before = entries.argmax(axis=0)
        options = np.array([entries[before, own], score[0], score[1]])
        sources = np.array([leaves[before] * size + before, own, size + own])
        options[2, -1], sources[2, -1] = options[0, -1], sources[0, -1]
        moves = options > score
        origins.append(np.where(moves, sources, np.arange(3 * size).reshape(3, size)).ravel())
        heard = [np.r_[row[1::2], -np.inf], np.r_[row[2::2], -np.inf], np.full(size, row[0])]
        score = np.where(moves, options, score) + heard
    path = [int((score + pairs[:, -1] * (own < size - 1)).argmax())]
    for origin in origins[:0:-1]:
        path.append(int(origin[path[-1]]))
    words, frame = list[tuple[int, int, int]](), 0
    for state, run in groupby(reversed(path)):
        (half, number), end = divmod(state, size), frame + len(list(run))
        if half < 2:
            words.append((number, words.pop()[1] if half else frame, end))
        frame = end
    return words


class LipReader(LipModel):
    KIND = "lips sentences"

    def _logs(self, mouths: Array) -> Array:
        states = 2 * len(self.arrays["pairs"]) - 1
        logs = log_softmax(self.network.run(mouths)[:, :states], axis=1)
        logs[~mouths.any(axis=(1, 2)), 1:] = -np.inf
        return np.asarray(logs)

    def read_mouths(self, mouths: Iterable[Array]) -> Iterator[TimedWord]:
        words, done = [*self.provenance["words"], "…"], 0
        for logs in at_pauses(in_chunks(mouths, self._logs), lambda logs: -logs[:, 0]):
            for number, first, end in best_words(logs, GRAMMAR_WEIGHT * self.arrays["pairs"]):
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
    pairs = bigrams(map(labels.numbers, taught), len(labels.words))
    facts = {"words": labels.words[:-1]}
    reader = LipReader(teach(lesson, effort), {"pairs": pairs}, facts)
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
