"""Make videos out of GRID's clips, for benchmarks and tests."""

from fractions import Fraction

import av
import numpy as np

from earsay.audio.clip import read_clip

RATE, FPS = 16_000, 25


def frames_of(path):
    with av.open(path) as file:
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


def sound_of(path, seconds=3):
    samples = read_clip(path, RATE).samples
    return np.pad(samples, (0, seconds * RATE))[: seconds * RATE]


def write_video(path, timed_frames, samples, size=(360, 288), sound_starts=0.0, rotation=0):
    """timed_frames: pairs of seconds and a picture. `samples` may be None."""
    with av.open(path, "w") as file:
        video = file.add_stream("libx264", FPS, {"preset": "ultrafast", "crf": "20"})
        video.codec_context.width, video.codec_context.height = size
        video.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            video.set_display_rotation(rotation)
        if samples is not None:
            audio = file.add_stream("aac" if path.suffix == ".mp4" else "flac", RATE, layout="mono")
            frame = av.AudioFrame.from_ndarray(np.float32(samples)[None], "fltp", "mono")
            frame.rate, frame.pts, frame.time_base = (
                RATE,
                round(sound_starts * RATE),
                Fraction(1, RATE),
            )
            file.mux(audio.encode(frame) + audio.encode(None))
        for seconds, picture in timed_frames:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = round(1000 * seconds), Fraction(1, 1000)
            file.mux(video.encode(frame))
        file.mux(video.encode(None))
    return path


def join_clips(path, clips):
    frames = (
        (3 * number + index / FPS, picture)
        for number, clip in enumerate(clips)
        for index, picture in enumerate(frames_of(clip))
    )
    return write_video(path, frames, np.concatenate([sound_of(clip) for clip in clips]))
