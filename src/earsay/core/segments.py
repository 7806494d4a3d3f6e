"""Read a table of segments: which stretch of which file has which label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from earsay.core.errors import EarsayError, choices
from earsay.core.questions import Label
from earsay.core.tables import Row, plain


@dataclass(frozen=True)
class Segment:
    place: str
    path: Path
    label: Label
    start: float
    end: float | None
    """Seconds; None is the end of the file."""


def chosen_segments(
    rows: list[Row], source: Path, labels: Sequence[str] | None, where: Mapping[str, str]
) -> list[Segment]:
    """Take the rows that match `where` and have one of `labels`.

    With `labels` of None every row keeps its own label; with an empty list, none does.
    """
    name = source.name
    for column, value in where.items():
        rows = _matching(name, rows, plain(column).casefold(), [plain(value)])
    if labels:
        rows = _matching(name, rows, "label", [plain(label) for label in labels])
    return [segment_of(row, source.parent, labelled=labels is None or any(labels)) for row in rows]


def _matching(name: str, rows: list[Row], column: str, values: list[str]) -> list[Row]:
    if not any(column in row.cells for row in rows):
        known = choices(column, filter(None, rows[0].cells))
        raise EarsayError(f'{name} has no column "{column}". Its columns: {known}')
    present = {plain(row.cells.get(column, "")) for row in rows}
    for value in values:
        if value not in present:
            known = choices(value, present - {""})
            raise EarsayError(f'No recordings have the {column} "{value}". In {name}: {known}')
    return [row for row in rows if plain(row.cells.get(column, "")) in values]


def segment_of(row: Row, folder: Path, *, labelled: bool = True) -> Segment:
    start, end = row.number("start") or 0.0, row.number("end")
    if start < 0:
        raise EarsayError(f"{row.place}: start ({start:g} s) is negative. Correct the row.")
    if end is not None and end <= start:
        raise EarsayError(
            f"{row.place}: end ({end:g} s) is {'before' if end < start else 'at'} "
            f"start ({start:g} s). Correct the row or remove it."
        )
    label = plain(row.cells.get("label", "")) if labelled else ""
    return Segment(row.place, row.path(folder), label or None, start, end)
