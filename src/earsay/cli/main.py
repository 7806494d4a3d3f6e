"""The `earsay` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import earsay
from earsay.cli import corpus, lips, qcnn, space, study, voice
from earsay.cli.terminal import (
    Database,
    Json,
    Seed,
    command,
    group,
    progress,
    say,
    show,
    show_table,
)
from earsay.core.errors import EarsayError

app = group("Train a sound generator with human ears. To see it work: earsay demo --out demo")
app.add_typer(corpus.app, name="corpus")
app.add_typer(space.app, name="space")
app.add_typer(study.app, name="study")
app.add_typer(voice.app, name="voice")
app.add_typer(lips.app, name="lips")
app.add_typer(qcnn.app, name="qcnn")


@app.command()
def demo(out: Annotated[Path, typer.Option(help="A folder to make.")], seed: Seed = 0) -> None:
    """Run a whole study on the built-in vowels, with simulated listeners."""
    with progress("Simulating listeners") as update:
        figures = earsay.demo(out, seed, update)
    show_table(figures["rounds"])
    mine = out / "by-ear"
    say(
        f"These listeners were simulated. Open {figures['report']}, and hear {out / 'sounds'}.",
        "To do the same by ear, in about five minutes:",
        "  " + command("study", "new", mine, "--like", out / "study", "--solo", "--budget", "80"),
        "  " + command("study", "serve", mine),
    )


@app.command()
def generate(
    source: Annotated[Path, typer.Argument(help="A study, or a generator's file.")],
    out: Annotated[Path, typer.Option(help="A folder to make.")],
    label: Annotated[str | None, typer.Option(help="By default, each label.")] = None,
    count: Annotated[int, typer.Option(help="Sounds for each label.")] = 10,
    at_least: Annotated[
        float | None, typer.Option(help="Keep to sounds with this predicted rating, under 5.")
    ] = None,
    seed: Seed = 0,
    database: Database = None,
) -> None:
    """Write sounds, and a table of their coordinates and predicted ratings."""
    from earsay.api.generation import TABLE, open_generator

    generator = open_generator(source, database)
    with progress("Rendering") as update:
        paths = earsay.generate(
            generator, out, label, count, at_least=at_least, seed=seed, progress=update
        )
    say(f"{len(paths)} sounds are in {out}, described in {out / TABLE}.")
    if generator.provenance.get("listeners") == "simulated":
        say("The generator learnt from simulated listeners.")


@app.command()
def info(path: Path, as_json: Json = False, database: Database = None) -> None:
    """Say what a file or folder is, and where it came from."""
    show(earsay.info(path, database), as_json=as_json)


def _installing(module: str | None, group: str) -> str:
    """The command that adds an extra, from wherever Earsay itself came. It is not on PyPI."""
    from importlib.metadata import distribution

    # Outside their own groups, only a voice's space needs more than the base install.
    usual = group if group in ("corpus", "lips") else "voice"
    extra = {"distributed": "cluster", "psycopg": "postgres"}.get(str(module), usual)
    origin = distribution("earsay").origin
    scheme = "git+" if hasattr(origin, "vcs_info") else ""
    return f'pip install "earsay[{extra}] @ {scheme}{getattr(origin, "url", "EARSAYS_GIT_URL")}"'


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="earsay", standalone_mode=False))
    except EarsayError as error:
        say(" ".join(str(error).splitlines()))
    except ModuleNotFoundError as error:
        say(f"{error}. This needs an extra, so run: {_installing(error.name, sys.argv[1])}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(
            f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
        )
    except typer.TyperException as error:
        message = getattr(error, "format_message", error.__str__)()
        say(" ".join(message.split()) + " See --help.")
    except KeyboardInterrupt, typer.Abort:
        sys.exit(130)
    sys.exit(2)
