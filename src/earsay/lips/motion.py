"""From speech to moving lips."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

import numpy as np
import torch
from torch import Tensor

from earsay.audio.clip import Clip
from earsay.audio.world import RATE
from earsay.core.questions import Array
from earsay.lips.footage import POINTS, opening_and_width
from earsay.lips.labels import Labels
from earsay.lips.model import LipModel, in_chunks
from earsay.lips.network import Shape
from earsay.lips.scenes import SAMPLES, Scene
from earsay.lips.training import Effort, Lesson, emphasis, teach

SHAPE = Shape(front="sound")
PASSES, NAMING = 70, 0.1
OUTPUTS = 2 * len(POINTS)
BANDS, SPECTRA = 40, 4
"""Mel bands in a spectrum, and spectra for each frame of the picture."""
FLOOR = -1.5


@cache
def _filters() -> Array:
    mels = np.log1p(np.fft.rfftfreq(400, 1 / RATE) / 700)
    centres, width = np.linspace(mels[3], mels[-15], BANDS, retstep=True)
    return np.asarray(np.maximum(1 - np.abs(mels[:, None] - centres) / width, 0))


def spectra(sound: Array) -> Array:
    """From (frames, 640) samples to (frames, 160) log powers, which lie about zero for speech."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(sound.ravel(), 200), 400)
    power = np.abs(np.fft.rfft(windows[: -1 : SAMPLES // SPECTRA] * np.hanning(400))) ** 2
    logs = np.log(power @ _filters() + 1e-12) / 6 + 0.5
    return np.asarray(np.maximum(logs, FLOOR).reshape(len(sound), -1), np.float32)


def _as_if_by_others(frames: Tensor, rng: np.random.Generator) -> Tensor:
    """Vary the level, the colour, the vocal tract and the background, in half of the windows."""
    count = len(frames)

    def tensor(array: Array) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=frames.device)

    bands = np.arange(BANDS)
    sources = (bands * np.exp(rng.normal(0, 0.05, (count, 1, 1)))).clip(0, BANDS - 1)
    x = frames.reshape(count, -1, BANDS) @ tensor(
        np.maximum(1 - np.abs(bands[:, None] - sources), 0)
    )
    x = x + tensor(
        rng.normal(0, [0.3, 0.1, 0.1], (count, 1, 3)) @ np.cos(np.outer(range(3), bands / 13))
    )
    # Synthetic speech has no background at all, so some windows lose theirs.
    background = x.mean(dim=2, keepdim=True).quantile(0.1, dim=1, keepdim=True)
    gated = tensor(rng.random((count, 1, 1)) < 0.2) * (x.mean(2, keepdim=True) < background + 0.1)
    varied = (x - 2 * gated).clamp(min=FLOOR).reshape(frames.shape)
    return torch.lerp(frames, varied, tensor(rng.random((count, 1, 1)) < 0.5))


class LipMover(LipModel):
    KIND = "lips motion"

    def _lips(self, sound: Array) -> Array:
        moves = self.network.run(spectra(sound))[:, :OUTPUTS].reshape(len(sound), -1, 2)
        return np.asarray(self.arrays["centre"] + self.arrays["scale"] * moves)

    def motion(self, blocks: Iterable[Array]) -> Iterator[Array]:
        """Yield each frame's landmarks, for 16 kHz sound of any length that comes in blocks."""

        def frames() -> Iterator[Array]:
            held = np.empty(0, np.float32)
            for block in blocks:
                held = np.r_[held, block]
                whole, held = np.split(held, [len(held) // SAMPLES * SAMPLES])
                yield from whole.reshape(-1, SAMPLES)
            if len(held):
                yield np.pad(held, (0, SAMPLES - len(held)))

        for chunk in in_chunks(frames(), self._lips):
            yield from chunk

    def move(self, clip: Clip) -> Array:
        """(frames, 53, 2) at 25 a second: outer lips (20), inner lips (20) and jaw, as x and y."""
        return np.stack(list(self.motion([clip.at(RATE).samples])))


def _error(labels: Labels, outputs: Tensor, targets: Tensor) -> Tensor:
    gaps = torch.unflatten(outputs[..., :OUTPUTS] - targets[..., :OUTPUTS], -1, (-1, 2))
    # A steady offset comes mostly from the head's pose, which can't be heard.
    gaps = gaps - 0.7 * gaps.mean(dim=1, keepdim=True)
    # The opening and the width are what an eye follows.
    telling = gaps[..., 35, 1] - gaps[..., 25, 1], 2 * (gaps[..., 10, 0] - gaps[..., 0, 0])
    squares = 0.3 * gaps.square().mean(dim=(2, 3)) + torch.stack(telling).square().mean(dim=0)
    naming = labels.error(outputs[..., OUTPUTS:], targets[..., OUTPUTS:])
    return (squares + 0.01).sqrt() + NAMING * naming


def _steadied(scene: Scene) -> Array:
    """A turn or nod of the head shifts the whole mouth, and can't be heard."""
    lips = scene.footage.lips
    return np.asarray(lips - lips[scene.footage.seen, 5].mean(axis=0))


def _moments(scenes: Sequence[Scene]) -> dict[str, Array]:
    lips = np.concatenate([_steadied(scene)[scene.footage.seen] for scene in scenes])
    return {"centre": lips.mean(axis=0), "scale": np.sqrt(lips.var(axis=0).mean()) + 1e-6}


def lesson(scenes: Sequence[Scene]) -> Lesson:
    (centre, scale), labels = _moments(scenes).values(), Labels.of(scenes)
    moves = (((_steadied(scene) - centre) / scale).reshape(len(scene), -1) for scene in scenes)
    return Lesson(
        [spectra(scene.sound()) for scene in scenes],
        [np.hstack([own, labels.targets(s)]) for own, s in zip(moves, scenes, strict=True)],
        [emphasis(scene.footage.seen, scene.speaking) for scene in scenes],
        OUTPUTS + labels.outputs,
        partial(_error, labels),
        PASSES,
        _as_if_by_others,
        stretch=0,  # Dropped frames would cut the sound.
        dropout=0.2,
        weight_decay=0.4,
    )


def fit(
    lesson: Lesson, taught: Sequence[Scene], held_out: Sequence[Scene], effort: Effort
) -> LipMover:
    mover = LipMover(teach(lesson, effort), _moments(taught), {})
    tracks = [
        opening_and_width(np.array([mover.move(s.clip()), s.footage.lips]))[:, s.speaking][
            :, s.footage.seen[s.speaking]
        ]
        for s in held_out
    ]
    made, real = np.concatenate(tracks, axis=1).swapaxes(1, 2)
    scores = {
        name: {"this model": round(float(np.corrcoef(own, true)[0, 1]), 2), "still lips": 0}
        for name, own, true in zip(("opening", "width"), made, real, strict=True)
    }
    return LipMover(mover.network, mover.arrays, {"held-out correlation": scores})
