"""`earsay study`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

import earsay
from earsay.cli.study_new import new
from earsay.cli.terminal import Database, Json, command, group, progress, say, show, show_table
from earsay.core.errors import EarsayError

app = group("Put questions to listeners, and see what they answered.")
app.command()(new)


@app.command()
def simulate(
    folder: Path,
    seed: Annotated[int | None, typer.Option(min=0, help="By default, the study's.")] = None,
    database: Database = None,
) -> None:
    """Spend the budget on simulated listeners."""
    with earsay.OpenStudy(folder, database) as study, progress("Simulating listeners") as update:
        study.simulate(seed=seed, progress=update)
    say(
        f"{folder} has {study.settings.budget} answers from simulated listeners.",
        f"Next: {command('study', 'report', folder)}",
    )


@app.command()
def serve(
    folder: Path,
    host: Annotated[
        str, typer.Option(help="Other machines can't reach the default.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="0 takes any free one.")] = 8000,
    preview: Annotated[bool, typer.Option("--preview", help="Try it, and keep nothing.")] = False,
    database: Database = None,
) -> None:
    """Serve the study to people, until Ctrl-C."""

    def announce(link: str, dashboard: str) -> None:
        print(f"Listeners: {link}\nDashboard (keep it secret): {dashboard}", flush=True)
        say("Ctrl-C stops the server. " + ("Nothing is kept." if preview else "Nothing is lost."))

    with earsay.OpenStudy(folder, database) as study:
        earsay.serve(study, host, port, preview=preview, announce=announce)


@app.command()
def status(folder: Path, as_json: Json = False, database: Database = None) -> None:
    """Show progress, and whether more answers would help."""
    with earsay.OpenStudy(folder, database) as study:
        found = study.status()
    if as_json:
        return show(asdict(found), as_json=True)
    stage = "finished" if found.finished else "paused" if found.paused else f"round {found.round}"
    facts = {
        "study": " by ".join(filter(None, [found.design, found.method])),
        "answers": f"{found.counted} of {found.budget} ({stage if found.round else 'not begun'})",
        "not counted": found.excluded or None,
        "listeners": found.listeners,
        "people": ", ".join(f"{count} {doing}" for doing, count in found.people.items()),
        "seconds per answer": found.seconds_per_answer,
    }
    if foreseen := found.prediction:
        facts["prediction"] = (
            f"made before round {foreseen.round}, it missed by {foreseen.error} points, and "
            f"{foreseen.within_one:.0%} of answers were within one"
        )
    if found.doubt is not None:
        verdict = "likely to help" if found.more_answers_help else "unlikely to help much"
        facts["more answers"] = f"{verdict}: {found.doubt:.0%} of the estimated region is in doubt"
    return show(facts, as_json=False)


@app.command()
def report(
    folder: Path,
    method: Annotated[
        Literal["active", "humanacgan", "humangan"] | None,
        typer.Option(help="Refit the answers; active can take any study's."),
    ] = None,
    as_json: Json = False,
    database: Database = None,
) -> None:
    """Write report.html, and print its main figures."""
    with earsay.OpenStudy(folder, database) as study, progress("Fitting and drawing"):
        figures = earsay.report(study, method or "")
    if as_json:
        show(figures, as_json=True)
    elif table := figures.get("rounds") or figures.get("scores"):
        show_table(table)
    say(f"Made {figures['report']}, from {figures['answers']} {figures['listeners']} answers.")
    for label in figures.get("nothing_accepted", []):
        say(f"Listeners accepted almost nothing as {label or 'natural'}.")
    if "generator" in figures:
        say(f"Next: {command('generate', figures['generator'], '--out', 'sounds')}")


@app.command()
def export(
    folder: Path,
    out: Annotated[Path, typer.Option(help="A CSV file.")],
    format: Literal["answers", "payments"] = "answers",
    everything: Annotated[
        bool, typer.Option("--all", help="Add practice, checks and exclusions.")
    ] = False,
    database: Database = None,
) -> None:
    """Write the counted answers, or the list of whom to pay."""
    with earsay.OpenStudy(folder, database) as study:
        if format == "payments":
            say(f"Made {out}: {study.export_payments(out)} people. It holds their worker ids.")
        else:
            say(f"Made {out}: {study.export(out, everything=everything)} answers.")


@app.command()
def extend(
    folder: Path,
    by: Annotated[
        int | None, typer.Option(help="Answers to add; by default, as many again.")
    ] = None,
    budget: Annotated[int | None, typer.Option(help="Or the new total.")] = None,
    database: Database = None,
) -> None:
    """Add to a study's budget."""
    with earsay.OpenStudy(folder, database) as study:
        before = study.settings.budget
        if budget is not None and (by is not None or budget <= before):
            raise EarsayError(f"Give either --by N, or a --budget above the present {before}.")
        study.extend(budget - before if budget else before if by is None else by)
        verb = "simulate" if study.status().listeners == "simulated" else "serve"
    say(f"The budget is now {study.settings.budget}.", f"Next: {command('study', verb, folder)}")


@app.command()
def backup(
    folder: Path,
    out: Annotated[Path, typer.Option(help="A folder to make.")],
    database: Database = None,
) -> None:
    """Copy a study, even while it is being served."""
    with earsay.OpenStudy(folder, database) as study:
        study.backup(out)
    say(f"Made {out}. It opens as a study of its own, and holds the worker ids.")


@app.command()
def forget(folder: Path, worker: str, database: Database = None) -> None:
    """Remove one person and their answers, and refit without them."""
    with earsay.OpenStudy(folder, database) as study:
        removed = study.forget(worker)
    say(
        f"Removed that person and their {removed} counted answers, and refitted without them.",
        "Older backups and exports still hold them: delete those, or make them again.",
    )
