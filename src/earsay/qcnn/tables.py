"""Large tables: read one as people save it, tell its numbers from its text, and write it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from earsay.core.errors import EarsayError, choices
from earsay.core.files import PathLike, new_file, with_suffix
from earsay.core.tables import as_csv, find_header, inert, plain, read_text

MOST_BYTES = 2_000_000_000
_MISSING = pa.array(["", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."])
_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|inf)$"
_GROUPED = r"^[+-]?[1-9]\d{0,2}(%s\d{3})+(%s\d+)?$"
_SPELLINGS = {
    "−": "-",
    "^#.*!$": "",  # a spreadsheet's error
    r"(\d)[ '](\d{3})": r"\1\2",
    r"^(?:\(([\d.,]+)\)|([\d.,]*\d)-)$": r"-\1\2",
}
_BARE = r"^(-\d+\.?\d*|\w[\w .-]*|)$"
MOSTLY = 0.7


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: pa.Table
    """All text, exactly as in the file."""
    separator: str

    def find(self, column: str) -> str:
        """The file's own spelling of a column's name."""
        names = {plain(name).casefold(): name for name in self.cells.column_names}
        if (found := names.get(plain(column).casefold())) is None:
            known = choices(column, self.cells.column_names)
            raise EarsayError(f'{self.name} has no column "{column}". Its columns: {known}')
        return str(found)

    def text(self, column: str) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(self.cells[self.find(column)])

    def frame(
        self, columns: Collection[str], numeric: Collection[str] | None = None
    ) -> pd.DataFrame:
        """Without `numeric`, a column is numbers if all its cells can be."""
        found = {}
        for column in columns:
            found[column] = text = self.text(column)
            if numeric is None or column in numeric:
                found[column] = self._numbers(column, text, required=numeric is not None)
        return pd.DataFrame(pa.table(found).to_pandas())

    def _numbers(self, column: str, text: pa.ChunkedArray, *, required: bool) -> pa.ChunkedArray:
        try:
            return text.cast(pa.float64())
        except pa.ArrowInvalid:
            lower = pc.utf8_lower(pc.utf8_normalize(text, "NFKC"))
        for spelling, usual in _SPELLINGS.items():
            lower = pc.replace_substring_regex(lower, spelling, usual)
        cells = self._with_points(column, pc.if_else(pc.is_in(lower, _MISSING), None, lower))
        fits = pc.match_substring_regex(cells, _NUMBER)
        if (odd := pc.index(fits, False).as_py()) < 0:
            return cells.cast(pa.float64())
        varied = pc.count_distinct(cells).as_py() > min(10, MOSTLY * len(cells))
        amounts = varied and pc.mean(fits).as_py() > MOSTLY
        if required or amounts:
            raise EarsayError(
                f'{self.name}, row {odd + 1} under the header: {column} is "{text[odd]}", where '
                "other rows have numbers. Correct the cell, or empty it."
            )
        return text

    def _with_points(self, column: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        """Rewrite decimal commas, and drop the marks between thousands."""
        commas = cells.filter(pc.match_substring(cells, ","))
        if not len(commas):
            return cells
        if pc.all(pc.match_substring_regex(commas, _GROUPED % (",", r"\."))).as_py():
            if pc.any(pc.match_substring_regex(cells, r"\.|,.*,")).as_py():
                return pc.replace_substring(cells, ",", "")
            if self.separator != ";":
                raise EarsayError(
                    f'{self.name}: in {column}, the comma of "{commas[0]}" may mark decimals or '
                    "thousands. Save the numbers with decimal points and no grouping."
                )
        grouped = pc.match_substring_regex(cells, _GROUPED % (r"\.", ","))
        cells = pc.if_else(grouped, pc.replace_substring(cells, ".", ""), cells)
        return pc.replace_substring(cells, ",", ".")


def read_sheet(path: PathLike, key: str, encoding: str | None, *, header: bool = True) -> Sheet:
    """Read the rows under the line that names `key`. With no header, columns are numbered."""
    name, text = Path(path).name, read_text(Path(path), encoding, MOST_BYTES)
    line, separator, columns = find_header(name, text, key.casefold() if header else None)
    unnamed = [f"column {place}" for place, column in enumerate(columns, 1) if not column]
    columns = [column or f"column {place}" for place, column in enumerate(columns, 1)]
    try:
        cells = csv.read_csv(
            pa.BufferReader(text.encode()),
            csv.ReadOptions(skip_rows=line, column_names=columns, block_size=2**24),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                invalid_row_handler=lambda row: (
                    "error" if row.text.strip(separator + " ") else "skip"
                ),
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.string())),
        )
    except pa.ArrowInvalid as error:
        raise EarsayError(f"{name}: {error}. Correct that row.") from error
    cells = cells.drop_columns([c for c in unnamed if pc.all(pc.equal(cells[c], "")).as_py()])
    filled = pa.repeat(False, len(cells))
    for column in cells.columns:
        filled = pc.or_(filled, pc.not_equal(column, ""))
    if not pc.any(filled).as_py():
        raise EarsayError(f"{name} has a header but no rows.")
    return Sheet(name, cells if pc.all(filled).as_py() else cells.filter(filled), separator)


def write_sheet(path: PathLike, cells: pa.Table) -> None:
    """As `write_table` does, but columns of plain numbers and words never pass through Python."""
    columns, quoting = cells.columns, "none"
    for place, column in enumerate(columns):
        if (
            column.type == pa.string()
            and not pc.all(pc.match_substring_regex(column, _BARE)).as_py()
        ):
            columns[place] = pa.array(map(inert, column.to_pylist()), pa.large_string())
            if pc.any(pc.match_substring_regex(column, r'[",\r\n]')).as_py():
                quoting = "needed"
    with new_file(with_suffix(path, ".csv")) as draft, draft.open("wb") as file:
        file.write(as_csv(cells.column_names, []))
        options = csv.WriteOptions(include_header=False, quoting_style=quoting, eol="\r\n")
        csv.write_csv(pa.table(columns, cells.column_names), file, options)
