"""The front end of every task: one face, steadied, at 25 frames a second."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from earsay.audio.clip import LONGEST_SECONDS
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.questions import Array
from earsay.corpus import downloads
from earsay.corpus.landmarks import EYE_CORNERS, INNER_LIPS, JAW, OUTER_LIPS, RIGID
from earsay.corpus.store import MOUTH, SECOND, Recording

FPS = 25
FRAME = SECOND // FPS
LONGEST_HOLD = SECOND // 4
"""A picture stands for the moments around it, but not further away than this."""
POINTS = OUTER_LIPS + INNER_LIPS + JAW


@dataclass(frozen=True, eq=False)
class Footage:
    mouths: Array
    """(frames, 32, 64) grey levels; all zero where there is no face."""
    lips: Array
    """(frames, 53, 2): both rings of the lips, then the jaw. The unit is the eyes' span."""

    @property
    def seen(self) -> Array:
        return np.asarray(self.mouths.any(axis=(1, 2)))


def lips_of(landmarks: Array) -> Array:
    """From (..., 468) points as x + iy, undo the head's place, size and roll."""
    eyes = np.diff(landmarks[..., EYE_CORNERS])
    points = (landmarks[..., POINTS] - landmarks[..., RIGID].mean(axis=-1, keepdims=True)) / eyes
    return np.stack([points.real, points.imag], axis=-1, dtype=np.float32)


def opening_and_width(lips: Array) -> Array:
    """(..., 2): between the inner lips' middles, and between the mouth's corners."""
    return np.asarray(np.linalg.norm(lips[..., [35, 10], :] - lips[..., [25, 0], :], axis=-1))


def stored(recording: Recording, first: int, count: int) -> Footage:
    """`count` frames of a recording, from frame number `first`."""
    grid = (first + np.arange(count)) * FRAME
    footage = Footage(np.zeros((count, *MOUTH), np.uint8), np.zeros((count, len(POINTS), 2), "f4"))
    faces = recording.faces(int(grid[0]) - LONGEST_HOLD, int(grid[-1]) + LONGEST_HOLD)
    if len(faces.times):
        times = recording.frames()[0]
        nearest = times[np.searchsorted((times[1:] + times[:-1]) / 2, grid)]
        seen = np.isin(nearest, faces.times) & (np.abs(nearest - grid) <= LONGEST_HOLD)
        rows = np.searchsorted(faces.times, nearest[seen])
        footage.mouths[seen] = faces.mouths[rows]
        footage.lips[seen] = lips_of(faces.landmarks[rows] @ np.array([1, 1j]))
    return footage


def watched(path: PathLike) -> Iterator[tuple[Array, Array]]:
    """Yield each frame's mouth and lips. The largest face is followed while it stays."""
    from earsay.corpus.picture.faces import FaceFinder
    from earsay.corpus.picture.tracks import Tracker
    from earsay.corpus.picture.video import pictures

    tracker, followed, frame, last = Tracker(FaceFinder(downloads.face_models())), None, 0, 0
    nobody = np.zeros(MOUTH, np.uint8), np.zeros((len(POINTS), 2), np.float32)
    shots = pictures(Path(path))
    if (shot := next(shots, None)) is None:
        raise EarsayError(f"{path} has no picture. Give a video.")
    for following in chain(shots, [None]):
        time, image, _ = shot
        if time > LONGEST_SECONDS * SECOND:
            raise EarsayError(f"{path} is longer than {LONGEST_SECONDS} s. Split it.")
        # Each moment takes the nearest picture, and pictures that none takes are not tracked.
        until = (time + following[0]) // 2 if following else time + max(time - last, FRAME) // 2
        if frame * FRAME <= until:
            tracks, face = tracker.see(image, time / SECOND), nobody
            if track := max(tracks, key=lambda t: (t.id == followed, abs(t.eyes)), default=None):
                face = track.mouth(image, (time - last) / SECOND), lips_of(track.landmarks)
            followed, last = track.id if track else followed, time
            while frame * FRAME <= until:
                yield face if abs(frame * FRAME - time) <= LONGEST_HOLD else nobody
                frame += 1
        shot = following or shot
    if followed is None:
        raise EarsayError(
            f"No face was found in {path}. Give a video that shows one from the front."
        )
