"""Clips, and the files that hold them."""

import io
from dataclasses import dataclass
from pathlib import Path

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
    import av

    if not Path(path).is_file():
        raise EarsayError(f"There is no file {path}. Check the path.")
    if Path(path).stat().st_size == 0:
        raise EarsayError(f"{path} is empty. Replace it or leave it out.")
    try:
        # A playlist under a sound's name could otherwise make the decoder fetch addresses.
        with av.open(Path(path).absolute(), options={"protocol_whitelist": "file"}) as container:
            if not container.streams.audio:
                raise EarsayError(f"{path} has no sound track. Replace it or leave it out.")
            stream = container.streams.audio[0]
            rate = rate or stream.codec_context.rate
            resampler, blocks, count = av.AudioResampler("flt", "mono", rate), [], 0
            for frame in container.decode(stream):
                blocks += [block.to_ndarray()[0] for block in resampler.resample(frame)]
                if (count := count + frame.samples) > longest * frame.rate:
                    raise EarsayError(f"{path} is longer than {longest:g} s. Split it.")
            blocks += [block.to_ndarray()[0] for block in resampler.resample(None)]
    except av.FFmpegError as error:
        raise EarsayError(f"{path} is damaged or not sound. Replace it or leave it out.") from error
    if not blocks or not np.isfinite(samples := np.concatenate(blocks)).all():
        raise EarsayError(f"{path} is damaged or holds no sound. Replace it or leave it out.")
    return Clip(samples, rate)
