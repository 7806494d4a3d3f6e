"""`earsay space`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import earsay
from earsay.cli.terminal import (
    Encoding,
    Jobs,
    Overwrite,
    Seed,
    command,
    group,
    listed,
    progress,
    say,
)
from earsay.core.errors import EarsayError

app = group("Fit and hear spaces: maps from a few coordinates to a sound.")


@app.command()
def fit(
    source: Annotated[Path, typer.Argument(help="A corpus, or a table: file, label, start, end.")],
    out: Annotated[Path, typer.Option(help="The space's file.")],
    labels: Annotated[
        str | None, typer.Option(help='Such as iy,eh. By default all of them; "" ignores them.')
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Take only these rows.")
    ] = None,
    dimensions: int = 2,
    encoding: Encoding = None,
    credit: Annotated[str, typer.Option(help="Whose recordings these are.")] = "",
    jobs: Jobs = None,
    overwrite: Overwrite = False,
) -> None:
    """Fit principal components of the spectral envelope to recordings."""
    wanted = dict(condition.split("=", 1) for condition in where or [] if "=" in condition)
    if len(wanted) < len(where or []):
        raise EarsayError("--where takes COLUMN=VALUE, such as sex=female, once for each column.")
    with progress("Analysing") as update:
        space = earsay.fit_space(
            source,
            None if labels is None else listed(labels),
            wanted,
            dimensions,
            encoding=encoding,
            credit=credit,
            jobs=jobs or -1,
            progress=update,
        )
    space.save(out, overwrite=overwrite)
    say(
        f"Made {out} from {sum(map(len, space.examples.values()))} examples. Its {dimensions} "
        f"dimensions hold {space.provenance['variance explained']:.0%} of their variance.",
        f"Next: {command('study', 'new', 'pilot', '--space', out)}",
    )


@app.command()
def render(
    file: Path,
    at: Annotated[str, typer.Option(help="Coordinates in standard deviations, such as 0.5,-1.")],
    out: Annotated[Path, typer.Option(help="A WAV file.")],
) -> None:
    """Write the sound at one point."""
    from earsay.api.kinds import load_space
    from earsay.study.stimuli import stimulus

    try:
        point = [float(number) for number in listed(at.replace("−", "-"))]
    except ValueError:
        raise EarsayError(
            f'--at takes numbers between commas, such as 0.5,-1, not "{at}".'
        ) from None
    stimulus(load_space(file), point).save(out)
    say(f"Made {out}.")


@app.command()
def train(
    file: Path,
    method: Annotated[Literal["gan", "acgan"], typer.Option()],
    out: Annotated[Path, typer.Option(help="The generator's file.")],
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Train a generator on a space's examples, with no listeners."""
    with progress("Training") as update:
        earsay.train_on_examples(file, method, seed, update).save(out, overwrite=overwrite)
    say(f"Made {out}.", f"Next: {command('generate', out, '--out', 'sounds')}")
