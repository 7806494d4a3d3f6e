"""The network of the sentences, speech and motion tasks: a front end, then blocks over time."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from earsay.core.questions import Array
from earsay.corpus.store import MOUTH
from earsay.nn.layers import Convolution, Gated, Recurrent, Residual

WINDOW = 40
"""Frames that the blocks see at once, in training and in use."""
SOUND_INPUTS = 160
CHEEK = 8
"""Columns left out on each side of a mouth's picture, where the background may show."""


@dataclass(frozen=True)
class Shape:
    front: Literal["narrow", "wide", "deep", "sound"] = "wide"
    block: Literal["convolution", "gated", "lstm"] = "convolution"
    depth: int = 6
    width: int = 192
    kernel: int = 3


_FRONTS = {"narrow": (16, 32, 32, 64), "wide": (16, 32, 64, 96), "deep": (16, 32, 32, 64, 64, 96)}


class _Pictures(nn.Module):
    """Each mouth, with how it changed since the frame before and by the frame after."""

    def __init__(self, channels: tuple[int, ...], width: int) -> None:
        super().__init__()
        layers, halvings = list[nn.Module](), 0
        for place, (before, after) in enumerate(pairwise((3, *channels))):
            halves = after != before or len(channels) - place == 4 - halvings
            halvings += halves
            convolution = nn.Conv2d(before, after, 3, 1 + halves, 1, bias=False)
            layers += convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True)
        self.layers = nn.Sequential(*layers).to(memory_format=torch.channels_last)
        self.out = Convolution(
            channels[-1] * MOUTH[0] * (MOUTH[1] - 2 * CHEEK) // 4**halvings, width
        )

    def forward(self, mouths: Tensor) -> Tensor:
        """mouths: (batch, time, 32, 48), standardised. Changes are small, so they are magnified."""
        changes = functional.pad(3 * mouths.diff(dim=1), (0, 0, 0, 0, 1, 1))
        x = torch.stack([mouths, changes[:, :-1], changes[:, 1:]], dim=-1).flatten(0, 1)
        x = self.layers(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return self.out.forward(x.reshape(*mouths.shape[:2], -1))


def standardised(mouths: Tensor) -> Tensor:
    """Each picture loses its brightness and contrast, which belong to the lighting."""
    pixels = mouths[..., CHEEK:-CHEEK].float()
    pixels = pixels - pixels.mean(dim=(-2, -1), keepdim=True)
    return pixels / (pixels.square().mean(dim=(-2, -1), keepdim=True).sqrt() + 1)


class LipNetwork(nn.Module):
    def __init__(self, shape: Shape, outputs: int, dropout: float = 0) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.front: nn.Module = (
            Convolution(SOUND_INPUTS, width, 3)
            if shape.front == "sound"
            else _Pictures(_FRONTS[shape.front], width)
        )
        convolving = Gated if shape.block == "gated" else Residual
        blocks = [
            Recurrent(width, dropout)
            if shape.block == "lstm"
            else convolving(width, shape.kernel, 2 ** (place % 3), dropout)
            for place in range(shape.depth)
        ]
        self.out = Convolution(width, outputs)
        self.blocks = nn.Sequential(*blocks, nn.LayerNorm(width), nn.ReLU())

    def forward(self, inputs: Tensor) -> Tensor:
        return self.out.forward(self.blocks(self.front(inputs))).float()

    @torch.inference_mode()
    def run(self, frames: Array) -> Array:
        """(frames, outputs) for any number of frames, as a weighted mean of overlapping windows."""
        device, count = self.out.weight.device, len(frames)
        inputs = torch.tensor(frames, device=device)[None]
        if self.shape.front != "sound":
            inputs = standardised(inputs)
        starts = np.arange(-WINDOW // 2, count - WINDOW // 2 + 5, 5)
        places = torch.as_tensor(starts[:, None] + np.arange(WINDOW), device=device)
        states = self.blocks(self.front(inputs)[0, places.clamp(0, count - 1)])
        weights = torch.hann_window(WINDOW + 2, periodic=False, device=device)[1:-1].square()
        shares = (weights * ((places >= 0) & (places < count))).flatten()[:, None]
        places = places.clamp(0, count - 1).flatten()
        total = states.new_zeros(count, states.shape[2]).index_add(
            0, places, states.flatten(0, 1) * shares
        )
        mean = total / shares.new_zeros(count, 1).index_add(0, places, shares)
        return self.out.forward(mean[None])[0].numpy(force=True)
