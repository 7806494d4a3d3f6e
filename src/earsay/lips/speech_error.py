"""How far predicted speech lies from the real, in the ways that make it hard to understand."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from earsay.audio import codes
from earsay.core.questions import Array
from earsay.lips.footage import FPS
from earsay.lips.labels import Labels

CODES = 1000 // FPS // codes.STEP_MS
"""For each frame of the picture."""
OUTPUTS = CODES * codes.WIDTH
POWER = 0.15
"""Loud parts of the spectrum carry the words, and a log scale slights them. So this power of the
envelope is compared as well."""
NAMING = 0.2
"""The weight of naming each frame's word and phone, which makes the speech more distinct."""
SYLLABLES = 400 // codes.STEP_MS
"""Over stretches this long, each band should rise and fall with the real one."""
_BINS = np.round(np.geomspace(40, 500, 32) - 32).astype(int)


def _unit(x: Tensor, axis: int) -> Tensor:
    return functional.normalize(x - x.mean(axis, keepdim=True), dim=axis, eps=0.1)


def _out_of_step(made: Tensor, real: Tensor) -> Tensor:
    """From log envelopes (batch, time, bands): less correlation over time, and across bands."""
    size = min(SYLLABLES, made.shape[1])
    a, b = (_unit((x / 2).clamp(max=10).exp().unfold(1, size, 8), 3) for x in (made, real))
    return (1 - (a * b).sum(3)).mean() + (1 - (_unit(a, 2) * _unit(b, 2)).sum(2)).mean()


class SpeechError:
    def __init__(self, labels: Labels, centre: Array, scale: Array) -> None:
        self.labels, self.centre, self.scale = labels, centre, scale
        self._bands = torch.tensor(scale[codes.CEPSTRUM, None] * codes.cosines()[:, _BINS]).float()

    def __call__(self, outputs: Tensor, targets: Tensor) -> Tensor:
        both = outputs[..., :OUTPUTS], targets[..., :OUTPUTS]
        predicted, real = (torch.unflatten(part, -1, (CODES, codes.WIDTH)) for part in both)
        bands = self._bands.to(outputs.device)
        made, heard = (part[..., codes.CEPSTRUM] @ bands for part in (predicted, real))
        loudness = ((POWER * made).clamp(max=5).exp() - (POWER * heard).exp()).abs() / POWER
        return (
            (predicted - real).abs().mean(dim=(2, 3))
            + loudness.mean(dim=(2, 3))
            + _out_of_step(made.flatten(1, 2), heard.flatten(1, 2))
            + NAMING * self.labels.error(outputs[..., OUTPUTS:], targets[..., OUTPUTS:])
        )
