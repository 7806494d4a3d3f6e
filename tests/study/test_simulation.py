import subprocess
import time

import pytest
from support import AS_ROOT, EARSAY, earsay_process, program

import earsay


def values(folder):
    with earsay.OpenStudy(folder) as study:
        return [answer.value for answer in study.answers()]


def test_a_killed_simulation_resumes_to_the_same_answers(new_study):
    killed, whole = (new_study(300, 5, name=name) for name in ("killed", "whole"))
    for enough in (1, 150):
        with subprocess.Popen([*EARSAY, "study", "simulate", killed]) as process:
            while len(values(killed)) < enough and process.poll() is None:
                time.sleep(0.01)
            process.kill()
    for folder in (killed, whole):
        with earsay.OpenStudy(folder) as study:
            study.simulate()
    assert len(values(killed)) == 300
    assert values(killed) == values(whole)


def test_simulated_answers_are_marked_everywhere(new_study, database, tmp_path):
    with earsay.OpenStudy(new_study(), database) as study:
        study.simulate()
        earsay.report(study)
        study.export(tmp_path / "answers.csv")
        assert study.generator().provenance["listeners"] == "simulated"
        assert "were simulated" in (study.folder / "report.html").read_text()
        with pytest.raises(earsay.EarsayError, match="--like"):
            study.prepare()


def test_a_real_study_is_never_simulated(new_study, open_room):
    room = open_room(new_study())
    room.join("ann")
    with pytest.raises(earsay.EarsayError, match=r"real listeners.*--like"):
        room.study.simulate()


def test_an_extended_study_spends_exactly_its_new_budget(new_study, database):
    with earsay.OpenStudy(new_study(), database) as study:
        study.simulate()
        study.extend(33)
        assert not study.status().finished
        study.simulate()
        assert study.status().counted == study.generator().provenance["answers"] == 73
        assert 0.3 < study.status().prediction.error < 2


@pytest.mark.parametrize("command", ["simulate", "serve"])
def test_a_read_only_folder_gives_an_error(new_study, command):
    folder = new_study()
    for path in [*folder.iterdir(), folder]:
        path.chmod(0o555)
    unprivileged = [program("setpriv"), "--bounding-set=-dac_override"] if AS_ROOT else []
    options = ["--port", "0"] * (command == "serve")
    result = earsay_process("study", command, folder, *options, prefix=unprivileged)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
