"""Tell a few words apart from landmarks alone, as the paper did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from scipy.interpolate import make_interp_spline
from torch import Tensor, nn
from torch.nn import functional

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile
from earsay.core.questions import Array
from earsay.lips.footage import FPS, watched
from earsay.lips.reading import TimedWord
from earsay.nn.devices import one_thread, seeded
from earsay.nn.training import Plan, train
from earsay.nn.weights import set_weights, weights_of
from earsay.qcnn.classifier import QuadraticCNNClassifier

MOMENTS, COMPONENTS = 12, 20
"""A word's track is resampled to this many moments, of this many principal components."""
LONGEST_SECONDS = 2


def _resampled(lips: Array) -> Array:
    """(12, 106), with the head's pose taken out: the upper lip's mean place is the origin."""
    flat = (lips - lips[:, 5].mean(axis=0)).reshape(len(lips), -1)
    line = make_interp_spline(np.arange(len(flat) + 1), np.vstack([flat, flat[-1]]), k=1)
    return np.asarray(line(np.linspace(0, len(flat) - 1, MOMENTS)), np.float32)


class BiLSTM(nn.Module):
    def __init__(self, classes: int, width: int = 64) -> None:
        super().__init__()
        self.lstm = nn.LSTM(2 * COMPONENTS + 1, width, batch_first=True, bidirectional=True)
        self.out = nn.Sequential(nn.Dropout(0.3), nn.Linear(2 * width, classes))

    def forward(self, tracks: Tensor) -> Tensor:
        return self.out(self.lstm(tracks)[0].mean(dim=1))  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class WordClassifier:
    classifier: BiLSTM | QuadraticCNNClassifier
    centre: Array
    axes: Array
    provenance: Mapping[str, Any]

    def features(self, tracks: Sequence[Array]) -> Array:
        """(words, 12, 41): the lips' shape, its change, and the word's length."""
        shapes = (np.array([_resampled(track) for track in tracks]) - self.centre) @ self.axes
        lengths = np.log([[[len(track) / 10]] * MOMENTS for track in tracks])
        return np.concatenate([shapes, 2 * np.gradient(shapes, axis=1), lengths], 2, dtype="f4")

    def classify(self, tracks: Sequence[Array]) -> Array:
        """Each track's word, by its number."""
        features = self.features(tracks)
        if isinstance(self.classifier, BiLSTM):
            with torch.inference_mode():
                return self.classifier.forward(torch.tensor(features)).argmax(dim=1).numpy()
        return np.asarray(self.classifier.predict(_table(features)))

    def read(self, video: PathLike) -> list[TimedWord]:
        """The video must be cut to one word."""
        track = []
        for frame, (mouth, lips) in enumerate(watched(video), 1):
            if frame > LONGEST_SECONDS * FPS:
                raise EarsayError(
                    f"{video} is over {LONGEST_SECONDS} s, and this model reads single words. "
                    "Cut it to one word, or train with --task sentences."
                )
            track += [lips] * bool(mouth.any())
        word = self.provenance["words"][self.classify([np.array(track)])[0]]
        return [TimedWord(word, 0, frame / FPS)]

    def to_file(self) -> ModelFile:
        own = self.classifier
        part = ModelFile("lstm", weights_of(own)) if isinstance(own, BiLSTM) else own.to_file()
        arrays = {"centre": self.centre, "axes": self.axes}
        return ModelFile("lips words", arrays, {}, self.provenance, {"classifier": part})

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        part = file.parts["classifier"]
        classifier = (
            set_weights(BiLSTM(len(file.provenance["words"])), part.arrays).eval()
            if part.kind == "lstm"
            else QuadraticCNNClassifier.from_file(part)
        )
        return cls(classifier, **file.arrays, provenance=file.provenance)


def _table(features: Array) -> Array:
    """For the Quadratic CNN: the shapes at every other moment, and the length."""
    shapes = features[:, ::2, :COMPONENTS] + features[:, 1::2, :COMPONENTS]
    return np.c_[shapes.reshape(len(features), -1), features[:, 0, -1]]


def fit_words(
    tracks: Sequence[Array], words: Array, kind: str, minutes: float | None, seed: int
) -> WordClassifier:
    shapes = np.concatenate([_resampled(track) for track in tracks])
    variances, axes = np.linalg.eigh(np.cov(shapes.T))
    # Whitened only in part: the small components hold the finer shapes, but also the most noise.
    spread = (variances[-COMPONENTS:].clip(1e-12) ** 3 * variances[-COMPONENTS:].mean()) ** 0.125
    parts = shapes.mean(axis=0), np.asarray(axes[:, -COMPONENTS:] / spread, np.float32)
    if kind == "qcnn":
        model = WordClassifier(classifier := QuadraticCNNClassifier(random_state=seed), *parts, {})
        classifier.fit(_table(model.features(tracks)), words)
        return model
    with seeded(seed), one_thread():
        model = WordClassifier(network := BiLSTM(int(words.max()) + 1), *parts, {})
        features, classes = torch.tensor(model.features(tracks)), torch.tensor(words)
        odds = 1 / torch.bincount(classes)[classes]  # The test is of equal numbers of each word.

        def loss_at(step: int) -> Tensor:
            batch = torch.multinomial(odds, 32, replacement=True)
            noisy = features[batch] + 0.3 * torch.randn(32, *features.shape[1:])
            return functional.cross_entropy(network(noisy), classes[batch], label_smoothing=0.1)

        train(network, loss_at, Plan(min(2 * len(tracks), 3000), 1e-2, 0.1, minutes))
    return model
