"""The paper's space: principal components of the spectral envelope, held for one second."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from numpy.typing import ArrayLike

from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile, pack_examples, unpack_examples
from earsay.core.questions import Array, Examples, checked_point

if TYPE_CHECKING:
    from earsay.audio.clip import Clip
    from earsay.audio.world import HeldSource

BUILT_IN = Path(__file__).with_name("vowels.safetensors")


@dataclass(frozen=True, eq=False)
class EnvelopeSpace:
    mean: Array
    """(513,): the log envelope at the origin."""
    axes: Array
    """(dimensions, 513): what one standard deviation along each coordinate adds to it."""
    pitch: float
    aperiodicity: Array
    examples: Examples
    provenance: Mapping[str, Any]

    @property
    def dimensions(self) -> int:
        return len(self.axes)

    @cached_property
    def _source(self) -> HeldSource:
        from earsay.audio.world import HeldSource

        return HeldSource(self.pitch, self.aperiodicity)

    def render(self, point: ArrayLike) -> Clip:
        """One second with soft edges, always at the same loudness."""
        from earsay.audio.loudness import levelled

        envelope = self.mean + checked_point(point, self.dimensions) @ self.axes
        return levelled(self._source.shaped(envelope - envelope.max()).faded())

    def to_file(self) -> ModelFile:
        arrays = {"mean": self.mean, "axes": self.axes, "aperiodicity": self.aperiodicity}
        parts = {"examples": pack_examples(self.examples)}
        return ModelFile("space", arrays, {"pitch": self.pitch}, self.provenance, parts)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        return cls(
            **file.arrays,
            pitch=file.settings["pitch"],
            examples=unpack_examples(file.parts["examples"]),
            provenance=file.provenance,
        )

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        self.to_file().write(path, overwrite=overwrite)
