"""What a corpus is to be built from, and which of it is there already."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from earsay.audio.clip import SUFFIXES
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.tables import read_table
from earsay.corpus.store import About, Corpus, Mark, Recording, is_corpus

VIDEO = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".m2ts", ".ts"}
MEDIA = SUFFIXES | VIDEO | {".wmv", ".flv", ".3gp", ".ogv", ".aac", ".wma", ".mka"}
_OPTIONS = {"language": "--language", "speaker": "--speaker", "consent": "--consent"}
_OPTIONS |= {"recogniser": "--recogniser", "transcript": "transcript"}


@dataclass(frozen=True)
class Source:
    path: Path
    language: str | None = None
    speaker: str | None = None
    consent: str | None = None
    recogniser: str | None = None
    transcript: str | None = None
    marks: tuple[Mark, ...] | None = None
    """Given by an import."""


def media_in(places: Sequence[PathLike]) -> list[Path]:
    found: dict[Path, Path] = {}
    for place in map(Path, places):
        if not place.exists():
            raise EarsayError(f"There is no file or folder {place}. Check the path.")
        paths = [] if place.is_dir() else [place]
        for folder, below, names in place.walk(follow_symlinks=True):
            below[:] = [n for n in below if n[0] != "." and not is_corpus(folder / n)]
            paths += [folder / n for n in names if n[0] != "." and Path(n).suffix.lower() in MEDIA]
        found |= {path.resolve(): path for path in sorted(paths)}
    if not found:
        raise EarsayError(f"There is no video or sound in {', '.join(map(str, places))}.")
    return list(found.values())


def transcribed(table: PathLike, encoding: str | None, like: Source) -> list[Source]:
    sources: dict[Path, Source] = {}
    for row in read_table(table, "file", encoding):
        if "text" not in row.cells:
            raise EarsayError(f'{Path(table).name} has no column "text". It needs file and text.')
        path, speaker = row.path(Path(table).parent), like.speaker or row.cells.get("speaker")
        source = replace(like, path=path, transcript=row.cells["text"], speaker=speaker or None)
        if sources.setdefault(path.resolve(), source).transcript != source.transcript:
            raise EarsayError(
                f"{row.place}: {path.name} has a second text. Keep one for each file."
            )
    return list(sources.values())


def identified(corpus: Corpus, sources: Sequence[Source]) -> Iterator[tuple[Source, str, About]]:
    """Give each source its folder's name in the corpus, which follows from its name and content."""
    hashes = {(a.name, a.folder, a.stamp): a.sha256 for r in corpus.recordings() for a in [r.about]}
    copies = Counter[str]()
    for source in sources:
        path, digest, stamp = source.path.absolute(), "", ""
        try:
            stamp = f"{path.stat().st_size} {path.stat().st_mtime_ns}"
            if not (digest := hashes.get((path.name, path.parent.name, stamp), "")):
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            pass  # It is reported with the other failures, when its turn comes.
        id = f"{re.sub(r'\W+', '_', path.stem)[:50]}-{digest[:10]}"
        copies[id.casefold()] += 1
        if (number := copies[id.casefold()]) > 1:
            id += f"-{number}"
        settings = {key: getattr(source, key) for key in _OPTIONS}
        yield source, id, About(path.name, path.parent.name, digest, stamp, **settings)


def reconcile(recording: Recording, wanted: About) -> None:
    """A speaker or a consent may be added later. Nothing that was stored is changed."""
    added = {}
    for key, option in _OPTIONS.items():
        before, now = getattr(recording.about, key), getattr(wanted, key)
        if before is None and now and key in ("speaker", "consent", "language"):
            added[key] = now
        elif now not in (None, before):
            raise EarsayError(
                f"{wanted.name} is in this corpus already, with another {option}. "
                f"Build into another folder, or remove {recording.path} first."
            )
    if added:
        recording.describe(**added)
