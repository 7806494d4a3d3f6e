import csv
import shutil

import numpy as np
import pytest
from support import clouds

import earsay


class Whistle:
    """A space of a user's own: pitch and tremolo."""

    dimensions, examples = 2, clouds(["../low", "high"])

    def render(self, point):
        time = np.arange(8000) / 16_000
        tremolo = 1 + np.tanh(point[1]) * np.sin(30 * time)
        return earsay.Clip(9 * tremolo * np.sin(2000 * 1.2 ** point[0] * time), 16_000)


def test_a_saved_generator_needs_no_study(new_study, tmp_path):
    with earsay.OpenStudy(folder := new_study(100)) as study:
        study.simulate()
        expected = study.generator().sample(4, "iy", at_least=4)
    model = (folder / "generator.safetensors").move_into(tmp_path)
    shutil.rmtree(folder)
    paths = earsay.generate(model, tmp_path / "out", "iy", 4, at_least=4)
    rows = list(csv.DictReader((tmp_path / "out/sounds.csv").read_text("utf-8-sig").splitlines()))
    assert [row["file"] for row in rows] == [path.name for path in paths]
    assert np.array_equal([[float(row["x1"]), float(row["x2"])] for row in rows], expected)
    assert min(float(row["predicted_fit"]) for row in rows) >= 4
    assert str(tmp_path).encode() not in model.read_bytes()

    assert earsay.generate(model, tmp_path / "out", "iy", 4, at_least=4) == paths
    with pytest.raises(earsay.EarsayError, match="already exists"):
        earsay.generate(model, tmp_path / "out", "eh", 4)
    with pytest.raises(earsay.EarsayError, match="almost nothing"):
        earsay.generate(model, tmp_path / "perfect", "eh", at_least=4.9999)


def test_a_users_own_space_works_wherever_ours_does(tmp_path):
    earsay.new_study(tmp_path / "study", Whistle(), budget=40)
    with earsay.OpenStudy(tmp_path / "study", space=Whistle()) as study:
        study.prepare()
        study.simulate()
        assert earsay.report(study)["answers"] == 40
        paths = earsay.generate(study.generator(), tmp_path / "out", count=1)
    assert [path.name for path in paths] == ["_low-1.wav", "high-2.wav"]
    assert all(path.exists() for path in paths)
