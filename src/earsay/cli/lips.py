"""`earsay lips`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import earsay
from earsay.cli.terminal import (
    Cluster,
    Jobs,
    Json,
    Minutes,
    Overwrite,
    Seed,
    command,
    group,
    listed,
    progress,
    say,
    show,
    show_table,
)
from earsay.core.errors import EarsayError

app = group("Read lips, give them a voice, or move them to speech.")

_NEXT = {
    "words": ["read", "word.mp4"],
    "sentences": ["read", "silent.mp4"],
    "speech": ["speak", "silent.mp4", "--out", "spoken.mp4"],
    "motion": ["animate", "speech.wav", "--out", "lips.mp4"],
}


def _model(file: Path, *tasks: str) -> Any:
    from earsay.api.kinds import load_as

    remedy = f"Train a model for this with `earsay lips train --task {tasks[0]}`."
    return load_as(file, tuple(f"lips {task}" for task in tasks), remedy)


@app.command()
def train(
    corpus: Path,
    task: Annotated[Literal["words", "sentences", "speech", "motion"], typer.Option()],
    out: Annotated[Path, typer.Option(help="The model's file.")],
    minutes: Minutes = None,
    search: Annotated[
        int, typer.Option(metavar="TRIALS", help="Spend half the time finding a better network.")
    ] = 0,
    words: Annotated[str, typer.Option(help="To tell apart. By default, the commonest four.")] = "",
    classifier: Annotated[Literal["lstm", "qcnn"], typer.Option(help="For words.")] = "lstm",
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Train on a corpus of one speaker's video. Run it again to resume."""
    options = {name: value for name, value in locals().items() if name not in ("as_json", "words")}
    with progress("Training") as update:
        facts = earsay.train_lips(**options, words=listed(words), progress=update).provenance
    if search and not as_json:
        show_table(facts["search"])
    shown = ("held-out", "network", "search") if as_json else ("held-out", "network")
    show({name: fact for name, fact in facts.items() if name.startswith(shown)}, as_json=as_json)
    verb, *rest = _NEXT[task]
    say(f"The model is in {out}.", f"Next: {command('lips', verb, out, *rest)}")


@app.command()
def read(file: Path, videos: list[Path], as_json: Json = False) -> None:
    """Print the words in each video, one line each. A video that fails gets an empty line."""
    from multiprocessing.pool import ThreadPool

    from earsay.nn.devices import one_thread

    model, results = _model(file, "sentences", "words"), []

    def result(video: Path) -> dict[str, Any]:
        try:
            return {"file": str(video), "words": [*map(vars, model.read(video))]}
        except EarsayError as error:
            if len(videos) == 1:
                raise
            return {"file": str(video), "words": [], "error": str(error)}

    with one_thread(), ThreadPool() as pool:
        for found in pool.imap(result, videos):
            results.append(found)
            if "error" in found:
                say(found["error"])
            if not as_json:
                print(*(word["word"] for word in found["words"]), flush=True)
    if as_json:
        print(json.dumps(results, ensure_ascii=False, indent=2))
    if any("error" in found for found in results):
        raise typer.Exit(1)


@app.command()
def speak(
    file: Path,
    video: Path,
    out: Annotated[Path, typer.Option(help="A WAV file, or an MP4 to keep the picture.")],
) -> None:
    """Give a silent video its speaker's speech."""
    from earsay.api.lips import speak_video

    with progress("Speaking"):
        seconds = speak_video(_model(file, "speech"), video, out)
    say(f"Made {out}: {seconds:.1f} s, tagged as synthetic.")


@app.command()
def animate(file: Path, audio: Path, out: Annotated[Path, typer.Option(help="An MP4.")]) -> None:
    """Draw lips that move with speech."""
    from earsay.api.lips import animate_sound

    with progress("Drawing"):
        animate_sound(_model(file, "motion"), audio, out)
    say(f"Made {out}.")
