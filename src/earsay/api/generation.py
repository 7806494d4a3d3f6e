"""From a generator to sound files."""

import re
from pathlib import Path

import numpy as np

from earsay.api.generator import SoundGenerator
from earsay.api.kinds import load_as, load_space
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, new_folder
from earsay.core.parallel import Progress, unwatched
from earsay.core.protocols import Space
from earsay.core.questions import Label
from earsay.core.tables import as_csv, plain

TABLE = "sounds.csv"
MOST_SOUNDS = 100_000


def train_on_examples(
    space: Space | PathLike, method: str, seed: int = 0, progress: Progress = unwatched
) -> SoundGenerator:
    """Train a "gan" or an "acgan" on a space's examples, with no listeners."""
    if method not in ("gan", "acgan"):
        raise EarsayError(f'The method is gan or acgan, not "{method}".')
    space = load_space(space)
    from earsay.learners.gan import train_gan

    network = train_gan(space.examples, conditional=method == "acgan", seed=seed, progress=progress)
    return SoundGenerator(network, space, provenance={"method": method, "listeners": "none"})


def open_generator(source: PathLike, database: str | None = None) -> SoundGenerator:
    """Open a generator's file, or the current generator of a study."""
    if Path(source).is_dir():
        from earsay.api.studies import OpenStudy

        with OpenStudy(source, database) as study:
            return study.generator()
    remedy = "This needs a generator. Train one with a study or `space train`."
    model: SoundGenerator = load_as(source, ("generator",), remedy)
    return model


def generate(
    generator: SoundGenerator | PathLike,
    out: PathLike,
    label: Label = None,
    count: int = 10,
    *,
    at_least: float | None = None,
    seed: int = 0,
    space: Space | None = None,
    progress: Progress = unwatched,
) -> list[Path]:
    """Write `count` WAV files for a label, or for each, with a table of what they are."""
    from earsay.study.stimuli import stimulus

    if not 1 <= count <= MOST_SOUNDS:
        raise EarsayError(f"The count must be from 1 to {MOST_SOUNDS}, not {count}.")
    generator = generator if isinstance(generator, SoundGenerator) else open_generator(generator)
    if (space := space or generator.space) is None:
        raise EarsayError("This generator's space is of your own class. Give it as space=.")
    labels: list[Label] = [plain(label)] if label else [*generator.labels] or [None]
    rows: list[list[object]] = []
    sounds = {}
    for asked in labels:
        points = generator.sample(count, asked, seed, at_least)
        ratings = np.full((count, 2), None)
        if generator.region:
            ratings[:, 0] = generator.predict(points).round(2)
            ratings[:, 1] = generator.predict(points, asked).round(2) if asked else None
        stem = re.sub(r"\W+", "_", asked or "sound")[:40]
        for point, rated in zip(points, ratings, strict=True):
            name = f"{stem}-{len(rows) + 1:0{len(str(count * len(labels)))}}.wav"
            rows.append(
                [name, asked, *point.tolist(), *rated, generator.provenance.get("listeners")]
            )
            sounds[name] = point
    axes = [f"x{index + 1}" for index in range(space.dimensions)]
    table = as_csv(
        ["file", "label", *axes, "predicted_naturalness", "predicted_fit", "listeners"], rows
    )

    paths, earlier = [Path(out) / name for name in sounds], Path(out) / TABLE
    if not (earlier.is_file() and earlier.read_bytes() == table and all(map(Path.exists, paths))):
        with new_folder(out) as draft:
            for done, (name, point) in enumerate(sounds.items(), 1):
                (draft / name).write_bytes(stimulus(space, point).wav())
                progress(done, len(sounds))
            (draft / TABLE).write_bytes(table)
    return paths
