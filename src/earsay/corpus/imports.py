"""Read what other tools made as sources: tables of segments, and LJSpeech."""

import io
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from earsay.core.errors import EarsayError
from earsay.core.segments import segment_of
from earsay.core.tables import read_table, read_text
from earsay.corpus.sources import Source, transcribed
from earsay.corpus.store import SECOND, TO_THE_END, Mark

_OWN_COLUMNS = {"file", "label", "start", "end", ""}


def from_table(table: Path, encoding: str | None, like: Source) -> list[Source]:
    """Rows with labels are segments. Rows with text and no times are transcripts."""
    rows = read_table(table, "file", encoding)
    kind = next((name for name in ("label", "word", "text") if name in rows[0].cells), None)
    if kind is None:
        raise EarsayError(f'{table.name} has no column "label", "word" or "text". Add one.')
    if kind == "text" and "start" not in rows[0].cells:
        return transcribed(table, encoding, like)
    marks, speakers = defaultdict(list), defaultdict(set)
    for row in rows:
        segment = segment_of(row, table.parent)
        times = (
            round(SECOND * segment.start),
            round(SECOND * segment.end) if segment.end else TO_THE_END,
        )
        details = json.dumps({k: cell for k, cell in row.cells.items() if k not in _OWN_COLUMNS})
        marks[segment.path].append(
            Mark("label", *times, segment.label or "", details=details)
            if kind == "label"
            else Mark("word", *times, row.cells[kind], written=row.cells[kind])
        )
        speakers[segment.path].add(like.speaker or row.cells.get("speaker") or None)
    return [
        replace(like, path=path, marks=tuple(own), speaker=speaker if not others else None)
        for path, own in marks.items()
        for speaker, *others in [speakers[path]]
    ]


def is_ljspeech(metadata: Path) -> bool:
    if not (metadata.is_file() and metadata.with_name("wavs").is_dir()):
        return False
    with metadata.open("rb") as file:
        return b"|" in file.read(2000)


def from_ljspeech(metadata: Path, encoding: str | None, like: Source) -> list[Source]:
    """Its quotation marks belong to the text, so it is no CSV. The last field is what is said."""
    sources = []
    for number, line in enumerate(io.StringIO(read_text(metadata, encoding), newline=None), 1):
        name, *texts = (field.strip() for field in line.split("|"))
        if name and not texts:
            raise EarsayError(f"{metadata.name}, line {number}: expected name|text. Correct it.")
        if name:
            path = metadata.with_name("wavs") / f"{name.removesuffix('.wav')}.wav"
            sources.append(replace(like, path=path, transcript=texts[-1] or texts[0]))
    return sources
