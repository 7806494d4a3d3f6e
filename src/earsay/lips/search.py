"""Search for a network's structure, with Optuna."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import optuna
import torch
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

from earsay.core.parallel import parallel_map, workers_at
from earsay.lips.network import LipNetwork, Shape
from earsay.lips.training import Effort, Lesson, teach
from earsay.nn.devices import one_thread

_CHOICES: dict[str, list[Any]] = {
    "front": ["narrow", "wide", "deep"],
    "block": ["convolution", "gated", "lstm"],
    "depth": [2, 3, 4, 6, 9],
    "width": [96, 128, 192, 256],
    "kernel": [3, 5, 7],
}


def _study(journal: Path, seed: int) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    return optuna.create_study(
        storage=JournalStorage(JournalFileBackend(str(journal))),
        sampler=optuna.samplers.TPESampler(n_startup_trials=5, seed=seed),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=2, n_warmup_steps=2),
        study_name="shape",
        load_if_exists=True,
    )


@dataclass(frozen=True, eq=False)
class _Trial:
    """It runs in a worker, which shares only the journal's file with the others."""

    taught: Lesson
    validation: Lesson
    effort: Effort
    journal: Path

    def _error(self, network: LipNetwork) -> float:
        own = self.validation
        outputs = np.concatenate([network.run(inputs) for inputs in own.inputs])
        errors = own.error(
            torch.tensor(outputs)[None], torch.tensor(np.concatenate(own.targets))[None]
        )
        return float(np.average(errors[0].numpy(), weights=np.concatenate(own.weights)))

    def _objective(self, trial: optuna.Trial) -> float:
        names = [name for name in _CHOICES if name != "front" or self.effort.shape.front != "sound"]
        chosen = {name: trial.suggest_categorical(name, _CHOICES[name]) for name in names}
        errors: list[float] = []

        def judge(network: LipNetwork) -> float:
            errors.append(self._error(network))
            trial.report(errors[-1], len(errors))
            if trial.should_prune():
                raise optuna.TrialPruned
            return errors[-1]

        teach(self.taught, replace(self.effort, shape=replace(self.effort.shape, **chosen)), judge)
        return min(errors)

    def __call__(self, number: int) -> None:
        with one_thread():
            _study(self.journal, self.effort.seed + number).optimize(self._objective, n_trials=1)


def search(
    lesson: Lesson,
    effort: Effort,
    trials: int,
    journal: Path,
    jobs: int | None,
    cluster: str | None,
) -> tuple[Shape, list[dict[str, Any]]]:
    """Return the best shape, and every trial. The first trial is the shape in `effort`.

    The trials get equal shares of `effort.minutes`, and are judged on scenes kept from the lesson.
    """
    order = np.random.default_rng(effort.seed).permutation(len(lesson.inputs))
    validation, taught = map(lesson.part, np.split(order, [min(len(order) // 20 + 1, 100)]))
    workers = min(jobs or joblib.cpu_count(), trials)
    each = Effort(effort.shape, (effort.minutes or 0) / -(-trials // workers), effort.seed)
    study = _study(journal, effort.seed)

    def ended() -> list[optuna.trial.FrozenTrial]:
        return study.get_trials(states=(TrialState.COMPLETE, TrialState.PRUNED))

    if not ended() and not study.get_trials(states=(TrialState.WAITING,)):
        study.enqueue_trial(asdict(effort.shape))
    numbers = len(study.trials) + np.arange(trials - len(ended()))
    work = _Trial(taught, validation, each, journal.absolute())
    with workers_at(cluster):
        list(parallel_map(work, numbers.tolist(), -1 if cluster else workers, effort.progress))
    rows = [
        trial.params
        | {"error": round(trial.value or 0, 4), "pruned": trial.state == TrialState.PRUNED}
        for trial in ended()
    ]
    return replace(effort.shape, **study.best_params), rows
