"""What the commands share: common options, progress and output."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

Seed = Annotated[int, typer.Option(min=0, help="Fixes the result.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing model file.")]
Encoding = Annotated[str | None, typer.Option(help="The table's, if it is not UTF-8.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="By default, every core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to do the work.")
]
Minutes = Annotated[float | None, typer.Option(help="The time allowed for training.")]
Database = Annotated[
    str | None,
    typer.Option(metavar="URL", envvar="EARSAY_DATABASE", help="Keep the answers in PostgreSQL."),
]


def group(help: str) -> typer.Typer:
    # Plain help, because importing rich would double the time that `--help` takes.
    return typer.Typer(
        help=help, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )


def listed(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,、，]", text) if item.strip()]


def say(*lines: str) -> None:
    """Messages go to standard error, which leaves standard output to results."""
    print(*lines, sep="\n", file=sys.stderr)


def command(*words: str | Path) -> str:
    """A command for the user to copy, beginning as they began this one."""
    return shlex.join([os.environ.get("EARSAY_COMMAND", "earsay"), *map(str, words)])


def show(facts: Mapping[str, Any], *, as_json: bool, indent: str = "") -> None:
    if as_json:
        print(json.dumps(facts, ensure_ascii=False, indent=2))
        return
    for name, fact in facts.items():
        if isinstance(fact, Mapping) and fact:
            print(f"{indent}{name}:")
            show(fact, as_json=False, indent=indent + "  ")
        elif fact not in (None, "", {}, []):
            print(
                f"{indent}{name}: {'; '.join(map(str, fact)) if isinstance(fact, list) else fact}"
            )


def show_table(rows: list[dict[str, Any]]) -> None:
    lines = [list(rows[0]), *([str(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths, strict=True)).rstrip())


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
