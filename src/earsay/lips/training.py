"""Train a lip network on windows of scenes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from earsay.core.parallel import Progress, unwatched
from earsay.core.questions import Array
from earsay.lips.network import WINDOW, LipNetwork, Shape, standardised
from earsay.nn.devices import best_device, quick_precision, seeded
from earsay.nn.training import Plan, train

BATCH = 16
MINUTES = 20
LEARNING_RATE = 4e-3
BLENDING = 0.25
"""Windows are blended in pairs (mixup), by shares from a beta distribution of this shape."""
JITTER = [[0.04, 0.015, 0.035], [0.06, 0.04, 0.06]]


def jittered(mouths: Tensor, rng: np.random.Generator) -> Tensor:
    """Shift, turn, scale and mirror each window's pictures a little."""
    count = len(mouths)
    moves = np.eye(2, 3) + rng.normal(0, JITTER, (count, 2, 3))
    moves[:, :, 0] *= rng.choice([-1, 1], (count, 1))
    theta = torch.tensor(moves, dtype=torch.float32, device=mouths.device)
    grid = functional.affine_grid(theta, list(mouths.shape), align_corners=False)
    moved = functional.grid_sample(mouths.float(), grid, padding_mode="border", align_corners=False)
    return standardised(moved)


@dataclass(frozen=True, eq=False)
class Lesson:
    """What one task teaches. Each list has an array for each scene, with a row for each frame."""

    inputs: list[Array]
    targets: list[Array]
    weights: list[Array]
    """How often a window is centred on each frame. Zero where the face is unseen."""
    outputs: int
    error: Callable[[Tensor, Tensor], Tensor]
    """From outputs and targets to each frame's loss."""
    passes: int
    vary: Callable[[Tensor, np.random.Generator], Tensor] = jittered
    stretch: float = 0.15
    dropout: float = 0.1
    weight_decay: float = 0.1

    def part(self, scenes: Array) -> Lesson:
        lists = self.inputs, self.targets, self.weights
        inputs, targets, weights = ([each[scene] for scene in scenes] for each in lists)
        return replace(self, inputs=inputs, targets=targets, weights=weights)


@dataclass(frozen=True)
class Effort:
    shape: Shape = field(default_factory=Shape)
    minutes: float | None = None
    seed: int = 0
    checkpoint: Path | None = None
    progress: Progress = unwatched


def emphasis(seen: Array, speaking: slice) -> Array:
    """Weights for a scene's frames: the quiet around its words needs less practice."""
    weights = np.full(len(seen), 0.15)
    weights[speaking] = 1
    return np.asarray(weights * seen)


def teach(
    lesson: Lesson, effort: Effort, judge: Callable[[LipNetwork], float] | None = None
) -> LipNetwork:
    device = best_device()

    def whole(parts: Sequence[Array]) -> Tensor:
        return torch.as_tensor(np.concatenate(parts), device=device)

    inputs, targets, counted = (
        whole(lesson.inputs),
        whole(lesson.targets),
        whole(lesson.weights) > 0,
    )
    ends = np.cumsum([0, *map(len, lesson.weights)])
    odds = np.concatenate(lesson.weights).cumsum()
    steps = lesson.passes * max(int(odds[-1]) // (BATCH * WINDOW), 2)
    plan = Plan(
        steps, LEARNING_RATE, lesson.weight_decay, effort.minutes or MINUTES, longest_gradient=1
    )

    def loss_at(step: int) -> Tensor:
        rng = np.random.default_rng([effort.seed, step])
        centres = np.searchsorted(odds, rng.uniform(0, odds[-1], (BATCH, 1)))
        scenes = np.searchsorted(ends, centres, "right")
        paces = np.exp(lesson.stretch * rng.uniform(-1, 1, (BATCH, 1)))
        wanted = np.round(centres + paces * (np.arange(WINDOW) - WINDOW / 2)).astype(int)
        # Past its scene's edge a window repeats the last frame, as it does past a video's.
        kept = wanted.clip(ends[scenes - 1], ends[scenes] - 1)
        places = torch.as_tensor(kept, device=device)
        batch = lesson.vary(inputs[places], rng)
        share = float(rng.beta(BLENDING, BLENDING))
        with quick_precision(device):
            outputs = network(share * batch + (1 - share) * batch.roll(1, 0))
        mask = counted[places] & torch.as_tensor(kept == wanted, device=device)
        own, other = (
            lesson.error(outputs.roll(-shift, 0), targets[places])[mask].mean() for shift in (0, 1)
        )
        return share * own + (1 - share) * other

    with seeded(effort.seed):
        network = LipNetwork(effort.shape, lesson.outputs, lesson.dropout).to(device)
        judged = (lambda: judge(network)) if judge else None
        train(network, loss_at, plan, effort.checkpoint, effort.progress, judged)
    return network.cpu()
