"""Layers over time. Sequences are (batch, time, channels), which processors convolve fastest."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


class Convolution(nn.Conv2d):
    """It keeps the length. With a kernel of 1, it is a dense layer at each moment."""

    def __init__(
        self, inputs: int, outputs: int, kernel: int = 1, dilation: int = 1, *, causal: bool = False
    ) -> None:
        padding = dilation * (kernel - 1) // (1 if causal else 2)
        super().__init__(inputs, outputs, (1, kernel), padding=(0, padding), dilation=(1, dilation))
        self.weight.data = self.weight.data.contiguous(memory_format=torch.channels_last)

    def forward(self, x: Tensor) -> Tensor:
        y = super().forward(x[:, None].permute(0, 3, 1, 2))
        return y.permute(0, 2, 3, 1).squeeze(1)[:, : x.shape[1]]


class Residual(nn.Module):
    def __init__(self, width: int, kernel: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            nn.LayerNorm(width),
            nn.ReLU(),
            nn.Dropout(dropout),
            Convolution(width, width, kernel, dilation),
        )

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x)  # type: ignore[no-any-return]


class Gated(nn.Module):
    """Deep Voice 3's block: dropout, convolution, a gated linear unit and a scaled residual."""

    def __init__(
        self, width: int, kernel: int, dilation: int, dropout: float, *, causal: bool = False
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.convolution = Convolution(width, 2 * width, kernel, dilation, causal=causal)
        nn.init.normal_(self.convolution.weight, std=math.sqrt(4 * (1 - dropout) / kernel / width))

    def forward(self, x: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        values, gates = self.convolution.forward(self.dropout(x)).chunk(2, dim=-1)
        return (x + (values + bias) * gates.sigmoid()) * math.sqrt(0.5)


class Recurrent(nn.Module):
    """A bidirectional LSTM on a residual path."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.before = nn.Sequential(nn.LayerNorm(width), nn.Dropout(dropout))
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.lstm.forward(self.before(x))[0]  # type: ignore[no-any-return]


def padded(x: Tensor, multiple: int) -> Tensor:
    """Lengthen (batch, time, channels) with zeros. Each new length costs a compiled kernel."""
    return functional.pad(x, (0, 0, 0, -x.shape[1] % multiple))
