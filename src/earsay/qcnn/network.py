"""The outer product of a row with itself, two convolution blocks and a dense layer."""

from dataclasses import dataclass
from itertools import product
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

type Normalisation = Literal["N1", "N2", "N1+N2", "N3"]
NORMALISATIONS = ("N1", "N2", "N1+N2", "N3")
EPSILON = 1e-6


class OuterProduct(nn.Module):
    """From (rows, d) to pictures (rows, 1, d + 1, d + 1) of every product of x̂ = (x, 1).

    N1 takes each product's signed square root, N2 divides by the Frobenius norm, and N3 by ‖x̂‖.
    """

    def __init__(self, normalisation: Normalisation = "N3") -> None:
        super().__init__()
        if normalisation not in NORMALISATIONS:
            raise ValueError(f"normalisation is one of {NORMALISATIONS}, not {normalisation!r}.")
        self.normalisation = normalisation

    def factor(self, rows: Tensor) -> Tensor:
        """The vectors whose outer products are the normalised matrices."""
        vector = functional.pad(rows, (0, 1), value=1.0)
        if "N1" in self.normalisation:
            vector = vector.sign() * vector.abs().clamp(min=1e-24).sqrt()
        if self.normalisation == "N1":
            return vector
        length = torch.linalg.vector_norm(vector, dim=1, keepdim=True)
        norm = length if self.normalisation == "N3" else length * length
        return torch.rsqrt(norm + EPSILON) * vector

    def forward(self, rows: Tensor) -> Tensor:
        vector = self.factor(rows)
        return vector[:, None, :, None] * vector[:, None, None, :]


@dataclass(frozen=True)
class Shape:
    features: int
    classes: int
    channels: int
    second_channels: int
    units: int

    @property
    def kernel(self) -> int:
        """The first kernel's side and stride. Three span the features, and a fourth the 1."""
        return -(-self.features // 3)


class QuadraticNetwork(nn.Module):
    """Convolutions take the matrix to maps of 4 × 4 and then 2 × 2, each with a ReLU.

    The first one's kernels are separable. On an outer product, such a kernel gives the product of
    two dot products with stretches of the vector. So the matrix is never formed, and the cost grows
    with the number of features, not with its square.
    """

    places: Tensor

    def __init__(self, shape: Shape, normalisation: Normalisation = "N3") -> None:
        super().__init__()
        self.shape, self.outer = shape, OuterProduct(normalisation)
        halves = torch.randn(2, shape.channels, shape.kernel) / shape.kernel**0.5
        # The 1 falls under each kernel's first weight. Larger, it lets linear terms lead at first.
        halves[..., 0] += halves[..., 0].sign()
        self.down, self.across = nn.Parameter(halves[0].clone()), nn.Parameter(halves[1].clone())
        self.bias = nn.Parameter(torch.zeros(shape.channels))
        self.second = nn.Conv2d(shape.channels, shape.second_channels, 2, stride=2, bias=False)
        self.second_bias = nn.Parameter(torch.zeros(shape.second_channels))
        self.dense = nn.Linear(4 * shape.second_channels, shape.units)
        self.output = nn.Linear(shape.units, shape.classes)
        # The first map's rows and columns, in the order in which the second kernel reads them.
        places = [(2 * y + dy, 2 * x + dx) for dy, dx, y, x in product((0, 1), repeat=4)]
        self.register_buffer("places", torch.tensor(places).T.contiguous(), persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        count, kernel = len(rows), self.shape.kernel
        vector = self.outer.factor(functional.pad(rows, (0, 3 * kernel - self.shape.features)))
        # Rows go last, so that each convolution is one product of matrices.
        stretches = functional.pad(vector, (0, kernel - 1)).view(count, 4, kernel).permute(2, 1, 0)
        stretches = stretches.contiguous()
        down = self.down @ stretches.index_select(1, self.places[0]).view(kernel, -1)
        across = self.across @ stretches.index_select(1, self.places[1]).view(kernel, -1)
        maps = (down * across).add_(self.bias[:, None]).relu_().view(-1, 4 * count)
        maps = (self.second.weight.flatten(1) @ maps).add_(self.second_bias[:, None]).relu_()
        logits: Tensor = self.output(self.dense(maps.view(-1, count).T).relu_())
        return logits
