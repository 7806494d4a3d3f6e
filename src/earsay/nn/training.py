"""The one training loop, with checkpoints, a time limit and progress."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch

from earsay.core.errors import EarsayError
from earsay.core.modelfile import ModelFile, under
from earsay.core.parallel import Progress, unwatched
from earsay.core.questions import Array
from earsay.nn.devices import reuse_freed_memory
from earsay.nn.weights import set_weights, weights_of

CHECKPOINT_SECONDS = 10
WARM_UP = 0.1
JUDGINGS = 8


@dataclass(frozen=True)
class Plan:
    steps: int
    learning_rate: float
    weight_decay: float = 0.0
    minutes: float | None = None
    """If the steps won't fit in this time, the schedule is shortened to end with it."""
    longest_gradient: float | None = None


def check_minutes(minutes: float | None) -> None:
    if minutes is not None and not 0 < minutes < math.inf:
        raise EarsayError(f"The time allowed is a number of minutes above 0, not {minutes:g}.")


@dataclass
class _Run:
    model: torch.nn.Module
    optimiser: torch.optim.Optimizer
    plan: Plan
    step: int = 0
    seconds: float = 0.0
    least_error: float | None = None
    best: dict[str, Array] = field(default_factory=dict)

    @property
    def done(self) -> float:
        allowed = 60 * (self.plan.minutes or math.inf)
        return min(max(self.step / self.plan.steps, self.seconds / allowed), 1)

    def learn(self, loss: torch.Tensor) -> None:
        rate = min((self.done + 1 / self.plan.steps) / WARM_UP, (1 - self.done) / (1 - WARM_UP), 1)
        self.optimiser.param_groups[0]["lr"] = self.plan.learning_rate * rate
        torch.autograd.backward(loss)
        if self.plan.longest_gradient:
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), self.plan.longest_gradient)
        self.optimiser.step()
        self.optimiser.zero_grad()
        self.step += 1

    def keep_if_best(self, judge: Callable[[], float]) -> None:
        self.model.eval()
        with torch.no_grad():
            error = judge()
        if self.least_error is None or error < self.least_error:
            self.least_error, self.best = error, weights_of(self.model)
        self.model.train()

    def save(self, path: Path) -> None:
        arrays = {f"model.{name}": array for name, array in weights_of(self.model).items()}
        arrays |= {f"best.{name}": array for name, array in self.best.items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            arrays |= {f"{index}.{name}": x.numpy(force=True) for name, x in moments.items()}
        settings = {"plan": asdict(self.plan), "at": [self.step, self.seconds, self.least_error]}
        ModelFile("checkpoint", arrays, settings).write(path, overwrite=True)

    def resume(self, path: Path) -> None:
        file = ModelFile.read(path)
        if file.settings.get("plan") != asdict(self.plan):
            raise EarsayError(f"{path} is from other settings. Delete it to start afresh.")
        set_weights(self.model, under("model.", file.arrays))
        state = {
            index: {name: torch.tensor(array) for name, array in moments.items()}
            for index, _ in enumerate(self.model.parameters())
            if (moments := under(f"{index}.", file.arrays))
        }
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        self.step, self.seconds, self.least_error = file.settings["at"]
        self.best = under("best.", file.arrays)


def train(
    model: torch.nn.Module,
    loss_at: Callable[[int], torch.Tensor],
    plan: Plan,
    checkpoint: Path | None = None,
    progress: Progress = unwatched,
    judge: Callable[[], float] | None = None,
) -> int:
    """Minimise `loss_at(step)` by AdamW, resuming from `checkpoint`. Return the steps taken.

    `judge` gives the error on held-out data. It is asked at even intervals, and the model ends
    with the weights that it liked best.
    """
    optimiser = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.97), weight_decay=plan.weight_decay, fused=True
    )
    reuse_freed_memory()
    run = _Run(model, optimiser, plan)
    if checkpoint and checkpoint.exists():
        run.resume(checkpoint)
    start, saved = time.monotonic() - run.seconds, run.seconds
    model.train()
    while (before := run.done) < 1:
        run.learn(loss_at(run.step))
        run.seconds = time.monotonic() - start
        if judge and int(JUDGINGS * run.done) > int(JUDGINGS * before):
            run.keep_if_best(judge)
        if checkpoint and run.seconds - saved >= CHECKPOINT_SECONDS:
            run.save(checkpoint)
            saved = run.seconds
        progress(round(run.done * plan.steps), plan.steps)
    if run.best:
        set_weights(model, run.best)
    model.eval()
    return run.step
