"""What earlier releases stored must open whole. These samples were made from synthetic input."""

from pathlib import Path

import pandas as pd
import pytest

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
