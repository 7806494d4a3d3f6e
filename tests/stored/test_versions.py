"""What earlier releases stored must open whole. These samples were made from synthetic input.

The networks of the voices and lips are tiny and untrained. The figures are what they gave at first.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import vowel

import earsay


@pytest.fixture
def v1(tmp_path):
    return Path(__file__).with_name("v1").copy(tmp_path / "v1")


def test_a_first_version_study_opens_and_goes_on(v1):
    with earsay.OpenStudy(v1 / "study") as study:
        assert (len(study.answers()), study.status().listeners) == (20, "simulated")
        study.extend(5)
        study.simulate()
        assert earsay.report(study)["answers"] == 25


def test_first_version_models_open(v1, tmp_path):
    assert earsay.load(v1 / "study/space.safetensors").render([0, 0]).seconds == 1
    assert len(earsay.generate(v1 / "study/generator.safetensors", tmp_path / "out", "iy")) == 10
    rows = pd.DataFrame({"x": [-0.9, 0.9], "kind": ["a", "b"]})
    assert earsay.load(v1 / "classifier.safetensors").predict(rows).tolist() == ["low", "high"]


def test_a_first_version_corpus_opens(v1):
    (recording,) = earsay.Corpus(v1 / "corpus").recordings()
    assert [(mark.text, mark.end) for mark in recording.marks()] == [("iy", 100_000)]
    assert (recording.about.consent, recording.clip().seconds) == ("synthetic", 0.1)


def test_a_first_version_corpus_keeps_its_faces(v1):
    (recording,) = earsay.Corpus(v1 / "video-corpus").recordings()
    assert [own.tolist() for own in recording.frames()] == [[0, 40_000], [True, False]]
    faces = recording.faces()
    assert (faces.landmarks[0, -1].tolist(), faces.mouths[0, 1, 2]) == ([934, 935], 66)


@pytest.mark.parametrize(
    ("model", "length", "level"), [("fast", 19_040, 0.191), ("deepvoice3", 15_360, 0.118)]
)
def test_a_first_version_voice_sounds_the_same(v1, model, length, level):
    samples = earsay.load(v1 / f"voice-{model}.safetensors").say("Hello.", "b").samples
    assert (len(samples), samples.std()) == (length, pytest.approx(level, 0.02))


def test_a_first_version_voice_space_opens(v1):
    space = earsay.load(v1 / "voice-space.safetensors")
    assert (list(space.examples), space.render([0] * 7).seconds) == ([None, "calm"], 0.67)


def test_first_version_lip_models_give_the_same(v1):
    words, reader, speaker, mover = (
        earsay.load(v1 / f"lips-{task}.safetensors")
        for task in ("words", "sentences", "speech", "motion")
    )
    opening = np.zeros((8, 53, 2))
    opening[:, 30:40, 1] = np.linspace(-0.05, 0.05, 8)[:, None]
    assert words.classify([opening[::-1], opening]).tolist() == [0, 1]
    mouths = np.arange(9 * 32 * 64).reshape(9, 32, 64) % 251
    assert reader.network.run(mouths).sum() == pytest.approx(17.18, 0.001)
    assert [word.word for word in reader.read_mouths(mouths)][:2] == ["ee", "eh"]
    assert next(speaker.voice_mouths(mouths)).samples.std() == pytest.approx(0.117, 0.02)
    assert mover.move(vowel("iy")).sum() == pytest.approx(2.426, 0.001)
