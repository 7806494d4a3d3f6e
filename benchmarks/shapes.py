"""Simulated listeners whose accepted regions are not ellipsoids.

Each family gives a radius that is 1 on the boundary, for naturalness and for each label.
"""

import numpy as np
from scipy.special import expit
from yardstick import listeners


class Shape(listeners.Perception):
    """Two clouds of speech, and regions that hold a given share of them."""

    share, slack = 0.92, 1.15

    def __init__(self, dimensions, seed):
        self.size = dimensions
        self.rng = np.random.default_rng([seed, dimensions, 77])
        offset = 0.8 * self.directions(1)[0]
        self.centres = {None: 0 * offset, "i": offset, "e": -offset}
        speech = {label: self.speak(label) for label in listeners.LABELS}
        self.examples = {label: points[:100] for label, points in speech.items()}
        speech[None] = np.vstack(list(speech.values()))
        self.radii = {label: self.region(label) for label in speech}
        self.reach = {
            label: self.slack * np.quantile(self.radii[label](points), self.share)
            for label, points in speech.items()
        }
        self.sharpness = self.rng.uniform(4, 8)

    def directions(self, count):
        drawn = self.rng.normal(size=(count, self.size))
        return drawn / np.linalg.norm(drawn, axis=1, keepdims=True)

    def axes(self, label):
        """Naturalness depends on every direction; a label on the contrast and up to three more."""
        drawn = self.rng.normal(size=(self.size, min(self.size, 4) if label else self.size))
        if label:
            drawn[:, 0] = self.centres[label] + 0.3 * self.directions(1)[0]
        return np.linalg.qr(drawn)[0]

    def speak(self, label):
        centre = self.centres[label]
        noise = self.rng.normal(size=(3000, self.size))
        return centre + noise - 0.6 * np.outer(noise @ centre, centre)

    def acceptability(self, points, label):
        return expit(self.sharpness * (1 - self.radii[label](points) / self.reach[label]))


class Lopsided(Shape):
    """Up to four times as tolerant on one side of each axis as on the other."""

    def region(self, label):
        axes, centre = self.axes(label), self.centres[label]
        above, below = 4 ** self.rng.random((2, axes.shape[1]))

        def radius(points):
            along = (points - centre) @ axes
            return np.linalg.norm(along / np.where(along > 0, above, below), axis=1)

        return radius


class Cornered(Shape):
    """A polytope: flat walls at unequal distances."""

    def region(self, label):
        axes, centre = self.axes(label), self.centres[label]
        walls = np.c_[axes, -axes] + 0.3 * self.directions(2 * axes.shape[1]).T
        walls /= 2 ** self.rng.random(walls.shape[1])
        return lambda points: ((points - centre) @ walls).max(axis=1)


class Parts(Shape):
    """Each label is accepted in three separate places, and recorded in two of them."""

    def speak(self, label):
        centre = self.centres[label]
        across = self.directions(1)[0]
        across -= centre * (across @ centre) / (centre @ centre)
        across /= np.linalg.norm(across)
        parts = np.array([centre + 1.4 * across, centre - 1.4 * across, 3.2 * centre])
        self.parts = getattr(self, "parts", {}) | {label: (parts, np.c_[centre / 0.8, across])}
        noise = self.rng.normal(size=(3000, self.size))
        plane = self.parts[label][1]
        return self.rng.choice(parts[:2], 3000) + noise - 0.6 * noise @ plane @ plane.T

    def region(self, label):
        if label is None:
            axes = self.axes(None) / 2 ** self.rng.random(self.size)
            return lambda points: np.hypot(np.linalg.norm(points @ axes, axis=1), 0.5) ** 0.8
        parts, plane = self.parts[label]
        return lambda points: np.linalg.norm((points[:, None] - parts) @ plane, axis=2).min(axis=1)


class Narrow(Shape):
    """Listeners reject about half of the recordings on each question."""

    share, slack = 0.55, 1.0

    def region(self, label):
        axes = self.axes(label)
        axes = axes / 3 ** self.rng.random(axes.shape[1])
        centre = self.centres[label] + 0.5 * self.directions(1)[0]
        return lambda points: np.linalg.norm((points - centre) @ axes, axis=1)


class Wavy(Shape):
    """A ball seen through a random smooth distortion, with bays and headlands."""

    def region(self, label):
        axes, centre = self.axes(label), self.centres[label]
        waves, pushes = 1.2 * self.directions(5), 0.6 * self.directions(5)
        phases = self.rng.uniform(0, 2 * np.pi, 5)
        return lambda points: np.linalg.norm(
            (points - centre + np.sin(points @ waves.T + phases) @ pushes) @ axes, axis=1
        )


SHAPES = {shape.__name__.lower(): shape for shape in (Lopsided, Cornered, Parts, Narrow, Wavy)}
