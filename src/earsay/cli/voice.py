"""`earsay voice`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import earsay
from earsay.cli import terminal
from earsay.cli.terminal import Jobs, Minutes, Overwrite, Seed, command, group, listed, progress
from earsay.core.errors import EarsayError

app = group("Train voices that read text, and tune them by ear.")

LONGEST_TEXT = 2_000_000
"""Bytes. A WAV file can't hold much more speech than that."""


@app.command()
def train(
    corpora: list[Path],
    out: Annotated[Path, typer.Option(help="The voice's file.")],
    model: Annotated[
        Literal["fast", "deepvoice3"] | None, typer.Option(help="By default, fast.")
    ] = None,
    minutes: Minutes = None,
    base: Annotated[
        Path | None, typer.Option("--from", help="A voice to adapt to these speakers.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    overwrite: Overwrite = False,
) -> None:
    """Train on corpora whose speakers have consented. Run it again to resume."""
    options = {name: value for name, value in locals().items() if name not in ("corpora", "out")}
    with progress("Training") as update:
        facts = earsay.train_voice(corpora, out, progress=update, **options).provenance
    terminal.show({k: facts[k] for k in facts if k not in ("sources", "consent")}, as_json=False)
    terminal.say(
        f"The voice is in {out}.",
        f"Next: {command('voice', 'say', out, 'Hello there.', '--out', 'hello.wav')}",
    )


@app.command()
def say(
    file: Path,
    out: Annotated[Path, typer.Option(help="A WAV file.")],
    text: Annotated[str | None, typer.Argument()] = None,
    text_file: Annotated[Path | None, typer.Option(help="Read the text from here.")] = None,
    speaker: Annotated[str | None, typer.Option(help="By default, the first.")] = None,
    style: Annotated[Path | None, typer.Option(help="A study of this voice's space.")] = None,
    label: Annotated[str | None, typer.Option(help="Which of the study's styles.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The file's, if it is not UTF-8.")] = None,
) -> None:
    """Speak a text, in English or Japanese."""
    from earsay.api.voices import load_voice
    from earsay.audio.clip import save_clips
    from earsay.core.tables import read_text

    if (text is None) == (text_file is None):
        raise EarsayError("Give either a text or --text-file.")
    if label and not style:
        raise EarsayError("--label picks one of a study's styles. Name the study with --style.")
    text = read_text(text_file, encoding, LONGEST_TEXT) if text_file else str(text)
    voice = load_voice(file)
    chosen, manner = earsay.learnt_style(voice, style, label) if style else (None, None)
    with progress("Speaking"):
        seconds = save_clips(out, voice.speech(text, speaker or chosen, manner))
    terminal.say(f"Made {out}: {seconds:.1f} s, tagged as synthetic.")


@app.command()
def space(
    file: Path,
    text: Annotated[str, typer.Option(help="The sentence that listeners will hear.")],
    out: Annotated[Path, typer.Option(help="The space's file.")],
    labels: Annotated[str, typer.Option(help="Styles in your own words: calm,bright.")] = "",
    speaker: Annotated[str | None, typer.Option(help="By default, any mix of them.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Make a space of a voice's styles, for a study to search."""
    from earsay.api.voices import load_voice

    made = earsay.VoiceSpace.of(load_voice(file), text, listed(labels), speaker)
    made.save(out, overwrite=overwrite)
    terminal.say(
        f"Made {out}. Its coordinates: {', '.join(made.to_file().provenance['coordinates'])}.",
        f"Next: {command('study', 'new', 'styles', '--space', out)}",
    )
