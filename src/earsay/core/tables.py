"""Tables as people save them, and tables that spreadsheets open safely."""

import csv
import gzip
import io
import json
import math
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from earsay.core.errors import EarsayError, choices
from earsay.core.files import PathLike, with_suffix, write_file

MOST_BYTES = 200_000_000
SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"\s*[+-]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+)?\s*")
HEADER_WITHIN = 50
"""Lines of title and notes that may stand above the header."""


@dataclass(frozen=True)
class Row:
    place: str
    """For messages: the table's name and the line."""
    cells: dict[str, str]
    """Text by lower-case column name."""

    def number(self, column: str) -> float | None:
        """Read a cell with a decimal point or comma. An empty one is None."""
        if not (text := self.cells.get(column)):
            return None
        try:
            if math.isfinite(
                number := float(unicodedata.normalize("NFKC", text).replace(",", "."))
            ):
                return number
        except ValueError:
            pass
        raise EarsayError(f'{self.place}: {column} is "{text}", not a number. Correct the row.')

    def path(self, folder: Path) -> Path:
        """Read the column "file", which is absolute or relative to the table's folder."""
        if not self.cells["file"]:
            raise EarsayError(f"{self.place}: the file is not named. Correct the row or remove it.")
        return folder / self.cells["file"].replace("\\", "/")


def plain(text: str) -> str:
    """Make text that looks the same compare the same."""
    return unicodedata.normalize("NFC", text.strip())


def read_text(path: Path, encoding: str | None, most: int = MOST_BYTES) -> str:
    if not path.is_file():
        raise EarsayError(f"There is no file {path}. Check the path.")
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            if path.stat().st_size > most or len(raw := file.read(most + 1)) > most:
                raise EarsayError(f"{path} is over {most // 10**6} MB. Split it.")
        return raw.decode(encoding or json.detect_encoding(raw))  # follows a byte-order mark
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EarsayError(f"{path} is damaged or cut short. Fetch it again.") from error
    except LookupError as error:
        raise EarsayError(f'There is no encoding "{encoding}". Try cp932 or cp1252.') from error
    except UnicodeError as error:
        raise EarsayError(
            f"{path.name} is not text in the {encoding or 'UTF-8'} encoding. Save it as UTF-8, "
            "or name its encoding, such as --encoding cp932 for Shift JIS or --encoding cp1252."
        ) from error


def _lines(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(1_000_000)  # Under the wrong separator, a wide table's line is one cell.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise EarsayError(f"{name}, line {reader.line_num}: {error}. Check its quotes.") from error


def find_header(name: str, text: str, key: str | None) -> tuple[int, str, list[str]]:
    """Return the line that names the column `key`, the separator, and the columns' names.

    A `key` of None means that there is no header, and the columns are numbered.
    """
    top = "".join(text[:1_000_000].splitlines(keepends=True)[:HEADER_WITHIN])
    lines = [
        (line, separator, [plain(cell) for cell in cells])
        for separator in SEPARATORS
        for line, cells in _lines(name, top, separator)
    ]
    if not lines:
        raise EarsayError(f"{name} is empty.")
    widest = max(lines, key=lambda found: (found[0] == lines[0][0], len(found[2])))
    if key is None:
        return 0, widest[1], [str(place + 1) for place in range(len(widest[2]))]
    headers = [found for found in lines if key in map(str.casefold, found[2])]
    if all(map(_NUMBER.fullmatch, widest[2])) and "0" not in widest[2][:1]:
        raise EarsayError(
            f"{name} has no header: its first line is all numbers. "
            "Add a line that names the columns. For qcnn, --no-header numbers them instead."
        )
    if not headers:
        seen = choices(key, (cell[:30] for cell in widest[2]))
        raise EarsayError(f'{name} has no column "{key}". Its first line has: {seen}')
    line, separator, columns = max(headers, key=lambda found: len(found[2]))
    for column, count in Counter(map(str.casefold, filter(None, columns))).items():
        if count > 1:
            raise EarsayError(f'{name} has two columns "{column}". Rename or remove one.')
    return line, separator, columns


def read_table(path: PathLike, key: str, encoding: str | None = None) -> list[Row]:
    """Read the rows under the first line that names the column `key`."""
    name, text = Path(path).name, read_text(Path(path), encoding)
    header_line, separator, columns = find_header(name, text, key)
    columns = [column.casefold() for column in columns]
    rows = []
    for line, cells in _lines(name, text, separator):
        if line > header_line:
            if any(cells[len(columns) :]):
                raise EarsayError(
                    f"{name}, line {line}: {len(cells)} cells under {len(columns)} columns. "
                    f"Put quotes around cells that contain {separator!r}."
                )
            cells += [""] * (len(columns) - len(cells))
            rows.append(Row(f"{name}, line {line}", dict(zip(columns, cells, strict=False))))
    if not rows:
        raise EarsayError(f"{name} has a header but no rows.")
    return rows


def inert(cell: object) -> object:
    """Spreadsheets run text that starts like a formula, unless an apostrophe comes first."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and not _NUMBER.fullmatch(str(cell)) else cell


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, columns))
    writer.writerows(map(inert, row) for row in rows)
    return text.getvalue().encode()


def write_table(path: PathLike, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_file(with_suffix(path, ".csv"), as_csv(columns, rows))
