"""A corpus as scenes: each is one utterance, with some of the quiet around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from earsay.audio.clip import Clip
from earsay.audio.world import RATE
from earsay.core.questions import Array
from earsay.corpus.runs import utterances
from earsay.corpus.store import SECOND, Mark, Recording
from earsay.lips.footage import FPS, FRAME, Footage, stored

MARGIN = SECOND
SAMPLES = RATE // FPS
"""Of sound, in each frame."""


@dataclass(frozen=True, eq=False)
class Scene:
    recording: Recording
    first: int
    """The number of its first frame in the recording."""
    footage: Footage
    words: list[Mark]
    phones: list[Mark]

    def __len__(self) -> int:
        return len(self.footage.mouths)

    def span(self, start: int, end: int) -> slice:
        """The frames between two times of the recording; at least one."""
        first = min(max(round(start / FRAME) - self.first, 0), len(self) - 1)
        return slice(first, max(round(end / FRAME) - self.first, first + 1))

    @property
    def speaking(self) -> slice:
        return self.span(self.words[0].start, self.words[-1].end)

    def sound(self) -> Array:
        """(frames, 640) samples at 16 kHz."""
        clip = self.recording.clip(self.first * FRAME, (self.first + len(self)) * FRAME).at(RATE)
        size = len(self) * SAMPLES
        return np.pad(clip.samples, (0, size))[:size].reshape(-1, SAMPLES)

    def clip(self) -> Clip:
        return Clip(self.sound().ravel(), RATE)


def scenes_of(recording: Recording) -> Iterator[Scene]:
    """Scenes never overlap. Those in which the speaker is mostly unseen are left out."""
    times, phones = recording.frames()[0], recording.marks("phone")
    if not len(times) or not (said := list(utterances(recording.marks("word")))):
        return
    borders = [0, *((a[-1].end + b[0].start) // 2 for a, b in pairwise(said)), times[-1] + FRAME]
    for words, (earliest, latest) in zip(said, pairwise(borders), strict=True):
        start, end = max(earliest, words[0].start - MARGIN), min(latest, words[-1].end + MARGIN)
        first = round(start / FRAME)
        if (count := round(end / FRAME) - first) > 1:
            own = [phone for phone in phones if start <= phone.start < end]
            scene = Scene(recording, first, stored(recording, first, count), words, own)
            if scene.footage.seen[scene.speaking].mean() > 0.8:
                yield scene


def split(scenes: Sequence[Scene], seed: int) -> tuple[list[Scene], list[Scene]]:
    """Hold out a twentieth. Copies of one source's utterance stay on one side."""
    keys = [(scene.recording.about.sha256, scene.first) for scene in scenes]
    distinct = sorted(set(keys))
    order = np.random.default_rng(seed).permutation(len(distinct))
    held = {distinct[index] for index in order[: min(len(distinct) // 20 + 1, 200)]}
    taught = [scene for scene, key in zip(scenes, keys, strict=True) if key not in held]
    return taught, [scene for scene, key in zip(scenes, keys, strict=True) if key in held]
