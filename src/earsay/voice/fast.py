"""The default voice: durations from phones, then frames from both. It has no attention."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from earsay.audio import codes
from earsay.nn.layers import Convolution, Residual, padded
from earsay.voice.symbols import INPUTS

USUAL_FRAMES = 8


class Utterance(NamedTuple):
    """An example, as tensors."""

    symbols: Tensor
    speaker: Tensor
    """(speakers,): each one's share."""
    durations: Tensor
    codes: Tensor
    """Standardised for the speaker."""


def frame_error(predicted: Tensor, real: Tensor) -> Tensor:
    """For each frame. The envelope's coarse shape carries the words, so it counts most."""
    weights = torch.ones(real.shape[-1], device=real.device)
    weights[codes.CEPSTRUM] = 4 / (1 + torch.arange(codes.CEPSTRUM.stop)) ** 0.5
    return ((predicted - real).abs() * weights).mean(dim=-1)


class FastVoice(nn.Module):
    def __init__(self, speakers: int, width: int = 192, dropout: float = 0.2) -> None:
        super().__init__()
        self.embedding = Convolution(INPUTS, width)
        self.voices = Convolution(speakers, width)
        self.encoder = nn.Sequential(*(Residual(width, 3, d, dropout) for d in (1, 1, 1)))
        self.timing = nn.Sequential(Residual(width, 3, 1, dropout), Convolution(width, 1))
        self.places = Convolution(4, width)
        self.decoder = nn.Sequential(
            *(Residual(width, 3, d, dropout / 2) for d in (1, 2, 4, 1)),
            nn.LayerNorm(width),
            Convolution(width, codes.WIDTH),
        )

    def _encoded(self, symbols: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:
        """Return each symbol's state and its log duration."""
        x = self.embedding(padded(symbols[None], 32)) + self.voices(padded(speakers[None], 32))
        x = self.encoder(x)
        return x[0, : len(symbols)], self.timing(x)[0, : len(symbols), 0].float()

    def _decoded(self, states: Tensor, durations: Tensor) -> Tensor:
        owners = torch.repeat_interleave(durations)
        lengths = durations[owners]
        since = torch.arange(len(owners), device=owners.device) + 0.5
        since -= (durations.cumsum(0) - durations)[owners]
        edges = (-since / 3).exp(), ((since - lengths) / 3).exp()
        places = torch.stack([2 * since / lengths - 1, (lengths / USUAL_FRAMES).log(), *edges], 1)
        x = padded(states.index_select(0, owners)[None], 128) + self.places(
            padded(places[None], 128)
        )
        frames: Tensor = self.decoder(x)[0, : len(owners)].float()
        return frames

    def forward(self, batch: Sequence[Utterance]) -> tuple[Tensor, Tensor]:
        """Return the loss, and the predicted frames. Utterances run end to end, with no padding."""
        symbols, _, durations, real = map(torch.cat, zip(*batch, strict=True))
        speakers = torch.cat([u.speaker.expand(len(u.symbols), -1) for u in batch])
        states, timing = self._encoded(symbols, speakers)
        predicted = self._decoded(states, durations)
        mistimed = (timing - (durations.clamp(min=1) / USUAL_FRAMES).log()).square().mean()
        return frame_error(predicted, real).mean() + 0.3 * mistimed, predicted

    def speak(self, symbols: Tensor, speaker: Tensor) -> Tensor:
        states, timing = self._encoded(symbols, speaker.expand(len(symbols), -1))
        # The mean of a duration lies a little over the exponential of its mean logarithm.
        durations = (1.1 * USUAL_FRAMES * timing.exp()).round().clamp(3, 60).long()
        return self._decoded(states, durations)
