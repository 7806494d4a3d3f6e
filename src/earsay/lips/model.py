"""What the sentences, speech and motion models share: a file, and running over any length."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import batched
from typing import Any, ClassVar, Self

import numpy as np

from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile, under
from earsay.core.questions import Array
from earsay.lips.footage import watched
from earsay.lips.network import WINDOW, LipNetwork, Shape
from earsay.nn.weights import set_weights, weights_of

CHUNK = 250
"""Frames that pass through the network at once."""


@dataclass(frozen=True, eq=False)
class LipModel:
    KIND: ClassVar[str]
    network: LipNetwork
    arrays: Mapping[str, Array]
    provenance: Mapping[str, Any]

    def to_file(self) -> ModelFile:
        weights = {f"network.{name}": array for name, array in weights_of(self.network).items()}
        own = {f"own.{name}": array for name, array in self.arrays.items()}
        settings = {"shape": asdict(self.network.shape), "outputs": self.network.out.out_channels}
        return ModelFile(self.KIND, weights | own, settings, self.provenance)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        network = LipNetwork(Shape(**file.settings["shape"]), file.settings["outputs"])
        set_weights(network, under("network.", file.arrays)).eval()
        return cls(network, under("own.", file.arrays), file.provenance)


def in_chunks(frames: Iterable[Array], run: Callable[[Array], Array]) -> Iterator[Array]:
    """Yield `run`'s rows for all frames, in blocks. Each frame has its neighbours in view."""
    held: list[Array] = []
    told = 0
    for more in batched(frames, CHUNK, strict=False):
        if len(held) > told + WINDOW:
            yield run(np.stack(held))[told:-WINDOW]
            held, told = held[-2 * WINDOW :], WINDOW
        held += more
    if held:
        yield run(np.stack(held))[told:]


def at_pauses(blocks: Iterable[Array], activity: Callable[[Array], Array]) -> Iterator[Array]:
    """Cut a stream of rows afresh, where `activity` is least over a fifth of a second."""
    held = None
    for block in blocks:
        held = block if held is None else np.concatenate([held, block])
        if len(held) > 2 * CHUNK:
            cut = CHUNK + 2 + np.convolve(activity(held[CHUNK:]), np.ones(5), "valid").argmin()
            yield held[:cut]
            held = held[cut:]
    if held is not None:
        yield held


def mouths_in(video: PathLike) -> Iterator[Array]:
    return (mouth for mouth, _ in watched(video))
