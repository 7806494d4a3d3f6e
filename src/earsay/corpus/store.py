"""A corpus on disk: a folder for each recording, which appears whole or not at all."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import soundfile

from earsay.audio.clip import Clip
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, new_folder, write_file
from earsay.core.questions import Array

FORMAT = 1
MARKER, ABOUT, AUDIO, MARKS = "corpus.json", "recording.json", "audio.flac", "marks.parquet"
FRAMES, FACES = "frames.parquet", "faces.parquet"
MOUTH = 32, 64
SECOND = 1_000_000
"""All stored times are microseconds from the start of the source file."""
TO_THE_END = 2**62

type Tier = Literal["word", "phone", "label"]


@dataclass(frozen=True)
class Mark:
    tier: Tier
    start: int
    end: int
    text: str
    """A word is in lower case, and spelt as it was said: "two", not "2"."""
    confidence: float = 1.0
    written: str = ""
    """The text's own form with its punctuation, on the first of the words that say it."""
    details: str = "{}"
    """The other columns of an imported table's row, as JSON."""


_MARKS = pa.schema(
    {"tier": pa.string(), "start": pa.int64(), "end": pa.int64(), "text": pa.string()}
    | {"confidence": pa.float64(), "written": pa.string(), "details": pa.string()}
)


@dataclass(frozen=True, eq=False)
class Faces:
    times: Array
    landmarks: Array
    """(frames, 468, 2): MediaPipe's points, in pixels of the upright picture."""
    mouths: Array
    """(frames, 32, 64) grey levels."""


@dataclass(frozen=True)
class About:
    """Where a recording came from."""

    name: str
    folder: str
    """The name of the source's folder, which tells namesakes apart."""
    sha256: str
    stamp: str
    """The source's size and time, by which a resumed build knows it without reading it."""
    language: str | None = None
    speaker: str | None = None
    consent: str | None = None
    recogniser: str | None = None
    transcript: str | None = None


@dataclass(frozen=True)
class Recording:
    path: Path
    about: About

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            return cls(path, About(**json.loads((path / ABOUT).read_bytes())))
        except (OSError, ValueError, TypeError) as error:
            raise EarsayError(f"{path} is damaged. Remove it and build again.") from error

    @property
    def audio(self) -> Path:
        return self.path / AUDIO

    @cached_property
    def seconds(self) -> float:
        return float(soundfile.info(self.audio).duration)

    def table(self, name: str, filters: object = None) -> pa.Table:
        try:
            if filters:
                return pq.read_table(self.path / name, filters=filters)
            # This way takes a quarter of the time, which counts over thousands of small files.
            return pq.ParquetFile(self.path / name).read(use_threads=False)
        except (OSError, pa.ArrowException) as error:
            raise EarsayError(f"{self.path} is damaged. Remove it and build again.") from error

    def marks(self, tier: Tier | None = None) -> list[Mark]:
        rows = self.table(MARKS).to_pylist()
        return [Mark(**row) for row in rows if tier in (None, row["tier"])]

    def counts(self) -> Counter[str]:
        """Of each tier's marks, of frames and of "faceless" frames, without building any."""
        counts = Counter[str](self.table(MARKS)["tier"].to_pylist())
        if (self.path / FRAMES).exists():
            tracks = self.table(FRAMES)["track"]
            counts.update(frames=len(tracks), faceless=tracks.null_count)
        return counts

    def clip(self, start: int = 0, end: int | None = None) -> Clip:
        with soundfile.SoundFile(self.audio) as file:
            rate = file.samplerate
            first = file.seek(min(max(start, 0) * rate // SECOND, file.frames))
            count = -1 if end is None else max(end * rate // SECOND - first, 0)
            return Clip(file.read(count, "float32"), rate)

    def frames(self) -> tuple[Array, Array]:
        """Each video frame's time, and whether the speaker's face is in it. Empty without video."""
        if not (self.path / FRAMES).exists():
            return np.empty(0, int), np.empty(0, bool)
        frames = self.table(FRAMES)
        return frames["time"].to_numpy(), frames["track"].is_valid().to_numpy()

    def faces(self, start: int = 0, end: int = TO_THE_END) -> Faces:
        """The speaker's face in the frames between two times that show it."""
        if not (self.path / FRAMES).exists():
            return Faces(np.empty(0, int), np.empty((0, 468, 2)), np.empty((0, *MOUTH), np.uint8))
        within = [("time", ">=", start), ("time", "<", end)]
        faces, frames = (self.table(name, filters=within) for name in (FACES, FRAMES))
        times = faces["time"].to_numpy()
        own = frames["track"].take(np.searchsorted(frames["time"].to_numpy(), times))
        kept = faces.filter(own.to_numpy() == faces["track"].to_numpy())
        return Faces(
            kept["time"].to_numpy(),
            kept["landmarks"].combine_chunks().flatten().to_numpy().reshape(-1, 468, 2),
            np.frombuffer(b"".join(kept["mouth"].to_pylist()), np.uint8).reshape(-1, *MOUTH),
        )

    def write_marks(self, marks: Iterable[Mark]) -> None:
        rows = [vars(mark) for mark in sorted(marks, key=lambda mark: mark.start)]
        pq.write_table(pa.Table.from_pylist(rows, _MARKS), sink := pa.BufferOutputStream())
        write_file(self.path / MARKS, sink.getvalue().to_pybytes())

    def describe(self, **changes: str | None) -> None:
        about = asdict(self.about) | changes
        write_file(self.path / ABOUT, json.dumps(about, ensure_ascii=False, indent=1).encode())


def is_corpus(path: PathLike) -> bool:
    return (Path(path) / MARKER).is_file()


class Corpus:
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        try:
            version = int(json.loads((self.folder / MARKER).read_bytes())["format"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise EarsayError(
                f"{folder} is not a corpus. Check the path, or make one with `earsay corpus build`."
            ) from error
        if version > FORMAT:
            raise EarsayError(f"{folder} was made by a newer Earsay. Upgrade to open it.")

    @classmethod
    def open_or_create(cls, folder: PathLike) -> Self:
        if not is_corpus(folder):
            with new_folder(folder) as draft:
                write_file(draft / MARKER, json.dumps({"format": FORMAT}).encode())
        return cls(folder)

    def recordings(self) -> list[Recording]:
        return [Recording.open(path) for path in sorted(self.folder.glob("recordings/[!.]*/"))]

    def named(self) -> dict[str, Recording]:
        """Each recording by its source's name, with a folder before it where two share one."""
        recordings = self.recordings()
        options = [
            (r.about.name, f"{r.about.folder}/{r.about.name}", f"{r.path.name}/{r.about.name}")
            for r in recordings
        ]
        uses = Counter(name.casefold() for names in options for name in names)
        return {
            next((name for name in names if uses[name.casefold()] == 1), names[-1]): recording
            for names, recording in zip(options, recordings, strict=True)
        }

    @contextmanager
    def adding(self, id: str, about: About) -> Iterator[Recording]:
        with new_folder(self.folder / "recordings" / id) as draft:
            (recording := Recording(draft, about)).describe()
            yield recording
