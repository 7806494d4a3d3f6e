"""Make new studies of each design."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from earsay.api.generation import open_generator
from earsay.api.kinds import load_space
from earsay.api.studies import OpenStudy
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.modelfile import Storable, pack_examples
from earsay.core.parallel import Progress, unwatched
from earsay.core.protocols import Generator, Space
from earsay.core.questions import Array, Examples, Label, checked_examples
from earsay.learners.humangan import HumanGAN
from earsay.learners.methods import make_learner
from earsay.study import pool, rounds, script
from earsay.study.folder import AUDIO, MAP, SETTINGS, SPACE, Study
from earsay.study.pool import Entry
from earsay.study.settings import SOLO

type Points = list[tuple[Label, Array]]

REPEATS = 5


def _for_crowd_or_self(solo: bool) -> dict[str, Any]:
    return {"listeners": SOLO.model_dump(exclude_defaults=True)} if solo else {}


def _keep_space(study: Study, space: Space) -> None:
    if isinstance(space, Storable):
        space.to_file().write(study.folder / SPACE)
    else:
        pack_examples(checked_examples(space.examples)).write(study.folder / SPACE)


def _same(first: Examples, second: Examples) -> bool:
    return list(first) == list(second) and all(np.array_equal(first[k], second[k]) for k in first)


def new_study(
    folder: PathLike,
    space: Space | PathLike,
    method: str = "active",
    budget: int | None = None,
    *,
    rounds: int = 5,
    seed: int = 0,
    solo: bool = False,
    rated_map: PathLike | None = None,
    prompts: Mapping[str, str] | None = None,
) -> None:
    """Make a study that trains a generator. `rated_map` is a map study for the paper's methods."""
    space, ratings = load_space(space), None
    if rated_map is not None:
        with OpenStudy(rated_map) as rated:
            if rated.settings.design != "map" or not _same(rated.examples, space.examples):
                raise EarsayError(f"{rated_map} is not a map of this space. See --design map.")
            if not rated.status().finished:
                raise EarsayError(f"The map {rated_map} is not fully rated. Finish it first.")
            ratings = rated.answers()
    learner = make_learner(space.examples, budget, rounds, seed, method, rated_map=ratings)
    changes = {"method": method, "budget": learner.budget, "rounds": learner.rounds, "seed": seed}
    with Study.creating(folder, changes | _for_crowd_or_self(solo)) as study:
        _keep_space(study, space)
        if prompts:
            study.change_settings(wording={"en": {"prompts": dict(prompts)}})
        if ratings:
            learner.ask()  # It fails now, not in front of listeners, if no network covers the map.
            rows: dict[Label, list[list[float]]] = {}
            for a in ratings:
                rows.setdefault(a.question.label, []).append(
                    [a.value, a.weight, *a.question.points[0]]
                )
            pack_examples({label: np.array(part) for label, part in rows.items()}).write(
                study.folder / MAP
            )


@contextmanager
def _fixed(
    folder: PathLike, design: str, repeats: int | None, budget: int | None, seed: int, solo: bool
) -> Iterator[tuple[Study, list[Entry]]]:
    """Yield a draft study and a list for its questions, then repeat those to fill the budget."""
    from earsay.study.designs import shuffled

    items: list[Entry] = []
    changes = {"design": design, "seed": seed, "rounds": 1} | _for_crowd_or_self(solo)
    with Study.creating(folder, changes) as study:
        yield study, items
        repeats = (1 if solo else REPEATS) if repeats is None else repeats
        study.change_settings(budget=len(items) * repeats if budget is None else budget)
        with study.store.writing() as db:
            pool.add(db, shuffled(items, seed)[: study.settings.budget])
        rounds.adopt_settings(study)


def new_map(
    folder: PathLike,
    space: Space | PathLike,
    *,
    cells: int = 7,
    repeats: int | None = None,
    seed: int = 0,
    solo: bool = False,
) -> None:
    """Have `repeats` people answer every question at each cell of a grid."""
    from earsay.study.designs import map_items

    space = load_space(space)
    with _fixed(folder, "map", repeats, None, seed, solo) as (study, items):
        _keep_space(study, space)
        items += map_items(study, space, cells)


def _drawn(generator: Generator, labels: Sequence[Label], count: int, seed: int) -> Points:
    each = -(-count // max(1, len(labels)))
    return [(k, point) for k in labels or [None] for point in generator.sample(each, k, seed)]


def _before_and_after(folder: PathLike, count: int, seed: int) -> dict[str, tuple[Any, Points]]:
    with OpenStudy(folder) as study:
        labels, conditions = study.generator().labels, {}
        for stage, answers in (("initial", []), ("trained", study.answers())):
            learner = study.trained(answers)
            # The inputs that training used are "closed", and fresh ones "open".
            if isinstance(learner, HumanGAN):
                asked = [labels[index] if labels else None for index in learner.classes]
                closed = zip(asked, learner.outputs(learner.generator()), strict=True)
                conditions[f"{stage}, closed"] = study.space, list(closed)[:count]
                stage += ", open"
            conditions[stage] = study.space, _drawn(learner.generator(), labels, count, seed + 1)
        return conditions


def new_evaluation(
    folder: PathLike,
    sources: Sequence[PathLike],
    *,
    count: int = 50,
    repeats: int | None = None,
    seed: int = 0,
    solo: bool = False,
    space: Space | None = None,
) -> None:
    """Rate `count` sounds blind: of each generator, or of one study before and after training."""
    from earsay.study.designs import evaluation_items

    if not sources or not 1 <= count <= 10_000:
        raise EarsayError(
            "An evaluation takes a trained study, or two or more generators, and 1 to 10000 sounds."
        )
    if len(sources) == 1:
        conditions = _before_and_after(sources[0], count, seed)
    else:
        names = [Path(source).resolve().name.removesuffix(".safetensors") for source in sources]
        conditions = {}
        for number, (name, source) in enumerate(zip(names, sources, strict=True), 1):
            generator = open_generator(source)
            points = _drawn(generator, generator.labels, count, seed)
            conditions[f"{name} {number}" if names.count(name) > 1 else name] = (
                generator.space,
                points,
            )
    conditions = {name: (own or space, points) for name, (own, points) in conditions.items()}
    spaces = [own for own, _ in conditions.values()]
    if None in spaces:
        raise EarsayError(
            "A generator's space is of your own class. Give it from Python as space=."
        )
    with _fixed(folder, "evaluation", repeats, None, seed, solo) as (study, items):
        if all(_same(other.examples, spaces[0].examples) for other in spaces):
            _keep_space(study, spaces[0])
        items += evaluation_items(study, conditions)


def new_ratings(
    folder: PathLike,
    audio: PathLike,
    *,
    repeats: int | None = None,
    budget: int | None = None,
    seed: int = 0,
    solo: bool = False,
    progress: Progress = unwatched,
) -> None:
    """Make an opinion-score test of a folder of sound files, with one subfolder for each system."""
    from earsay.study.designs import rating_items

    with _fixed(folder, "ratings", repeats, budget, seed, solo) as (study, items):
        items += rating_items(study, Path(audio), progress)


def copy_study(
    folder: PathLike, like: OpenStudy, *, budget: int | None = None, solo: bool = False
) -> None:
    """Make a study with another's settings and sounds, and none of its answers."""
    changes = _for_crowd_or_self(solo) | ({} if budget is None else {"budget": budget})
    with Study.creating(folder, changes, like.folder / SETTINGS) as study:
        for name in (SPACE, MAP):
            if (like.folder / name).exists():
                (like.folder / name).copy_into(study.folder)
        if study.settings.design != "train":
            shutil.copytree(like.folder / AUDIO, study.folder / AUDIO)
            with like.store.reading() as source, study.store.writing() as db:
                pool.add(db, pool.items(source)[: study.settings.budget])
            rounds.adopt_settings(study)


def listener_minutes(study: Study) -> float:
    """The time that listeners are expected to spend on a whole study."""
    settings, seconds = study.settings, 1.0
    if settings.design != "train":
        with study.store.reading() as db:
            some = db.all("SELECT sounds FROM questions WHERE kind = 'main' LIMIT 100")
        seconds = float(np.mean([soundfile.info(study.sound_path(s)).duration for (s,) in some]))
    sounds = 2 if settings.design == "train" and settings.method != "active" else 1
    return script.expected_minutes(settings.listeners, settings.budget, sounds, seconds)
