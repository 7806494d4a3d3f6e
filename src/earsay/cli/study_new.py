"""`earsay study new`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import earsay
from earsay.cli.terminal import Database, command, progress, say
from earsay.core.errors import EarsayError

_TAKES = {
    "train": {"space", "method", "budget", "rounds", "map", "seed"},
    "map": {"space", "cells", "repeats", "seed"},
    "evaluation": {"sources", "count", "repeats", "seed"},
    "ratings": {"sources", "repeats", "budget", "seed"},
    "like": {"budget"},
}


def _make(folder: Path, design: str, solo: bool, given: dict[str, Any]) -> None:
    if design in ("train", "map") and "space" not in given:
        raise EarsayError("This study needs --space FILE. Make one with `earsay space fit`.")
    sources = given.pop("sources", [])
    match design:
        case "train":
            earsay.new_study(folder, rated_map=given.pop("map", None), solo=solo, **given)
        case "map":
            earsay.new_map(folder, solo=solo, **given)
        case "evaluation":
            earsay.new_evaluation(folder, sources, solo=solo, **given)
        case "ratings":
            if len(sources) != 1:
                raise EarsayError("Name one folder of sounds: --design ratings FOLDER.")
            with progress("Levelling sounds") as update:
                earsay.new_ratings(folder, sources[0], solo=solo, progress=update, **given)


def new(
    folder: Path,
    sources: Annotated[
        list[Path] | None,
        typer.Argument(help="To evaluate: a study, or generators. To rate: a folder of sounds."),
    ] = None,
    design: Literal["train", "map", "evaluation", "ratings"] = "train",
    space: Annotated[Path | None, typer.Option(help="From `earsay space fit`.")] = None,
    method: Annotated[
        Literal["active", "humanacgan", "humangan"] | None, typer.Option(help="By default, active.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(help="Answers to collect: 400, or the paper's four updates.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(help="Of the active method: 5.")] = None,
    map: Annotated[
        Path | None, typer.Option(help="A rated map, for the paper's methods to start from.")
    ] = None,
    cells: Annotated[int | None, typer.Option(help="Along each side of a map: 7.")] = None,
    count: Annotated[int | None, typer.Option(help="Sounds in each condition: 50.")] = None,
    repeats: Annotated[
        int | None, typer.Option(help="People for each fixed question: 5, or 1 with --solo.")
    ] = None,
    like: Annotated[Path | None, typer.Option(help="Copy this study, without answers.")] = None,
    solo: Annotated[bool, typer.Option("--solo", help="For your own ears, not a crowd.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the questions: 0.")] = None,
    database: Database = None,
) -> None:
    """Make a study."""
    options = locals()
    from earsay.api.planning import listener_minutes

    given = {name: options[name] for name in set().union(*_TAKES.values())}
    given = {name: value for name, value in given.items() if value not in (None, [])}
    for name in sorted(given.keys() - _TAKES["like" if like else design]):
        what = f'The argument "{given[name][0]}"' if name == "sources" else f"--{name}"
        raise EarsayError(f"{what} doesn't go with {'--like' if like else f'--design {design}'}.")
    if like:
        with earsay.OpenStudy(like, database) as original:
            earsay.copy_study(folder, original, solo=solo, **given)
    else:
        _make(folder, design, solo, given)

    with earsay.OpenStudy(folder) as study:
        total, each = study.settings.budget, study.settings.listeners.questions
        minutes = listener_minutes(study)
    people = -(-total // each) if each else 1
    if budget and budget != total:
        say(f"The budget was rounded down to {total}, a whole number of updates.")
    say(
        f"Made {folder}: {total} answers, about {max(1, round(minutes))} listener-minutes"
        + (f" ({people} people, {minutes / people:.1f} minutes each)." if people > 1 else "."),
        f"Its settings and wording are in {folder / 'study.toml'}.",
        f"Next: {command('study', 'serve', folder)}",
    )
