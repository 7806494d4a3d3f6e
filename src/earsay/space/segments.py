"""Read a table of segments: which stretch of which file has which label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from earsay.core.errors import EarsayError, choices
from earsay.core.files import PathLike
from earsay.core.questions import Label
from earsay.core.tables import Row, plain, read_table


@dataclass(frozen=True)
class Segment:
    place: str
    path: Path
    label: Label
    start: float
    end: float | None
    """Seconds; None is the end of the file."""


def read_segments(
    table: PathLike, labels: Sequence[str] | None, where: Mapping[str, str], encoding: str | None
) -> list[Segment]:
    """Take the rows that match `where` and have one of `labels`.

    With `labels` of None every row keeps its own label; with an empty list, none does.
    """
    name, rows = Path(table).name, read_table(table, "file", encoding)
    for column, value in where.items():
        rows = _matching(name, rows, plain(column).casefold(), [plain(value)])
    if labels:
        rows = _matching(name, rows, "label", [plain(label) for label in labels])
    return [
        _segment(row, Path(table).parent, labelled=labels is None or any(labels)) for row in rows
    ]


def _matching(name: str, rows: list[Row], column: str, values: list[str]) -> list[Row]:
    if column not in rows[0].cells:
        known = choices(column, filter(None, rows[0].cells))
        raise EarsayError(f'{name} has no column "{column}". Its columns: {known}')
    present = {plain(row.cells[column]) for row in rows}
    for value in values:
        if value not in present:
            known = choices(value, present - {""})
            raise EarsayError(f'No recordings have the {column} "{value}". In {name}: {known}')
    return [row for row in rows if plain(row.cells[column]) in values]


def _segment(row: Row, folder: Path, *, labelled: bool) -> Segment:
    start, end = row.number("start") or 0.0, row.number("end")
    if not row.cells["file"]:
        raise EarsayError(f"{row.place}: the file is not named. Correct the row or remove it.")
    if start < 0:
        raise EarsayError(f"{row.place}: start ({start:g} s) is negative. Correct the row.")
    if end is not None and end <= start:
        raise EarsayError(
            f"{row.place}: end ({end:g} s) is {'before' if end < start else 'at'} "
            f"start ({start:g} s). Correct the row or remove it."
        )
    label = plain(row.cells.get("label", "")) if labelled else ""
    path = folder / row.cells["file"].replace("\\", "/")
    return Segment(row.place, path, label or None, start, end)
