"""A network's weights as the arrays of a model file."""

from collections.abc import Mapping

import torch

from earsay.core.questions import Array


def weights_of(module: torch.nn.Module) -> dict[str, Array]:
    return {name: tensor.numpy(force=True).copy() for name, tensor in module.state_dict().items()}


def set_weights[M: torch.nn.Module](module: M, arrays: Mapping[str, Array]) -> M:
    """Arrays that aren't the module's are passed over."""
    module.load_state_dict({name: torch.tensor(arrays[name]) for name in module.state_dict()})
    return module
