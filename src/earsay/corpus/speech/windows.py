"""Find the speech in a recording, and pack it into the half-minutes that Whisper hears at once."""

from dataclasses import dataclass

import numpy as np

from earsay.audio.clip import Clip
from earsay.core.questions import Array
from earsay.corpus.store import SECOND

RATE = 16_000
LONGEST = 29
LANES = 2
"""Parts of a recording that are heard side by side, which is quicker than sharing each step."""


@dataclass(frozen=True, eq=False)
class Window:
    recording: Array
    spans: list[tuple[int, int]]
    """Samples of the recording. The silences between them are left out."""

    @property
    def samples(self) -> Array:
        return np.concatenate([self.recording[start:end] for start, end in self.spans])

    @property
    def seconds(self) -> float:
        return sum(end - start for start, end in self.spans) / RATE

    def halves(self) -> list[Window]:
        middle = len(self.spans) // 2
        return [Window(self.recording, part) for part in (self.spans[:middle], self.spans[middle:])]

    def placed(self, times: Array) -> Array:
        """Turn one word's times, in seconds of the window, into microseconds of the recording."""
        starts, ends = np.array(self.spans).T / RATE
        offsets = np.cumsum(ends - starts) - (ends - starts)
        at = np.searchsorted(offsets, (times[0] + times[-1]) / 2, "right") - 1
        placed = np.clip(times - offsets[at] + starts[at], starts[at], ends[at])
        return np.asarray(np.round(SECOND * placed), int)


def whole(clip: Clip) -> Window:
    return Window(clip.samples, [(0, len(clip.samples))])


def speech_windows(clip: Clip) -> list[Window]:
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(
        min_silence_duration_ms=300, speech_pad_ms=200, max_speech_duration_s=LONGEST - 1
    )
    windows: list[Window] = []
    # In blocks, because the detector copies its input several times.
    start, block = 0, 600 * RATE
    while start < len(clip.samples):
        heard = clip.samples[start : start + block]
        gain = np.float32(0.5 / max(np.abs(heard).max(), 0.01))
        spans = [(s["start"], s["end"]) for s in get_speech_timestamps(gain * heard, options)]
        cut_short = len(heard) == block and spans and spans[-1][1] > block - RATE
        taken = spans.pop()[0] if cut_short else block
        for first, last in spans:
            if not windows or windows[-1].seconds + (last - first) / RATE > LONGEST:
                windows.append(Window(clip.samples, []))
            windows[-1].spans.append((start + first, start + last))
        start += taken
    return windows
