"""Follow each face from frame to frame, until it leaves or the picture cuts."""

from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from earsay.core.questions import Array
from earsay.corpus.landmarks import EYE_CORNERS, INNER_LIPS, OUTER_LIPS, RIGID
from earsay.corpus.picture.faces import FaceFinder, Frame
from earsay.corpus.store import MOUTH

LOOK_AGAIN = 0.2
"""Seconds between searches for more faces."""
CUT = 14
"""A face whose grey levels change more than this from one frame to the next is another shot."""
STEADYING = 0.25
"""Seconds over which the mouth's frame settles, so that it follows the head and not the lips."""


@dataclass
class Track:
    id: int
    landmarks: Array
    frame: Frame
    look: Array
    mouth_frame: Frame | None = None
    """Its centre is relative to the rigid part of the face."""

    @property
    def eyes(self) -> complex:
        left, right = self.landmarks[EYE_CORNERS]
        return complex(right - left)

    @property
    def opening(self) -> float:
        upper, lower = self.landmarks[INNER_LIPS[5::10]]
        return float(((lower - upper) / self.eyes).imag)

    def mouth(self, image: Array, seconds_since_last: float) -> Array:
        anchor = self.landmarks[RIGID].mean()
        now = Frame(self.landmarks[OUTER_LIPS[::5]].mean() - anchor, self.eyes)
        before, share = self.mouth_frame or now, 1 - np.exp(-seconds_since_last / STEADYING)
        self.mouth_frame = steady = Frame(
            before.centre + share * (now.centre - before.centre),
            before.across + share * (now.across - before.across),
        )
        return _grey(image, Frame(anchor + steady.centre, 1.15 * steady.across), *MOUTH)


def _grey(image: Array, frame: Frame, height: int, width: int) -> Array:
    large = cv2.cvtColor(frame.cut(image, 3 * width, 3 * height), cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA))


def _look(image: Array, frame: Frame) -> Array:
    return _grey(image, frame, 16, 16).astype(np.float32)


class Tracker:
    def __init__(self, finder: FaceFinder) -> None:
        self._finder, self._ids, self._searched = finder, count(), -np.inf
        self._tracks: list[Track] = []

    def see(self, image: Array, seconds: float) -> list[Track]:
        """Return the faces in this picture."""
        kept: list[Track] = []
        for track in self._tracks:
            same_shot = np.abs(_look(image, track.frame) - track.look).mean() < CUT
            if same_shot and (found := self._finder.landmarks(image, track.frame)) is not None:
                track.landmarks, track.frame = found, Frame.around(found)
                track.look = _look(image, track.frame)
                kept += [] if _among(track.frame, kept) else [track]
        if len(kept) < max(1, len(self._tracks)) or seconds - self._searched >= LOOK_AGAIN:
            self._searched = seconds
            for frame in self._finder.detect(image):
                if not _among(frame, kept) and (begun := self._begin(image, frame)):
                    kept.append(begun)
        self._tracks = kept
        return kept

    def _begin(self, image: Array, frame: Frame) -> Track | None:
        for _ in range(2):  # The detector's frame is rough, and the landmarks give a better one.
            if (found := self._finder.landmarks(image, frame)) is None:
                return None
            frame = Frame.around(found)
        return Track(next(self._ids), np.asarray(found), frame, _look(image, frame))


def _among(frame: Frame, tracks: list[Track]) -> bool:
    return any(frame.overlaps(track.frame) for track in tracks)
