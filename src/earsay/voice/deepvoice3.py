"""Deep Voice 3 (Ping and others, 2018), with a converter to WORLD frames.

Unlike in the paper, training also guides the attention toward the corpus's alignment. That is what
lets it learn from minutes on a processor.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from earsay.audio import codes
from earsay.nn.layers import Convolution, Gated, padded
from earsay.voice.fast import Utterance, frame_error
from earsay.voice.symbols import INPUTS

REDUCTION = 4
"""Frames for each step of the decoder."""
WINDOW = 2
"""At synthesis, attention sees this many symbols, from the one that it last attended to."""
PATIENCE = 8
"""Steps on one symbol, after which the window is moved on."""
SPEAKER = 16
MELS = codes.CEPSTRUM.stop
FED_BACK, BLUR = 8, 0.5
"""The decoder hears only the first cepstra of the frame before, and in training through noise.
Otherwise it learns to copy real frames, which it won't have when it speaks, instead of reading."""
_HALF = math.sqrt(0.5)


def _positions(places: Tensor, rate: Tensor, width: int) -> Tensor:
    """places: (time,). rate: (batch, 1, 1)."""
    channels = torch.arange(width, device=places.device)
    angles = rate.float() * places[:, None] / 10_000 ** (channels // 2 * 2 / width)
    return (angles + channels % 2 * math.pi / 2).sin()


class _Blocks(nn.Module):
    """Gated blocks, each with the speaker as a bias."""

    def __init__(self, width: int, dilations: Sequence[int], dropout: float, causal: bool) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Gated(width, 3, d, dropout, causal=causal) for d in dilations)
        self.biases = nn.Linear(SPEAKER, width * len(dilations))

    def forward(self, x: Tensor, speaker: Tensor, present: Tensor | None = None) -> Tensor:
        biases = functional.softsign(self.biases(speaker)).chunk(len(self.blocks), dim=-1)
        for block, bias in zip(self.blocks, biases, strict=True):
            x = block(x if present is None else x * present, bias)
        return x


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.out = (Convolution(width, width) for _ in range(3))
        # Equal projections make the first attention follow the position encodings' diagonal.
        self.key.load_state_dict(self.query.state_dict())

    def forward(
        self, x: Tensor, positions: Tensor, keys: Tensor, values: Tensor, allowed: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the new states, and the log weights (batch, steps, symbols)."""
        scores = self.query(x + positions) @ self.key(keys).mT / math.sqrt(x.shape[-1]) * 4
        logs = scores.float().masked_fill(~allowed, -1e4).log_softmax(dim=-1)
        return (x + self.out(logs.exp() @ values)) * _HALF, logs


class DeepVoice3(nn.Module):
    ratio: Tensor
    """The decoder's steps for each symbol, on average."""

    def __init__(self, speakers: int, width: int = 128, dropout: float = 0.1) -> None:
        super().__init__()
        self.register_buffer("ratio", torch.tensor(2.0))
        self.voices = nn.Linear(speakers, SPEAKER)
        self.rates = nn.Linear(SPEAKER, 2)
        self.embedding = Convolution(INPUTS, width)
        self.encoder = _Blocks(width, (1, 1, 2, 1), dropout, causal=False)
        self.keys = Convolution(width, width)
        self.prenet = nn.Sequential(
            *(Convolution(FED_BACK, width), nn.ReLU()),
            *(nn.Dropout(0.3), Convolution(width, width), nn.ReLU()),
        )
        self.decoder = nn.ModuleList(
            _Blocks(width, dilations, dropout, causal=True) for dilations in ((1, 2), (1, 2), (1,))
        )
        self.attention = nn.ModuleList(_Attention(width) for _ in range(2))
        self.mels_and_done = Convolution(width, REDUCTION * MELS + 1)
        self.upsample = Convolution(width, REDUCTION * width, 3)
        self.converter = _Blocks(width, (1, 3, 1), dropout / 2, causal=False)
        self.frames = Convolution(width, codes.WIDTH)

    def _encoded(self, symbols: Tensor, voice: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        embedded = self.embedding(symbols)
        keys = self.keys(self.encoder(embedded, voice, present))
        places = torch.arange(keys.shape[1], device=keys.device)
        rate = self.ratio * self._rates(voice)[..., :1]
        return keys + _positions(places, rate, keys.shape[2]), (keys + embedded) * _HALF

    def _rates(self, voice: Tensor) -> Tensor:
        """Each speaker's factors on the keys' and the queries' position rates, starting near 1."""
        return 2 * (0.02 * self.rates.forward(voice).float()).sigmoid()

    def _decoded(
        self, mels: Tensor, first: int, voice: Tensor, text: Sequence[Tensor], allowed: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        """mels: the frame before each step, from step number `first`. text: keys and values."""
        x, attended = self.decoder[0](self.prenet(mels[..., :FED_BACK]), voice), []
        places = torch.arange(first, first + x.shape[1], device=x.device)
        positions = _positions(places, self._rates(voice)[..., 1:], x.shape[2])
        for attention, blocks in zip(self.attention, self.decoder[1:], strict=True):
            x, logs = attention(x, positions, *text, allowed)
            x = blocks(x, voice)
            attended.append(logs)
        return x, attended

    def _converted(self, states: Tensor, voice: Tensor) -> Tensor:
        x = self.upsample(states).reshape(len(states), -1, states.shape[2])
        return self.frames.forward(self.converter(x, voice)).float()

    def forward(self, batch: Sequence[Utterance]) -> tuple[Tensor, Tensor]:
        """Return the loss, and the frames predicted with the real ones before them."""

        def stacked(parts: list[Tensor], multiple: int) -> Tensor:
            return padded(pad_sequence(parts, batch_first=True), multiple)

        symbols = stacked([u.symbols for u in batch], 8)
        real = stacked([u.codes for u in batch], 16 * REDUCTION)
        owners = stacked(
            [torch.repeat_interleave(u.durations)[:, None] + 1 for u in batch], 16 * REDUCTION
        )
        voice = self.voices(torch.stack([u.speaker for u in batch]))[:, None]
        present, sounding = symbols.any(dim=2, keepdim=True), owners[..., 0] > 0
        before = functional.pad(real[:, REDUCTION - 1 : -1 : REDUCTION, :MELS], (0, 0, 1, 0))
        before = before + self.training * BLUR * torch.randn_like(before)
        text = self._encoded(symbols, voice, present)
        states, attended = self._decoded(before, 0, voice, text, present.mT)

        outputs, frames = self.mels_and_done(states).float(), self._converted(states, voice)
        mels = outputs[..., :-1].reshape(len(batch), -1, MELS)
        loss = (frame_error(frames, real) + frame_error(mels, real[..., :MELS]))[sounding].mean()
        done = ~functional.pad(sounding[:, REDUCTION::REDUCTION], (0, 1))
        loss += functional.binary_cross_entropy_with_logits(outputs[..., -1], done.float())
        wanted = (owners - 1).clamp(min=0).reshape(len(batch), -1, REDUCTION)
        for logs in attended:
            loss -= 0.3 * logs.gather(2, wanted).flatten(1)[sounding].mean()
        return loss, frames[sounding]

    def speak(self, symbols: Tensor, speaker: Tensor) -> Tensor:
        count, voice = len(symbols), self.voices(speaker)[None, None]
        text = self._encoded(symbols[None], voice, symbols.new_ones(1, count, 1))
        mels, places, states = [symbols.new_zeros(MELS)], [0], []
        reach = 16  # The decoder's convolutions see no further back.
        while places[-1] < count:
            first = max(len(mels) - reach, 0)
            ahead = torch.arange(count) - torch.tensor(places[first:])[:, None]
            allowed = ((ahead >= 0) & (ahead < WINDOW)).to(symbols.device)
            x, attended = self._decoded(
                torch.stack(mels[first:])[None], first, voice, text, allowed
            )
            outputs = self.mels_and_done(x[:, -1:])[0, 0]
            states.append(x[0, -1])
            mels.append(outputs[-1 - MELS : -1])
            place = int(attended[-1][0, -1].argmax())
            # The done flag counts only at the last symbol, so that no word is dropped.
            done = place == count - 1 and outputs[-1] > 0
            places.append(place + bool(done or places[-PATIENCE:] == [place] * PATIENCE))
        return self._converted(torch.stack(states)[None], voice)[0]
