"""Clips, and the files that hold them."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import soundfile

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, new_file, with_suffix
from earsay.core.questions import Array

SUFFIXES = frozenset({".wav", ".flac", ".mp3", ".m4a", ".ogg", ".oga", ".opus", ".aif", ".aiff"})
LONGEST_SECONDS = 6 * 3600
SYNTHETIC = "Synthetic speech, made by Earsay"


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Array
    """From -1 to 1: (frames,) for mono, (frames, 2) for stereo."""
    rate: int
    synthetic: bool = False
    """If so, its file says so in a comment."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def cut(self, start: float, end: float) -> Clip:
        kept = slice(round(start * self.rate), round(end * self.rate))
        return replace(self, samples=self.samples[kept])

    def at(self, rate: int) -> Clip:
        from scipy.signal import resample_poly

        return replace(self, samples=resample_poly(self.samples, rate, self.rate), rate=rate)

    def faded(self, seconds: float = 0.05) -> Clip:
        """Soften both edges, so that neither clicks."""
        frames = np.arange(len(self.samples))
        ramp = np.minimum(np.minimum(frames, frames[::-1]) / (seconds * self.rate), 1)
        return replace(self, samples=(self.samples.T * np.sin(ramp * np.pi / 2) ** 2).T)

    def wav(self) -> bytes:
        _write_wav(file := io.BytesIO(), [self])
        return file.getvalue()

    def save(self, path: PathLike) -> None:
        save_clips(path, [self])


def _write_wav(target: Path | io.BytesIO, clips: Iterable[Clip]) -> float:
    first = next(rest := iter(clips))
    channels = first.samples.shape[1] if first.samples.ndim > 1 else 1
    with soundfile.SoundFile(target, "w", first.rate, channels, "PCM_16", format="WAV") as file:
        if first.synthetic:
            file.comment = SYNTHETIC
        for clip in chain([first], rest):
            file.write(clip.samples)
        return float(file.frames / first.rate)


def save_clips(path: PathLike, clips: Iterable[Clip]) -> float:
    """Write clips one after another, holding only one at a time. Return the seconds written."""
    with new_file(with_suffix(path, ".wav")) as draft:
        return _write_wav(draft, clips)


def joined(clips: Iterable[Clip]) -> Clip:
    parts = list(clips)
    return replace(parts[0], samples=np.concatenate([part.samples for part in parts]))


def read_clip(path: PathLike, rate: int | None = None, longest: float = LONGEST_SECONDS) -> Clip:
    """Decode a file to mono, at `rate` or else at its own."""
    from earsay.audio.media import sound_blocks

    blocks, rates = zip(*sound_blocks(path, rate, longest), strict=True)
    if not np.isfinite(samples := np.concatenate(blocks)).all():
        raise EarsayError(f"{path} is damaged. Replace it or leave it out.")
    return Clip(samples, rates[0])
