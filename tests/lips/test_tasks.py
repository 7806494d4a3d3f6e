import json

import av
import numpy as np
import pytest
import soundfile
from support import shared
from videos import FPS, frames_of, write_video

import earsay
from earsay.audio.clip import SYNTHETIC, read_clip
from earsay.lips.footage import opening_and_width, stored, watched
from earsay.lips.scenes import scenes_of, split

pytestmark = pytest.mark.xdist_group("lips")


@pytest.fixture(scope="module")
def corpus(talks):
    return talks.corpus


@pytest.fixture(scope="module")
def scene(corpus):
    """One that training sees. From five, a model can only learn by heart."""
    recordings = earsay.Corpus(corpus).recordings()
    return split([scene for own in recordings for scene in scenes_of(own)], 0)[0][0]


@pytest.fixture(scope="module")
def silent(corpus, scene):
    """Two seconds with nobody, then that scene: larger, at 30 frames a second, and silent."""
    frames = frames_of(shared(f"grid/clips/{scene.recording.about.name}"))
    pictures = [0 * frames[0]] * 60 + [frames[round(n * FPS / 30)] for n in range(89)]
    timed = ((n / 30, picture) for n, picture in enumerate(pictures))
    return write_video(corpus.parent / "無音 video.mkv", timed, None, (540, 432))


def test_a_video_looks_the_same_in_use_as_in_training(scene):
    clip = shared(f"grid/clips/{scene.recording.about.name}")
    mouths, lips = map(np.array, zip(*watched(clip), strict=True))
    kept = stored(scene.recording, 0, 75)
    assert np.array_equal(mouths, kept.mouths)
    assert np.allclose(lips, kept.lips, atol=0.003)


def test_lips_are_read_with_times_and_bad_videos_are_named(run, corpus, scene, silent, tmp_path):
    status, report, _ = run("lips train --task sentences --out m", corpus)
    assert (status, "always the commonest word" in report) == (0, True)
    assert run("lips read m", silent)[1].split() == [word.text for word in scene.words]
    blank = write_video(tmp_path / "blank.mkv", [(0, np.zeros((288, 360, 3), np.uint8))], None)
    status, output, message = run("lips read --json m", blank, silent)
    nobody, read = json.loads(output)
    assert (status, nobody["words"], "No face" in message) == (1, [], True)
    assert read["words"][0]["start"] == pytest.approx(2 + scene.words[0].start / 1e6, abs=0.13)
    assert "--task speech" in run("lips speak m --out a.wav", silent)[2]


def test_speech_is_in_step_silent_without_a_face_and_tagged(run, corpus, scene, silent):
    assert run("lips train --task speech --minutes 0.1 --out m", corpus)[0] == 0
    for out in ("a.wav", "a.mp4"):
        assert run("lips speak m --out", out, silent)[0] == 0
        clip = read_clip(out, 16_000)
        levels = clip.samples[: 16_000 * 49 // 10].reshape(49, -1).std(axis=1)
        assert clip.seconds == pytest.approx(4.96, abs=0.07)
        assert levels[:19].max() < 1e-4
        assert scene.words[0].start < 1e5 * (levels.argmax() - 19.5) < scene.words[-1].end
    with av.open("a.mp4") as film, soundfile.SoundFile("a.wav") as sound:
        assert film.metadata["comment"] == sound.comment == SYNTHETIC
        assert film.streams.video[0].frames == 149
    assert "would be lost" in run("lips speak m a.mp4 --out a.mp4")[2]


def test_a_search_resumes_and_its_lips_follow_a_voice(run, corpus, scene, tmp_path, voice_file):
    def stop_after_one(done, total):
        raise KeyboardInterrupt

    options = {"minutes": 0.1, "search": 3, "jobs": 1}
    with pytest.raises(KeyboardInterrupt):
        earsay.train_lips(corpus, tmp_path / "m", "motion", progress=stop_after_one, **options)
    totals = []
    mover = earsay.train_lips(
        corpus, tmp_path / "m", "motion", progress=lambda _, total: totals.append(total), **options
    )
    assert (totals[0], len(mover.provenance["search"])) == (2, 3)
    made, real = (
        opening_and_width(x)[:, 0] for x in (mover.move(scene.clip()), scene.footage.lips)
    )
    assert np.corrcoef(made, real)[0, 1] > 0.7

    (clip := earsay.load(voice_file).say("We saw a red boat.")).save("said.wav")
    assert run("lips animate m said.wav --out lips.mp4")[0] == 0
    frames = frames_of("lips.mp4")
    assert len(frames) / FPS == pytest.approx(clip.seconds, abs=0.05)
    assert read_clip("lips.mp4").seconds == pytest.approx(clip.seconds, abs=0.05)
    assert np.std(frames, axis=0).max() > 20


def test_speech_needs_consent_and_words_need_samples(run, corpus, readers, tmp_path):
    corpus.copy(tmp_path / "c")
    earsay.Corpus("c").recordings()[0].describe(consent=None)
    assert "--consent" in run("lips train c --task speech --out m")[2]
    assert 'Did you mean "blue"' in run("lips train c --task words --words bin,bleu --out m")[2]
    assert "face in view" in run("lips train --task motion --out m", readers / "low")[2]
    assert not [*tmp_path.glob("m*")]
