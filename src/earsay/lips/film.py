"""Draw lips, and write pictures and sound as an MP4."""

from collections.abc import Iterable
from fractions import Fraction
from heapq import merge

import av
import cv2
import numpy as np

from earsay.audio.clip import LONGEST_SECONDS, SYNTHETIC
from earsay.audio.media import sound_blocks
from earsay.core.files import PathLike, new_file, with_suffix
from earsay.core.questions import Array
from earsay.corpus.store import SECOND
from earsay.lips.footage import FPS

WIDTH, HEIGHT = 480, 360
EYES = 360
"""Pixels between the eyes' corners, which lie above the picture."""
SOUND_RATE = 48_000
_PAPER, _LIPS, _INSIDE, _LINE = (245, 240, 232), (190, 85, 90), (45, 20, 25), (150, 140, 130)
_BLANK = np.full((HEIGHT, WIDTH, 3), _PAPER, np.uint8)


def drawn(lips: Array) -> Array:
    """An RGB picture of landmarks whose origin is at the top of the upper lip."""
    picture = _BLANK.copy()
    points = (16 * (EYES * lips + (WIDTH / 2, HEIGHT / 4))).astype(np.int32)
    outer, inner, jaw = np.split(points, [20, 40])
    cv2.polylines(picture, [jaw], False, _LINE, 2, cv2.LINE_AA, shift=4)
    cv2.fillPoly(picture, [outer], _LIPS, cv2.LINE_AA, shift=4)
    cv2.fillPoly(picture, [inner], _INSIDE, cv2.LINE_AA, shift=4)
    return picture


def write_film(path: PathLike, pictures: Iterable[tuple[int, Array]], sound: PathLike) -> None:
    """pictures: times in microseconds, with RGB arrays. The file is tagged as synthetic."""

    def heard() -> Iterable[tuple[int, Array]]:
        done = 0
        for samples, _ in sound_blocks(sound, SOUND_RATE, LONGEST_SECONDS):
            yield done * SECOND // SOUND_RATE, samples
            done += len(samples)

    with new_file(with_suffix(path, ".mp4")) as draft, av.open(draft, "w", "mp4") as file:
        file.metadata["comment"] = SYNTHETIC
        video = file.add_stream("libx264", FPS, {"preset": "superfast", "crf": "20"})
        audio = file.add_stream("aac", SOUND_RATE, layout="mono")
        video.codec_context.time_base = Fraction(1, SECOND)
        video.codec_context.thread_type = "FRAME"
        first = next(pictures := iter(pictures))
        # The encoder takes only even sizes.
        height, width = first[1].shape[:2]
        video.codec_context.height, video.codec_context.width = height // 2 * 2, width // 2 * 2
        for time, data in merge([first], pictures, heard(), key=lambda item: item[0]):
            if data.ndim == 1:
                block = av.AudioFrame.from_ndarray(data[None], "fltp", "mono")
                block.rate = SOUND_RATE
                file.mux(audio.encode(block))
            else:
                frame = av.VideoFrame.from_ndarray(data, "rgb24")
                frame.pts, frame.time_base = time, Fraction(1, SECOND)
                file.mux(video.encode(frame))
        file.mux([*video.encode(None), *audio.encode(None)])
