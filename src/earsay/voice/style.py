"""The ways in which one voice can vary."""

from dataclasses import dataclass, fields, replace

import numpy as np

from earsay.audio import codes
from earsay.audio.clip import Clip
from earsay.core.questions import Array

FARTHEST = 6


@dataclass(frozen=True)
class Style:
    """In standard deviations of a voice's space. Zero is the voice as it was recorded."""

    pitch: float = 0
    """Each is two semitones."""
    range: float = 0
    """Each widens the pitch's movements by 40%."""
    pace: float = 0
    """Each is 13% faster."""
    tract: float = 0
    """Each lengthens the vocal tract by 4%, as of a larger speaker."""
    breathiness: float = 0
    brightness: float = 0

    def voiced(self, frames: Array, usual_pitch: float) -> Clip:
        """Make sound from codes. `usual_pitch` is in their units."""
        pitch, range, pace, tract, breathiness, brightness = np.clip(
            list(vars(self).values()), -FARTHEST, FARTHEST
        )
        frames = frames.copy()
        movement = (frames[:, codes.PITCH] - usual_pitch) * 1.4**range
        frames[:, codes.PITCH] = usual_pitch + movement + pitch * np.log(2) / 6
        frames[:, :2] -= brightness * np.array(
            [-0.3, 0.3]
        )  # The tilt turns about the low harmonics.
        world = codes.decode(frames, 1.04**tract)
        noise = world.aperiodicity ** (0.65**breathiness)
        return replace(world, aperiodicity=noise, step=world.step / 1.13**pace).synthesise()


AXES = [field.name for field in fields(Style)]
