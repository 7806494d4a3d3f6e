"""Keep a generator together with what it needs to make sound."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from earsay.api.kinds import opened
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile, Storable
from earsay.core.protocols import Space
from earsay.core.questions import Array, Label
from earsay.learners.active.region import NothingAccepted, Region
from earsay.learners.network import Network

TRIES = 50
"""A network's output is sifted from this many times as many samples, before giving up."""


@dataclass(frozen=True, eq=False)
class SoundGenerator:
    """A learner's generator, with its space and its origin."""

    source: Region | Network
    space: Space | None = None
    ratings: Region | None = None
    """What listeners accept, where `source` is a network and doesn't know that itself."""
    provenance: Mapping[str, Any] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        return list(self.source.labels)

    @property
    def region(self) -> Region | None:
        return self.source if isinstance(self.source, Region) else self.ratings

    def predict(self, points: Array, label: Label = None) -> Array:
        """Each point's mean rating from 1 to 5, for a label or for naturalness."""
        if self.region is None:
            raise EarsayError("This generator learnt without listeners, so it knows no ratings.")
        return self.region.predict(points, label)

    def sample(
        self, count: int, label: Label = None, seed: int = 0, at_least: float | None = None
    ) -> Array:
        """With `at_least`, keep to points predicted to be rated that highly."""
        if at_least is None:
            return self.source.sample(count, label, seed)
        if isinstance(self.source, Region):
            return self.source.sample(count, label, seed, at_least)
        points = self.source.sample(max(1000, TRIES * count), label, seed)
        good = np.minimum(self.predict(points), self.predict(points, label)) >= at_least
        if good.sum() < count:
            raise NothingAccepted(
                f"Only {good.mean():.1%} of this generator's sounds are predicted to reach "
                f"{at_least:g}. Lower --at-least."
            )
        kept: Array = points[good][:count]
        return kept

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """A space of the user's own class can't be stored; give it again when generating."""
        parts = {"source": self.source.to_file()}
        if self.ratings:
            parts["ratings"] = self.ratings.to_file()
        if isinstance(self.space, Storable):
            parts["space"] = self.space.to_file()
        ModelFile("generator", {}, {}, self.provenance, parts).write(path, overwrite=overwrite)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        parts = {name: opened(part) for name, part in file.parts.items()}
        return cls(**parts, provenance=file.provenance)
