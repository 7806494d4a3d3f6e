from collections import Counter, defaultdict

import numpy as np
import pytest
from crowd import BARE
from support import vowel

import earsay
from earsay.audio.clip import Clip, read_clip
from earsay.audio.loudness import loudness


@pytest.fixture
def systems(tmp_path):
    for gain, name in enumerate(["ours", "<b>theirs", "録音"], 1):
        for number in range(4):
            clip = vowel("iy", 10 * gain + number, 22_050)
            Clip(clip.samples / gain**2, clip.rate).save(tmp_path / f"audio/{name}/{number}.wav")
    return tmp_path / "audio"


def test_ratings_are_balanced_levelled_and_reported(systems, tmp_path, open_room):
    earsay.new_ratings(folder := tmp_path / "study", systems, repeats=3)
    with earsay.OpenStudy(folder) as study:
        study.change_settings(listeners=BARE | {"questions": 6})
    room, heard = open_room(folder), []
    with room.study.store.reading() as db:
        system_of = dict(map(tuple, db.all("SELECT id, condition FROM questions")))
    for name in "abcdef":
        _, trials = room.work(name, lambda t: 5 if system_of[t.question] == "ours" else 2)
        assert set(Counter(system_of[trial.question] for trial in trials).values()) == {2}
        assert len({trial.sounds for trial in trials}) == 6
        heard += [trial.sounds for trial in trials]
    assert set(Counter(heard).values()) == {3}
    assert np.ptp([loudness(read_clip(room.study.sound_path(name))) for name in heard]) < 0.1
    assert earsay.report(room.study)["scores"][0]["system"] == "ours"
    assert "&lt;b&gt;theirs" in (folder / "report.html").read_text()


def test_a_bad_sound_stops_the_study_from_being_made(systems, tmp_path):
    (systems / "ours/broken.wav").write_text("no sound")
    with pytest.raises(earsay.EarsayError, match=r"broken\.wav is damaged"):
        earsay.new_ratings(tmp_path / "study", systems)
    assert [path.name for path in tmp_path.iterdir()] == ["audio"]


def test_five_people_rate_each_cell_of_a_map_that_the_paper_can_start_from(space, tmp_path):
    earsay.new_map(tmp_path / "map", space)
    with pytest.raises(earsay.EarsayError, match="not fully rated"):
        earsay.new_study(tmp_path / "paper", space, "humanacgan", rated_map=tmp_path / "map")
    with earsay.OpenStudy(tmp_path / "map") as study:
        study.simulate()
        people = defaultdict(set)
        for answer in study.answers():
            people[answer.question.label, answer.question.points.tobytes()].add(answer.listener)
        assert len(earsay.report(study)["cells"]) == len(people) == 3 * 49
    assert {len(who) for who in people.values()} == {5}
    earsay.new_study(tmp_path / "paper", space, "humanacgan", 500, rated_map=tmp_path / "map")
    with earsay.OpenStudy(tmp_path / "paper") as study:
        study.simulate()
        assert earsay.report(study, "active")["rounds"][-1]["acceptability"] > 0.7
        assert study.generator().provenance["method"] == "humanacgan"

    earsay.new_evaluation(tmp_path / "blind", [tmp_path / "paper"], count=6)
    with earsay.OpenStudy(tmp_path / "blind") as study:
        study.simulate()
        found = {row["system"] for row in earsay.report(study)["scores"]}
    assert found == {f"{a}, {b}" for a in ("initial", "trained") for b in ("closed", "open")}


def test_an_evaluation_tells_two_generators_apart(new_study, space, tmp_path):
    with earsay.OpenStudy(new_study(100, name="taught")) as study:
        study.simulate()
    untaught = earsay.make_learner({"iy": space.examples["eh"], "eh": space.examples["iy"]})
    earsay.SoundGenerator(untaught.generator(), space).save(tmp_path / "mixed up.safetensors")
    sources = [tmp_path / "taught", tmp_path / "mixed up.safetensors"]
    earsay.new_evaluation(tmp_path / "blind", sources, count=10)
    with earsay.OpenStudy(tmp_path / "blind") as study:
        study.simulate()
        fit = earsay.report(study)["differences"][-1]
    assert (fit["question"], fit["higher"]) == ("fit to the label", "taught")
    assert fit["low"] > 1
