"""A surface gives the logit that listeners accept a point, for one question.

It is a ball cut by walls, with ripples on top. The ball measures distance in every direction, and
more keenly along a few cues. Walls are the flat borders with other sounds, recorded or not. Ripples
take up what neither explains. The mean rating is 1 + 4 × sigmoid(logit).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from earsay.core.questions import Array

SHEARED = 32
"""Only the leading dimensions shear each other: their pairs grow with the square."""
NEIGHBOURS = 4


@cache
def shear_pairs(dimensions: int) -> tuple[Array, Array]:
    rows, columns = np.triu_indices(min(dimensions, SHEARED), 1)
    return rows, columns


def neighbour_distance(points: Array, anchors: Array) -> Array:
    """Mean distance to the nearest few anchors."""
    squares = points @ (-2 * anchors.T) + (anchors**2).sum(axis=1)
    squares.sort(axis=1)
    nearest = squares[:, :NEIGHBOURS] + (points**2).sum(axis=1, keepdims=True)
    distance: Array = np.sqrt(np.maximum(nearest, 0)).mean(axis=1)
    return distance


@dataclass(frozen=True, eq=False)
class Surface:
    fixed: Mapping[str, Array]
    """Set from the examples: their centre and scale, the ripples' waves, and so on."""
    free: Mapping[str, Array]
    """Learnt from the answers."""

    def standardise(self, points: Array) -> Array:
        z: Array = (points.astype(np.float32) - self.fixed["centre"]) / self.fixed["scale"]
        return z

    def logit(self, points: Array) -> Array:
        return self._evaluate(points, with_slopes=False)[0]

    def logit_and_slopes(self, points: Array) -> tuple[Array, Array]:
        """Also return derivatives (points, parameters), in the order of `free`, flattened."""
        logit, slopes = self._evaluate(points, with_slopes=True)
        return logit, np.hstack([slopes[name].reshape(len(points), -1) for name in self.free])

    def _evaluate(self, points: Array, *, with_slopes: bool) -> tuple[Array, dict[str, Array]]:
        fixed, free, z = self.fixed, self.free, self.standardise(points)
        rows, columns = shear_pairs(z.shape[1])
        matrix = np.diag(np.exp(free["stretch"]))
        matrix[rows, columns] = free["shear"]
        size = np.exp(free["size"])
        ball = size * (z @ matrix + free["shift"])
        cues = z @ free["cues"].T + free["cue_shift"]
        radius = np.sqrt((ball**2).sum(axis=1) + (cues**2).sum(axis=1) + 1e-4)
        remoteness = neighbour_distance(z, fixed["anchors"]) / fixed["spacing"] - 1
        steepness = np.exp(free["slope"])

        # A point is as acceptable as the strongest objection to it allows.
        objections = np.vstack(
            [
                steepness * (radius - 1) - free["level"] + free["nearness"] * remoteness,
                np.broadcast_to(-free["ceiling"], len(z)),
                free["walls"] @ z.T - free["wall_shift"][:, None],
            ]
        )
        strongest = objections.max(axis=0)
        shares = np.exp(np.maximum(objections - strongest, -30))
        total = shares.sum(axis=0)
        body = -(strongest + np.log(total)) / fixed["saturation"]
        ripples = np.cos(z @ fixed["waves"] + fixed["phases"])
        cue_angles = cues @ fixed["cue_waves"] + fixed["cue_phases"]
        cue_ripples = np.cos(cue_angles)
        logit = fixed["saturation"] * np.arcsinh(body) + z @ free["tilt"]
        logit += ripples @ free["ripples"] + cue_ripples @ free["cue_ripples"]
        if not with_slopes:
            return logit, {}

        by_objection = -shares / (total * np.sqrt(1 + body**2))
        by_round, by_walls = by_objection[0], by_objection[2:].T
        outward = (by_round * steepness / radius)[:, None]
        by_ball = outward * ball * size
        by_cues = outward * cues - (np.sin(cue_angles) * free["cue_ripples"]) @ fixed["cue_waves"].T
        return logit, {
            "size": (outward * ball**2).sum(axis=1),
            "stretch": by_ball * z * np.diag(matrix),
            "shear": z[:, rows] * by_ball[:, columns],
            "shift": by_ball,
            "cues": by_cues[:, :, None] * z[:, None],
            "cue_shift": by_cues,
            "slope": by_round * steepness * (radius - 1),
            "level": -by_round,
            "nearness": by_round * remoteness,
            "ceiling": -by_objection[1],
            "walls": by_walls[:, :, None] * z[:, None],
            "wall_shift": -by_walls,
            "tilt": z,
            "ripples": ripples,
            "cue_ripples": cue_ripples,
        }
