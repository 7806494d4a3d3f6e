"""The one training loop, with checkpoints, a time limit and progress."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from earsay.core.errors import EarsayError
from earsay.core.modelfile import ModelFile, under
from earsay.core.parallel import Progress, unwatched

CHECKPOINT_SECONDS = 60
WARM_UP = 0.1


@dataclass(frozen=True)
class Plan:
    steps: int
    learning_rate: float
    weight_decay: float = 0.0
    minutes: float | None = None
    """If the steps won't fit in this time, the schedule is shortened to end with it."""


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@contextmanager
def one_thread() -> Iterator[None]:
    """On a small network, more threads only wait for each other, and vary the result."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def train(
    model: torch.nn.Module,
    loss_at: Callable[[int], torch.Tensor],
    plan: Plan,
    checkpoint: Path | None = None,
    progress: Progress = unwatched,
) -> int:
    """Minimise `loss_at(step)` by AdamW, resuming from `checkpoint`. Return the steps taken."""
    optimiser = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.97), weight_decay=plan.weight_decay, fused=True
    )
    step, spent = 0, 0.0
    if checkpoint and checkpoint.exists():
        step, spent = _resume(checkpoint, model, optimiser, plan)
    start = time.monotonic() - spent
    allowed, saved = 60 * (plan.minutes or float("inf")), spent
    model.train()
    while (done := max(step / plan.steps, spent / allowed)) < 1:
        rate = min((done + 1 / plan.steps) / WARM_UP, (1 - done) / (1 - WARM_UP), 1)
        optimiser.param_groups[0]["lr"] = plan.learning_rate * rate
        optimiser.zero_grad()
        torch.autograd.backward(loss_at(step))
        optimiser.step()
        step, spent = step + 1, time.monotonic() - start
        if checkpoint and spent - saved >= CHECKPOINT_SECONDS:
            _save(checkpoint, model, optimiser, plan, step, saved := spent)
        progress(step, plan.steps)
    model.eval()
    return step


def _save(
    path: Path,
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    plan: Plan,
    step: int,
    spent: float,
) -> None:
    tensors = {f"model.{name}": tensor for name, tensor in model.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}.{name}": tensor for name, tensor in moments.items()}
    arrays = {name: tensor.numpy(force=True) for name, tensor in tensors.items()}
    settings = {"plan": asdict(plan), "step": step, "seconds": spent}
    ModelFile("checkpoint", arrays, settings).write(path, overwrite=True)


def _resume(
    path: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer, plan: Plan
) -> tuple[int, float]:
    file = ModelFile.read(path)
    if file.settings.get("plan") != asdict(plan):
        raise EarsayError(f"{path} is from a run with other settings. Delete it to start afresh.")

    def tensors(prefix: str) -> dict[str, torch.Tensor]:
        return {name: torch.tensor(array) for name, array in under(prefix, file.arrays).items()}

    model.load_state_dict(tensors("model."))
    state = {index: tensors(f"{index}.") for index, _ in enumerate(model.parameters())}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return file.settings["step"], file.settings["seconds"]
