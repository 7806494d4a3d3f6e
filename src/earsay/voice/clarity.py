"""An auxiliary classifier, as in an ACGAN, that asks a voice to make each phone recognisable."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from earsay.audio import codes
from earsay.nn.layers import Convolution, padded
from earsay.voice.fast import Utterance
from earsay.voice.symbols import PAUSE, PHONES

HEARD = [*range(24), codes.VOICED]
NOISE = 0.5
"""It hears through noise, so that a voice can't satisfy it by changes too small to hear."""


class PhoneClassifier(nn.Module):
    """It learns from real frames alone, and is not kept with the voice."""

    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            Convolution(len(HEARD), width, 5),
            nn.ReLU(),
            nn.Dropout(0.2),
            Convolution(width, len(PHONES) + 1, 3, 2),
        )

    def _error(self, frames: Tensor, phones: Tensor) -> Tensor:
        heard = frames[None, :, HEARD]
        logits = self.layers(padded(heard + NOISE * torch.randn_like(heard), 128))
        return functional.cross_entropy(logits[0, : len(phones)], phones)

    def forward(self, batch: Sequence[Utterance], predicted: Tensor, weight: float) -> Tensor:
        """Its own loss, plus the voice's loss by `weight`."""
        symbols, _, durations, real = map(torch.cat, zip(*batch, strict=True))
        phones = symbols[:, [*range(len(PHONES)), PAUSE]].argmax(1).repeat_interleave(durations)
        self.requires_grad_(False)
        unclear = self._error(predicted, phones)
        self.requires_grad_(True)
        return 0.3 * self._error(real, phones) + weight * unclear
