import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import torch

import earsay
from earsay import EarsayError, Style
from earsay.audio import codes
from earsay.audio.clip import SYNTHETIC
from earsay.nn import training
from earsay.voice.deepvoice3 import DeepVoice3
from earsay.voice.examples import examples_of

pytestmark = pytest.mark.xdist_group("voice")
TEXT = "We saw nine small maps."


@pytest.fixture(scope="module")
def voice(voice_file):
    return earsay.load(voice_file)


def pitch(clip):
    frames = codes.encode(clip)
    return np.exp(np.median(frames[frames[:, codes.VOICED] > 0, codes.PITCH]))


def test_a_voice_learns_and_keeps_its_speakers_apart(voice):
    own, constant = voice.provenance["held-out spectral error, dB"].values()
    assert own < 0.85 * constant
    assert pitch(voice.say(TEXT, "high")) > 1.4 * pitch(voice.say(TEXT, "low"))
    with pytest.raises(EarsayError, match='Did you mean "high"'):
        voice.say(TEXT, "hihg")


def test_a_style_moves_pitch_and_pace_by_its_stated_steps(voice):
    plain = voice.say(TEXT)
    assert pitch(voice.say(TEXT, style=Style(pitch=2))) / pitch(plain) == pytest.approx(1.26, 0.05)
    assert plain.seconds / voice.say(TEXT, style=Style(pace=1)).seconds == pytest.approx(1.13, 0.02)
    assert np.abs(voice.say(TEXT, style=Style(*[6] * 6)).samples).max() < 1


def test_files_are_tagged_and_the_voice_names_its_consent(run, voice_file, tmp_path):
    (tmp_path / "text").write_text(f"{TEXT}\n\nこんにちは。", "utf-16")
    assert run("voice say --text-file text --out a.wav", voice_file)[0] == 0
    with soundfile.SoundFile("a.wav") as file:
        assert (file.comment, file.frames > 2 * file.samplerate) == (SYNTHETIC, True)
    facts = json.loads(run("info --json", voice_file)[1])
    assert facts["consent"] == ["high is synthetic", "low is synthetic"]
    assert len(facts["sources"]) == 16
    status, _, message = run("voice say --out b.wav", voice_file, " … ")
    assert (status, "no words" in message, (tmp_path / "b.wav").exists()) == (2, True, False)


def test_no_consent_means_no_voice(readers, tmp_path):
    shutil.copytree(readers / "low", tmp_path / "corpus")
    earsay.Corpus(tmp_path / "corpus").recordings()[3].describe(consent=None)
    with pytest.raises(EarsayError, match=r"no statement of consent for 3\.wav"):
        earsay.train_voice(tmp_path / "corpus", tmp_path / "voice")


def test_a_doubtful_word_is_left_out_with_its_sound(readers, tmp_path):
    shutil.copytree(readers / "low", tmp_path / "corpus")
    recording = earsay.Corpus(tmp_path / "corpus").recordings()[1]
    marks = [replace(mark, confidence=float(mark.text != "nine")) for mark in recording.marks()]
    recording.write_marks(marks)
    before, after = examples_of((recording, "low"))
    nine = recording.marks("word")[2]
    assert (
        len(before.codes) + len(after.codes)
        < 100 * recording.seconds - (nine.end - nine.start) / 1e4
    )
    assert before.durations.sum() == len(before.codes)


def test_adapting_resumes_finishes_once_and_keeps_the_credit(
    readers, voice_file, tmp_path, monkeypatch
):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    seen, out = [], tmp_path / "adapted"

    def adapt(stop=None, minutes=0.02):
        def progress(done, total):
            seen.extend([done / total] * (total > 8))
            if stop and seen and seen[-1] > stop:
                raise KeyboardInterrupt

        options = {"base": voice_file, "minutes": minutes, "progress": progress}
        return earsay.train_voice(readers / "high", out, **options)

    with pytest.raises(KeyboardInterrupt):
        adapt(stop=0.4)
    adapted = adapt()
    assert seen == sorted(seen)
    assert (adapted.speakers, len(adapted.provenance["consent"])) == (["high"], 2)
    assert [*tmp_path.iterdir()] == [out]
    adapt(stop=0.1)
    with pytest.raises(EarsayError, match="other data or settings"):
        adapt(minutes=1)


def test_deepvoice3_trains_and_passes_every_symbol(readers, tmp_path):
    voice = earsay.train_voice(readers / "low", tmp_path / "v", model="deepvoice3", minutes=0.05)
    assert isinstance(voice.network, DeepVoice3)
    assert 0.3 < voice.say(TEXT).seconds < voice.say(TEXT * 2).seconds < 20


def test_deepvoice3s_decoder_never_sees_the_future():
    network, mels = DeepVoice3(1).eval(), torch.randn(1, 40, 40)
    text, voice = [torch.randn(1, 9, 128)] * 2, torch.randn(1, 1, 16)

    def states(first, end):
        return network._decoded(mels[:, first:end], first, voice, text, torch.tensor(True))[0]

    assert torch.allclose(states(0, 40)[0, 29], states(14, 30)[0, -1], atol=1e-4)


def test_listeners_tune_a_voice_and_it_speaks_in_their_style(run, voice, voice_file):
    assert run("voice space --labels calm,bright --out s --text", TEXT, voice_file)[0] == 0
    assert run("space render s --at 0,0,0,0,0,0,-2 --out mix.wav")[0] == 0
    assert run("study new styles --space s --budget 150")[0] == 0

    class LikesBrightHigh:
        def __init__(self, rng):
            self.rng = rng

        def answer(self, question):
            point, sign = question.points[0], {"calm": -1, "bright": 1}.get(question.label)
            liked = sign * point[0] > 0.5 if sign else np.abs(point).max() < 3
            return 5 if liked else 1

    with earsay.OpenStudy("styles") as study:
        study.simulate(LikesBrightHigh)
    calm, bright = (earsay.learnt_style(voice, "styles", k)[1] for k in ("calm", "bright"))
    assert calm.pitch < -0.5 < 0.5 < bright.pitch
    assert run("voice say --style styles --label calm --out c.wav", voice_file, "Any text.")[0] == 0
    assert run("generate styles --count 1 --out sounds")[0] == 0
    assert "--label" in run("voice say --style styles --out c.wav", voice_file, "Any text.")[2]
