"""The paper's test of word classifiers: 15 samples of each word held out, ten times over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from earsay.core.errors import EarsayError, choices
from earsay.core.parallel import parallel_map
from earsay.core.questions import Array
from earsay.lips.footage import FRAME
from earsay.lips.scenes import Scene
from earsay.lips.training import MINUTES, Effort
from earsay.lips.words import WordClassifier, fit_words

TESTED, TRIALS, FEWEST_TAUGHT = 15, 10, 3
CONTEXT = 2 * FRAME
"""Before and after a word's sound. The lips move ahead of it."""


@dataclass(frozen=True, eq=False)
class Samples:
    names: list[str]
    tracks: list[Array]
    words: Array
    """Each track's word, by its number."""
    utterances: Array
    classifier: str
    effort: Effort

    def split(self, trial: int) -> tuple[Array, Array]:
        """The places to train on and to test on. They have no utterance in common."""
        rng, tested = np.random.default_rng([self.effort.seed, trial]), np.empty(0, int)
        for number in range(len(self.names)):
            own = rng.permutation(np.flatnonzero(self.words == number))
            tested = np.r_[tested, own[:TESTED]]
        taught = np.flatnonzero(~np.isin(self.utterances, self.utterances[tested]))
        for number, name in enumerate(self.names):
            if (self.words[taught] == number).sum() < FEWEST_TAUGHT:
                raise EarsayError(
                    f'"{name}" is seen {(self.words == number).sum()} times. That leaves too few '
                    f"to train on, once utterances with {TESTED} of each word are held out. "
                    "Add video, or choose commoner --words."
                )
        return taught, tested

    def fitted(self, places: Array) -> WordClassifier:
        tracks, effort = [self.tracks[place] for place in places], self.effort
        return fit_words(tracks, self.words[places], self.classifier, effort.minutes, effort.seed)

    def accuracies(self, trial: int) -> Array:
        """(2, words): of the classifier, and of a baseline that sees only each word's length."""
        taught, tested = self.split(trial)
        lengths = np.array([[len(track)] for track in self.tracks])
        baseline = DecisionTreeClassifier(class_weight="balanced", random_state=0)
        guesses = (
            self.fitted(taught).classify([self.tracks[place] for place in tested]),
            baseline.fit(lengths[taught], self.words[taught]).predict(lengths[tested]),
        )
        return np.asarray(np.equal(guesses, self.words[tested]).reshape(2, -1, TESTED).mean(axis=2))


def fit(
    scenes: Sequence[Scene], wanted: Sequence[str], classifier: str, effort: Effort, jobs: int
) -> WordClassifier:
    """Score ten trials, then train on every sample. Without `wanted`, take the commonest four."""
    found = [
        (word.text, scene.footage.lips[span], f"{scene.recording.about.sha256} {scene.first}")
        for scene in scenes
        for word in scene.words
        if scene.footage.seen[span := scene.span(word.start - CONTEXT, word.end + CONTEXT)].all()
    ]
    counts = Counter(text for text, _, _ in found)
    names = list(dict.fromkeys(map(str.lower, wanted))) or list(dict(counts.most_common(4)))
    for name in set(names) - set(counts):
        raise EarsayError(f'No video shows the word "{name}". Words: {choices(name, counts)}')
    if len(names) < 2:
        raise EarsayError("Telling words apart takes at least two. Give more --words.")
    texts, tracks, utterances = zip(*(row for row in found if row[0] in names), strict=True)
    words = np.array([names.index(text) for text in texts])
    each = Effort(minutes=(effort.minutes or MINUTES) / (TRIALS + 1), seed=effort.seed)
    samples = Samples(names, list(tracks), words, np.array(utterances), classifier, each)
    samples.split(0)
    trials = parallel_map(samples.accuracies, range(TRIALS), jobs, effort.progress)
    own, by_length = np.mean(list(trials), axis=0)
    scores = {
        "by word": dict(zip(names, own.round(3).tolist(), strict=True)),
        "this model": round(float(own.mean()), 3),
        "length alone": round(float(by_length.mean()), 3),
        "chance": round(1 / len(names), 3),
    }
    facts = {"words": names, "classifier": classifier, "held-out accuracy": scores}
    return replace(samples.fitted(np.arange(len(words))), provenance=facts)
