"""Decode a video upright, and store its faces."""

from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from av.video.reformatter import VideoReformatter

from earsay.audio.clip import Clip
from earsay.audio.media import moving_picture, opened, origin
from earsay.core.questions import Array
from earsay.corpus.picture.faces import FaceFinder
from earsay.corpus.picture.speaker import NOBODY, speaking_tracks
from earsay.corpus.picture.tracks import Tracker
from earsay.corpus.store import FACES, FRAMES, MOUTH, SECOND, Mark, Recording

LARGEST = 1280
"""Pictures are shrunk to this many pixels on their longer side."""
_FACES = pa.schema(
    {"time": pa.int64(), "track": pa.int32(), "landmarks": pa.list_(pa.float32(), 2 * 468)}
    | {"mouth": pa.binary(MOUTH[0] * MOUTH[1])}
)


def pictures(path: Path) -> Iterator[tuple[int, Array, float]]:
    """Yield each frame's time, its RGB picture, and the factor back to its full size."""
    with opened(path) as container:
        if (stream := moving_picture(container)) is None:
            return
        start, last = origin(container), -1
        aspect, scaler = float(stream.sample_aspect_ratio or 1), VideoReformatter()
        for frame in container.decode(stream):
            if frame.time is None or (time := round((frame.time - start) * SECOND)) <= last:
                continue
            scale = max(1, frame.width * aspect / LARGEST, frame.height / LARGEST)
            size = round(frame.width * aspect / scale), round(frame.height / scale)
            image = scaler.reformat(frame, *size, "rgb24", threads=1).to_ndarray()
            yield time, np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90))), scale
            last = time


def store_faces(
    path: Path, recording: Recording, finder: FaceFinder, clip: Clip, words: Sequence[Mark]
) -> None:
    tracker, times, sightings = Tracker(finder), list[int](), []

    def faces() -> Iterator[tuple[int, int, Array, bytes]]:
        for time, image, scale in pictures(path):
            elapsed = (time - (times[-1] if times else 0)) / SECOND
            for track in tracker.see(image, time / SECOND):
                sightings.append((len(times), track.id, track.opening))
                # Sixteenths of a pixel are exact enough, and compress to half.
                points = np.round(16 * scale * track.landmarks).astype(np.complex64) / 16
                yield time, track.id, points.view(np.float32), track.mouth(image, elapsed).tobytes()
            times.append(time)

    options = {"use_dictionary": False, "use_byte_stream_split": ["landmarks.list.element"]}
    with pq.ParquetWriter(recording.path / FACES, _FACES, compression="zstd", **options) as writer:
        for rows in batched(faces(), 500, strict=False):
            writer.write_table(pa.table([*map(list, zip(*rows, strict=True))], schema=_FACES))
    stamps = np.array(times, np.int64)
    chosen = speaking_tracks(stamps, np.reshape(sightings, (-1, 3)), clip, words)
    frames = {"time": stamps, "track": pa.array(chosen, pa.int32(), mask=chosen == NOBODY)}
    pq.write_table(pa.table(frames), recording.path / FRAMES)
