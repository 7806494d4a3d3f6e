"""The active learner's generator: it draws from the whole region that listeners accept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from earsay.core.errors import EarsayError
from earsay.core.modelfile import ModelFile, under
from earsay.core.questions import Array, Label, check_label
from earsay.learners.active import scale
from earsay.learners.active.sampling import Height, climb, wander
from earsay.learners.active.surface import Surface

CHAINS = 1000


class NothingAccepted(EarsayError):
    """There is no region to draw from."""


@dataclass(frozen=True, eq=False)
class Region:
    surfaces: Mapping[Label, Surface]
    margins: Mapping[Label, float]
    """How far inside each boundary to stay, in logits, because the boundary is in doubt."""
    rejected: frozenset[Label] = frozenset()

    @property
    def labels(self) -> list[str]:
        return [label for label in self.surfaces if label is not None]

    @property
    def targets(self) -> list[Label]:
        """What can be drawn: each label, or without any, whatever is natural."""
        return [*self.labels] or [None]

    @property
    def dimensions(self) -> int:
        return len(self.surfaces[None].fixed["centre"])

    def predict(self, points: Array, label: Label = None) -> Array:
        """Each point's mean rating from 1 to 5, for a label or for naturalness."""
        check_label(label, self.labels)
        return scale.rating(self.surfaces[label].logit(np.atleast_2d(points))).astype(float)

    def height(self, label: Label, floor: float = 0.0) -> Height:
        """A function that is positive where a point is both natural and of the label."""
        parts = [(self.surfaces[k], self.margins[k] + floor) for k in {None, label}]
        return lambda points: np.min([s.logit(points) - least for s, least in parts], axis=0)

    def sample(self, count: int, label: Label = None, seed: int = 0, at_least: float = 3) -> Array:
        """Draw points whose predicted ratings, as natural and as the label, reach `at_least`."""
        check_label(label, self.labels)
        if not 1 < at_least < 5:
            raise EarsayError(f"The least rating must lie between 1 and 5, not at {at_least:g}.")
        wanted = "natural" if label is None else f'a natural "{label}"'
        if self.rejected & {None, label} and at_least >= 3:
            raise NothingAccepted(
                f"Listeners accepted almost nothing as {wanted}: even the most promising sounds "
                "were rated under 3. Try another space, or take rejected sounds with --at-least 2."
            )
        rng, height = np.random.default_rng(seed), self.height(label, logit((at_least - 1) / 4))
        points, floor = climb(height, CHAINS, self.dimensions, rng)
        if floor < 0:
            raise NothingAccepted(
                f"Listeners accepted almost nothing at this level: no sound is predicted to reach "
                f"{at_least:g} as {wanted}. Lower --at-least, or add answers with `study extend`."
            )
        batches = [np.empty((0, self.dimensions))]
        for _ in range(0, count, CHAINS):
            points, _ = wander(height, points, 0, min(15 + 2 * self.dimensions, 60), rng)
            batches.append(points)
        return np.vstack(batches)[:count]

    def to_file(self) -> ModelFile:
        arrays = {
            f"{index}.{role}.{name}": array
            for index, surface in enumerate(self.surfaces.values())
            for role, group in (("fixed", surface.fixed), ("free", surface.free))
            for name, array in group.items()
        }
        questions = [
            {"label": label, "margin": self.margins[label], "rejected": label in self.rejected}
            for label in self.surfaces
        ]
        return ModelFile("region", arrays, {"questions": questions})

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        questions = file.settings["questions"]
        surfaces = {
            q["label"]: Surface(under(f"{i}.fixed.", file.arrays), under(f"{i}.free.", file.arrays))
            for i, q in enumerate(questions)
        }
        margins = {q["label"]: q["margin"] for q in questions}
        return cls(surfaces, margins, frozenset(q["label"] for q in questions if q["rejected"]))
