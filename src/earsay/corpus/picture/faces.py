"""Find faces and their 468 landmarks, with MediaPipe's two networks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from earsay.core.questions import Array
from earsay.corpus.downloads import FACE_DETECTOR, FACE_LANDMARKS
from earsay.corpus.landmarks import EYE_CORNERS

SIDE, CELLS = 192, 48
"""Both networks see a square of this many pixels, which the detector divides into cells."""
MARGIN = 1.5
MOST_FACES = 8


@dataclass(frozen=True)
class Frame:
    """A square of the picture. Points are complex numbers, x + iy, in pixels."""

    centre: complex
    across: complex
    """From its left edge to its right."""

    @classmethod
    def around(cls, landmarks: Array) -> Self:
        left, right = landmarks[EYE_CORNERS]
        turn = (right - left) / abs(right - left)
        upright = landmarks / turn
        low = complex(upright.real.min(), upright.imag.min())
        size = complex(upright.real.max(), upright.imag.max()) - low
        return cls((low + size / 2) * turn, MARGIN * max(size.real, size.imag) * turn)

    def overlaps(self, other: Frame) -> bool:
        return abs(self.centre - other.centre) < 0.3 * max(abs(self.across), abs(other.across))

    def cut(self, image: Array, width: int, height: int) -> Array:
        step = self.across / width
        corner = self.centre - step * complex(width, height) / 2
        matrix = [[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(image, np.array(matrix), (width, height), flags=flags))


class _Network:
    def __init__(self, path: Path) -> None:
        self._model = Interpreter(str(path), num_threads=1)
        self._model.allocate_tensors()
        self._input = self._model.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._model.get_output_details()]

    def __call__(self, image: Array) -> list[Array]:
        self._model.set_tensor(self._input, image[None])
        self._model.invoke()
        return [self._model.get_tensor(index).squeeze() for index in self._outputs]


class FaceFinder:
    def __init__(self, folder: Path) -> None:
        cv2.setNumThreads(1)
        self._detector = _Network(folder / FACE_DETECTOR)
        self._mesh = _Network(folder / FACE_LANDMARKS)

    def detect(self, image: Array) -> list[Frame]:
        scale = max(image.shape) / SIDE
        small = cv2.resize(image, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
        square = np.full((SIDE, SIDE, 3), -1, np.float32)
        square[: small.shape[0], : small.shape[1]] = small / np.float32(127.5) - 1
        boxes, logits = self._detector(square)
        found: list[Frame] = []
        for cell in sorted(np.flatnonzero(logits > 0.4), key=lambda cell: -logits[cell]):
            offset, size, left_eye, right_eye = boxes[cell, :8].view(np.complex64).tolist()
            anchor = complex(cell % CELLS + 0.5, cell // CELLS + 0.5) * SIDE / CELLS
            turn = np.exp(1j * np.angle(right_eye - left_eye))
            frame = Frame(scale * (anchor + offset), scale * MARGIN * size.real * turn)
            if not any(map(frame.overlaps, found)):
                found.append(frame)
        return found[:MOST_FACES]

    def landmarks(self, image: Array, frame: Frame) -> Array | None:
        """None if there is no face in the frame."""
        points, logit = self._mesh(frame.cut(image, SIDE, SIDE) / np.float32(255))
        if logit < 0:
            return None
        within = points[0::3] + 1j * points[1::3] - complex(SIDE, SIDE) / 2
        return np.asarray(frame.centre + within * frame.across / SIDE)
