"""Clips, and the files that hold them."""

import io
from dataclasses import dataclass

import numpy as np
import soundfile

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, with_suffix, write_file
from earsay.core.questions import Array

SUFFIXES = frozenset({".wav", ".flac", ".mp3", ".m4a", ".ogg", ".oga", ".opus", ".aif", ".aiff"})
LONGEST_SECONDS = 6 * 3600


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Array
    """From -1 to 1: (frames,) for mono, (frames, 2) for stereo."""
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def cut(self, start: float, end: float) -> Clip:
        return Clip(self.samples[round(start * self.rate) : round(end * self.rate)], self.rate)

    def faded(self, seconds: float = 0.05) -> Clip:
        """Soften both edges, so that neither clicks."""
        frames = np.arange(len(self.samples))
        ramp = np.minimum(np.minimum(frames, frames[::-1]) / (seconds * self.rate), 1)
        return Clip((self.samples.T * np.sin(ramp * np.pi / 2) ** 2).T, self.rate)

    def wav(self) -> bytes:
        file = io.BytesIO()
        soundfile.write(file, self.samples, self.rate, "PCM_16", format="WAV")
        return file.getvalue()

    def save(self, path: PathLike) -> None:
        write_file(with_suffix(path, ".wav"), self.wav())


def read_clip(path: PathLike, rate: int | None = None, longest: float = LONGEST_SECONDS) -> Clip:
    """Decode a file to mono, at `rate` or else at its own."""
    from earsay.audio.media import sound_blocks

    blocks, rates = zip(*sound_blocks(path, rate, longest), strict=True)
    if not np.isfinite(samples := np.concatenate(blocks)).all():
        raise EarsayError(f"{path} is damaged. Replace it or leave it out.")
    return Clip(samples, rates[0])
