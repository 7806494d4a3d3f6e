"""What the examples suggest about a question's surface, before any answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from earsay.core.questions import Array, Examples, Label, pooled
from earsay.learners.active.surface import Surface, neighbour_distance, shear_pairs
from earsay.learners.active.tuning import Tuning

CUES = 3
FREE_WALLS = 4
WAVES = 64
MOST_ANCHORS = 128
BORROWED = 4
"""A label's spread leans on that of all the examples, as much as on this many of its own."""


@dataclass(frozen=True, eq=False)
class Prior:
    """Independent normal distributions over the free parameters of a surface."""

    typical: Surface
    sd: Array
    groups: Array
    """Parameters with the same number here are widened or narrowed together by the evidence."""
    examples: Array

    @cached_property
    def mean(self) -> Array:
        return np.concatenate([part.ravel() for part in self.typical.free.values()])

    @cached_property
    def places(self) -> dict[str, Array]:
        """Where each named parameter lies in the flat vector."""
        parts = self.typical.free
        ends = np.cumsum([part.size for part in parts.values()])
        return {
            name: np.arange(end - part.size, end).reshape(part.shape)
            for (name, part), end in zip(parts.items(), ends, strict=True)
        }

    def surface(self, parameters: Array) -> Surface:
        parameters = parameters.astype(np.float32)
        return Surface(self.typical.fixed, {n: parameters[at] for n, at in self.places.items()})


def make_prior(examples: Examples, label: Label, t: Tuning, rng: np.random.Generator) -> Prior:
    everything = pooled(examples)
    size = everything.shape[1]
    own = everything if label is None else examples[label]
    known = label is not None and len(own) > 0
    blind = label is not None and not known
    if len(everything) < 2:
        everything = rng.normal(size=(MOST_ANCHORS, size))
    basis = own if len(own) else everything
    usual = (everything.var(axis=0) * len(everything) + 1) / (len(everything) + 1)
    centre = basis.mean(axis=0)
    scale = np.sqrt((basis.var(axis=0) * len(basis) + BORROWED * usual) / (len(basis) + BORROWED))
    z = rng.permutation((basis - centre) / scale)[:MOST_ANCHORS]
    # A few examples lie closer to their own mean than new ones will, so they get company.
    cloud = np.vstack([z, rng.normal(size=(max(0, 60 - len(z)), size))])

    others = [x for k, x in examples.items() if known and k not in (label, None) and len(x)]
    rivals = np.reshape([(x.mean(axis=0) - centre) / scale for x in others], (-1, size))
    gaps = np.linalg.norm(rivals, axis=1) + 1e-6
    ball = (t.label_ball if others else 1) / np.sqrt(size)
    cues, cue_shift = t.spare_cue * rng.normal(size=(CUES, size)) / np.sqrt(size), np.zeros(CUES)
    if others:
        cues[0], cue_shift[0] = rivals[gaps.argmin()] / gaps.min(), t.cue_offset
    radii = np.sqrt(((ball * cloud) ** 2).sum(1) + ((cloud @ cues.T + cue_shift) ** 2).sum(1))
    unit = 1 / ((t.natural_reach if label is None else t.label_reach) * np.quantile(radii, 0.9))

    # A wall starts halfway to each rival, but never so near that it cuts the examples in two.
    steep = np.minimum(t.rival_slope * gaps, 3)
    walls = np.vstack([np.zeros((FREE_WALLS, size)), rivals * (steep / gaps)[:, None]])
    wall_shift = np.r_[np.full(FREE_WALLS, t.wall_shift), steep * gaps / 2 + t.rival_shift]
    wall_sd = np.r_[np.full(FREE_WALLS, t.wall_sd), np.full(len(others), t.rival_sd)][:, None]
    lengths = np.repeat([t.coarse_length, t.fine_length], WAVES) * np.sqrt(size)
    fixed = {
        "centre": centre,
        "scale": scale,
        "anchors": cloud,
        "spacing": 1.5 * np.quantile(neighbour_distance(cloud, cloud), 0.9) + 0.3,
        "saturation": t.saturation,
        "waves": rng.normal(size=(size, 2 * WAVES)) / lengths,
        "phases": rng.uniform(0, 2 * np.pi, 2 * WAVES),
        "cue_waves": rng.normal(size=(CUES, WAVES // 2)) / t.cue_length,
        "cue_phases": rng.uniform(0, 2 * np.pi, WAVES // 2),
    }

    # Leading dimensions may matter more than later ones, so each octave of them is a group.
    octave = np.log2(np.maximum(np.arange(size), 1)).astype(int)
    each, wave = (
        1 / np.sqrt(size),
        np.sqrt(2 / WAVES) * (1 + 4 * t.ripple_boost / max(size, 2) ** 2),
    )
    cue_sd = t.natural_cue_sd if label is None else t.label_cue_sd
    loose = 3 if blind else 1
    scales = np.repeat([0, 1], WAVES)
    free: dict[str, tuple[ArrayLike, ArrayLike, ArrayLike]] = {  # mean, sd, group
        "size": (np.log(ball * unit), t.natural_size_sd if label is None else t.label_size_sd, 0),
        "stretch": (np.zeros(size), t.stretch_sd, 0),
        "shear": (np.zeros(len(shear_pairs(size)[0])), t.shear_sd * each, 0),
        "shift": (np.zeros(size), t.shift_sd * loose, 0),
        "cues": (cues * unit, cue_sd * each, octave),
        "cue_shift": (cue_shift * unit, t.cue_shift_sd, 0),
        "slope": (np.log(t.slope / loose), t.slope_sd * loose**2, 0),
        "level": (0.0, t.level_sd * loose, 0),
        "nearness": (0.0, t.nearness_sd, 0),
        "ceiling": (4.5, 1.5, 0),
        "walls": (walls, wall_sd * each, octave),
        "wall_shift": (wall_shift, t.wall_shift_sd, 0),
        "tilt": (np.zeros(size), (2 if blind else t.tilt_sd) * each, octave),
        "ripples": (np.zeros(2 * WAVES), np.array([t.coarse_sd, t.fine_sd])[scales] * wave, scales),
        "cue_ripples": (np.zeros(WAVES // 2), t.cue_ripple_sd * wave * np.sqrt(2), 0),
    }
    means = {name: np.asarray(mean, np.float32) for name, (mean, _, _) in free.items()}
    sd, groups = [], []
    for number, (mean, spread, group) in enumerate(free.values()):
        sd.append(np.broadcast_to(spread, np.shape(mean)).ravel())
        groups.append(np.broadcast_to(group, np.shape(mean)).ravel() + 10 * number)
    typical = Surface({name: np.asarray(x, np.float32) for name, x in fixed.items()}, means)
    numbered = np.unique(np.concatenate(groups), return_inverse=True)[1]
    return Prior(typical, np.concatenate(sd), numbered, (z * scale + centre)[: min(len(own), 24)])
