"""`earsay corpus`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import earsay
from earsay.cli.terminal import Cluster, Encoding, Jobs, Json, command, group, progress, say, show

if TYPE_CHECKING:
    from earsay.corpus.build import Outcome

app = group("Turn video and sound into timed words, phones and faces.")

Out = Annotated[Path, typer.Option(help="The corpus to make, or to add to.")]
Language = Annotated[Literal["en", "ja"] | None, typer.Option(help="By default, detected.")]
Speaker = Annotated[str | None, typer.Option(help="Who speaks in these recordings.")]
Consent = Annotated[
    str | None, typer.Option(help="How the speaker agreed to a copy of their voice.")
]


def _report(outcome: Outcome, out: Path) -> None:
    counts = outcome.added, outcome.corrected, outcome.kept, len(outcome.failures)
    names = "added", "updated", "there already", "failed"
    told = ", ".join(f"{count} {name}" for count, name in zip(counts, names, strict=True) if count)
    say(
        *outcome.failures,
        f"Recordings in {out}: {told}.",
        f"Next: {command('corpus', 'check', out)}",
    )
    if outcome.failures:
        raise typer.Exit(1)


@app.command()
def build(
    media: Annotated[list[Path], typer.Argument(help="Files or folders of video or sound.")],
    out: Out,
    language: Language = None,
    transcripts: Annotated[
        Path | None, typer.Option(help="A table of file and text. Only its files are taken.")
    ] = None,
    speaker: Speaker = None,
    consent: Consent = None,
    recogniser: Annotated[
        str, typer.Option(help="A Whisper model's name on Hugging Face, or its folder.")
    ] = "openai/whisper-base",
    encoding: Encoding = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
) -> None:
    """Find the words, their times and the speaker's face. Run it again to resume or add."""
    options = {name: value for name, value in locals().items() if name not in ("media", "out")}
    with progress("Building") as update:
        outcome = earsay.build_corpus(media, out, progress=update, **options)
    _report(outcome, out)


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(help="A table, LJSpeech's folder, or TextGrids.")],
    out: Out,
    language: Language = None,
    speaker: Speaker = None,
    consent: Consent = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
) -> None:
    """Add recordings that are marked already, or bring corrected TextGrids back."""
    options = {name: value for name, value in locals().items() if name not in ("source", "out")}
    with progress("Importing") as update:
        outcome = earsay.import_corpus(source, out, progress=update, **options)
    _report(outcome, out)


@app.command()
def check(folder: Path, as_json: Json = False) -> None:
    """Write a page with totals, word counts and the least confident words."""
    figures = earsay.check_corpus(folder)
    show(figures if as_json else figures["totals"], as_json=as_json)
    say(f"Made {figures['page']}.")


@app.command()
def export(
    folder: Path,
    format: Annotated[Literal["words", "clips", "ljspeech", "textgrid", "lhotse"], typer.Option()],
    out: Annotated[Path, typer.Option(help="A CSV file for words, or else a folder to make.")],
) -> None:
    """Write a corpus in another tool's format."""
    with progress("Exporting"):
        count = earsay.export_corpus(folder, format, out)
    say(f"Made {out}, with {count} entries.")
    if format == "textgrid":
        say(f"After correcting them: {command('corpus', 'import', out, '--out', folder)}")
