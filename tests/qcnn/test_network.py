import pytest
import torch
from torch.nn import functional

from earsay import OuterProduct
from earsay.qcnn.network import NORMALISATIONS, QuadraticNetwork, Shape


def test_the_normalisations_are_the_papers():
    extended = torch.tensor([2.0, -3.0, 0.0, 1.0])
    matrix = torch.outer(extended, extended)
    rooted = matrix.sign() * matrix.abs().sqrt()
    expected = [rooted, matrix / matrix.norm(), rooted / rooted.norm(), matrix / extended.norm()]
    for name, picture in zip(NORMALISATIONS, expected, strict=True):
        assert torch.allclose(OuterProduct(name)(extended[None, :3])[0, 0], picture, atol=1e-5)


@pytest.mark.parametrize("normalisation", NORMALISATIONS)
def test_the_short_cut_equals_convolutions_on_the_matrix(normalisation):
    network = QuadraticNetwork(Shape(12, 3, 5, 6, 7), normalisation)
    for bias in (network.bias, network.second_bias):
        torch.nn.init.normal_(bias)
    rows = torch.randn(9, 12)
    kernels = network.down[:, None, :, None] * network.across[:, None, None, :]
    picture = functional.pad(OuterProduct(normalisation)(rows), (0, 3, 0, 3))
    first = functional.conv2d(picture, kernels, network.bias, stride=4).relu()
    second = (network.second(first) + network.second_bias[:, None, None]).relu()
    expected = network.output(network.dense(second.flatten(1)).relu())
    assert torch.allclose(network(rows), expected, atol=1e-5)
