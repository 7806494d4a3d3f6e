"""Studies whose questions are fixed from the start: maps, evaluations and ratings of any audio."""

from collections.abc import Mapping
from itertools import product, zip_longest
from pathlib import Path

import numpy as np

from earsay.audio.clip import SUFFIXES, Clip, read_clip
from earsay.audio.loudness import LEVEL, PEAK, amplified, loudness
from earsay.core.errors import EarsayError
from earsay.core.parallel import Progress
from earsay.core.protocols import Space
from earsay.core.questions import Array, Label, Question, labels_of
from earsay.study.folder import Study
from earsay.study.pool import Entry
from earsay.study.stimuli import rendered

MAP_REACH = 3.0
"""A map spans this many standard deviations on either side of the mean."""
LONGEST_RATED = 60
MOST_RATED = 100_000


def map_items(study: Study, space: Space, cells: int) -> list[Entry]:
    """Every question at every cell of a grid over the first two coordinates."""
    if not 2 <= cells <= 50:
        raise EarsayError(f"A map has 2 to 50 cells a side, not {cells}.")
    plane, items = min(space.dimensions, 2), []
    for cell in product(np.linspace(-MAP_REACH, MAP_REACH, cells), repeat=plane):
        point = np.pad(cell, (0, space.dimensions - plane))[None]
        for label in [None, *labels_of(space.examples)]:
            name = f"{label or ''} at " + " ".join(f"{x:.2f}" for x in cell)
            items.append(rendered(study, space, Question(point, label)).named(name.strip()))
    return items


def evaluation_items(
    study: Study, conditions: Mapping[str, tuple[Space, list[tuple[Label, Array]]]]
) -> list[Entry]:
    """Ask of each condition's points how natural they are, and how well they fit their label."""
    return [
        rendered(study, space, Question(point[None], asked)).named(
            f"{condition} {number} {asked or ''}".strip(), condition
        )
        for condition, (space, points) in conditions.items()
        for number, (label, point) in enumerate(points, 1)
        for asked in dict.fromkeys([None, label])
    ]


def _recordings(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise EarsayError(f"There is no folder {folder}. Check the path.")
    paths = sorted(
        path.relative_to(folder)
        for path in folder.rglob("*", recurse_symlinks=True)
        if path.suffix.lower() in SUFFIXES and path.is_file()
    )
    paths = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    if not 0 < len(paths) <= MOST_RATED:
        raise EarsayError(
            f"{folder} has {len(paths)} sound files, and a study takes 1 to {MOST_RATED}. "
            "Put each system's files in a subfolder."
        )
    if len({len(path.parts) > 1 for path in paths}) == 2:
        loose = min(paths, key=lambda path: len(path.parts))
        raise EarsayError(f"{folder / loose} belongs to no system. Move it into a subfolder.")
    return paths


def rating_items(study: Study, folder: Path, progress: Progress) -> list[Entry]:
    """One question for each file, all at the loudest common level at which none clips."""
    paths, levels, level = _recordings(folder), [], LEVEL

    def read(path: Path) -> Clip:
        return read_clip(folder / path, longest=LONGEST_RATED)

    for done, path in enumerate(paths, 1):
        levels.append(loudness(clip := read(path)))
        if not np.isfinite(levels[-1]):
            raise EarsayError(f"{folder / path} is silent. Replace it or leave it out.")
        level = min(level, levels[-1] + 20 * np.log10(PEAK / np.abs(clip.samples).max()))
        progress(done, 2 * len(paths))
    items: list[Entry] = []
    for path, own in zip(paths, levels, strict=True):
        name = study.keep_sound(amplified(read(path), level - own).wav())
        system = path.parts[0] if len(path.parts) > 1 else folder.resolve().name
        items.append(Entry(sounds=name).named(path.as_posix(), system))
        progress(len(paths) + len(items), 2 * len(paths))
    return items


def shuffled(items: list[Entry], seed: int) -> list[Entry]:
    """A random order in which conditions take turns, so that any budget is balanced."""
    groups: dict[str | None, list[Entry]] = {}
    for index in np.random.default_rng(seed).permutation(len(items)):
        groups.setdefault(items[index].condition, []).append(items[index])
    return [item for turn in zip_longest(*groups.values()) for item in turn if item]
