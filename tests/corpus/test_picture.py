import numpy as np
import pytest
from support import shared
from videos import FPS, RATE, frames_of, sound_of, write_video

TEXT = "bin blue at f two now"


@pytest.fixture(scope="module")
def plain(clip, transcribe):
    return transcribe({clip: TEXT})[clip.name]


def timed(pictures, start=0.0):
    return [(start + index / FPS, picture) for index, picture in enumerate(pictures)]


def opening(faces):
    return np.linalg.norm(faces.landmarks[:, 13] - faces.landmarks[:, 14], axis=1)


def starts(recording):
    return np.array([word.start / 1e6 for word in recording.marks("word")[1:]])


def test_every_frame_has_landmarks_and_a_mouth_that_opens_with_the_speech(plain):
    faces = plain.faces()
    assert faces.times.tolist() == list(range(0, 3_000_000, 40_000))
    assert faces.mouths.shape == (75, 32, 64)
    assert 0.95 < faces.times[opening(faces).argmax()] / 1e6 < 2.12
    darkness = -faces.mouths[:, 12:20, 24:40].mean(axis=(1, 2))
    assert abs(np.corrcoef(opening(faces), darkness)[0, 1]) > 0.5


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize("late", ["sound", "picture"])
def test_a_late_track_stays_in_step(clip, plain, transcribe, tmp_path, late, suffix):
    frames, cut = timed(frames_of(clip)), 0.4 * (late == "sound")
    frames = frames[10:] if late == "picture" else frames
    path = write_video(
        tmp_path / f"a{suffix}", frames, sound_of(clip)[int(cut * RATE) :], sound_starts=cut
    )
    (found,) = transcribe({path: TEXT}).values()
    assert starts(found) == pytest.approx(starts(plain), abs=0.025)
    assert found.faces().times[0] == (400_000 if late == "picture" else 0)


def test_a_rotated_video_with_dropped_frames_keeps_its_times(clip, plain, transcribe, tmp_path):
    kept = [index for index in range(75) if (index % 3 and not 30 < index < 40) or index == 0]
    frames = timed(np.rot90(picture, -1) for picture in frames_of(clip))
    path = write_video(
        tmp_path / "a.mp4", [frames[i] for i in kept], sound_of(clip), (288, 360), rotation=90
    )
    faces, whole = transcribe({path: TEXT})["a.mp4"].faces(), plain.faces()
    assert faces.times.tolist() == whole.times[kept].tolist()
    assert np.abs(faces.landmarks - whole.landmarks[kept]).mean() < 1


def test_missing_faces_are_marked_and_a_cut_starts_a_new_track(clip, transcribe, tmp_path):
    own, other = frames_of(clip), frames_of(shared("grid_others/lbax4n.mp4"))
    pictures = own[:20] + [0 * own[0]] * 10 + own[30:60] + other[60:]
    path = write_video(tmp_path / "a.mkv", timed(pictures), sound_of(clip))
    tracks = transcribe({path: TEXT})["a.mkv"].table("frames.parquet")["track"].to_pylist()
    assert tracks == [0] * 20 + [None] * 10 + [1] * 30 + [2] * 15


@pytest.mark.parametrize("side", [1, -1])
def test_of_two_faces_the_speakers_is_chosen(clip, transcribe, tmp_path, side):
    other = np.roll(frames_of(shared("grid_others/lbax4n.mp4")), 37, axis=0)
    pictures = [np.hstack(pair[::side]) for pair in zip(frames_of(clip), other, strict=True)]
    path = write_video(tmp_path / "a.mkv", timed(pictures), sound_of(clip), (720, 288))
    (found,) = transcribe({path: TEXT}).values()
    assert set(found.table("faces.parquet")["track"].to_pylist()) == {0, 1}
    assert ((found.faces().landmarks[:, 0, 0] < 360) == (side == 1)).all()
