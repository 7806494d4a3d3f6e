"""The papers' generator: a small network from uniform noise and a label to a point."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Self

import numpy as np

from earsay.core.errors import EarsayError
from earsay.core.modelfile import ModelFile
from earsay.core.questions import Array, Label, check_label


def forward(weights: Mapping[str, Any], inputs: Any, classes: Any, library: ModuleType = np) -> Any:
    """Two sigmoid layers, then a linear one that also takes the one-hot label.

    `library` is numpy to sample and torch to train. classes: an index for each row of inputs.
    """
    hidden = inputs
    for layer in "12":
        hidden = (1 + library.tanh((hidden @ weights[f"w{layer}"] + weights[f"b{layer}"]) / 2)) / 2
    return hidden @ weights["w3"] + weights["b3"] + weights["by_label"][classes]


def draw_weights(
    dimensions: int, classes: int, rng: np.random.Generator, gain: float = 6
) -> dict[str, Array]:
    """Random weights under which every unit is active. In two dimensions there are four units."""
    units = max(4, 2 * dimensions)
    weights: dict[str, Array] = {}
    for layer, shape in zip(
        "123", [(dimensions, units), (units, units), (units, dimensions)], strict=True
    ):
        matrix = rng.normal(0, gain / np.sqrt(shape[0]), shape)
        weights |= {f"w{layer}": matrix, f"b{layer}": -matrix.sum(axis=0) / 2}
    return weights | {"by_label": rng.normal(0, 1, (classes, dimensions))}


@dataclass(frozen=True, eq=False)
class Network:
    weights: Mapping[str, Array]
    labels: Sequence[str]
    """Empty for an unconditional generator."""

    @property
    def dimensions(self) -> int:
        return len(self.weights["b3"])

    def sample(self, count: int, label: Label = None, seed: int = 0) -> Array:
        """Without a label, a conditional generator mixes all of them."""
        if label is not None and not self.labels:
            raise EarsayError("This generator was trained without labels. Leave the label out.")
        check_label(label, self.labels)
        rng = np.random.default_rng(seed)
        inputs = rng.random((count, self.dimensions))
        classes = rng.integers(len(self.weights["by_label"]), size=count)
        points: Array = forward(
            self.weights, inputs, classes if label is None else self.labels.index(label)
        )
        return points

    def to_file(self) -> ModelFile:
        return ModelFile("network", self.weights, {"labels": list(self.labels)})

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        return cls(file.arrays, file.settings["labels"])
