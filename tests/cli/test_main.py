import json
import subprocess
import sys

import pytest


def test_the_main_job(run, recordings, tmp_path):
    for line in (
        f"space fit {recordings} --labels iy,eh --dimensions 3 --out s.safetensors",
        "space render s.safetensors --at -0.5,1,0 --out one.wav",
        "study new pilot --space s.safetensors --budget 60",
        "study simulate pilot",
        "study extend pilot --by 20",
        "study simulate pilot",
        "study report pilot",
        "study export pilot --all --out answers.csv",
        "study backup pilot --out copy",
        "generate copy --label iy --count 3 --out sounds",
    ):
        status, _, message = run(line)
        assert status == 0, message
    assert len(list(tmp_path.glob("sounds/*.wav"))) == 3
    assert json.loads(run("study status pilot --json")[1])["counted"] == 80
    assert "more answers: " in run("study status pilot")[1]
    assert json.loads(run("info pilot --json")[1])["space"]["dimensions"] == 3


def test_the_demo_can_be_run_again_and_its_advice_works(run):
    first = run("demo --out demo")
    assert first == run("demo --out demo")
    advice = next(line for line in first[2].splitlines() if "study new" in line)
    assert "listener-minutes" in run(advice.split(maxsplit=1)[1])[2]


def test_a_gans_output_makes_sound(run, tmp_path):
    assert run("space train v --method gan --out gan")[0] == 0
    assert run("generate gan --count 2 --out sounds")[0] == 0
    assert len(list(tmp_path.glob("sounds/*.wav"))) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("study new made --space v", "already exists"),
        ("study new x", "--space"),
        ("study new x --space gone", "no file gone"),
        ("study new x --space v --budget 0", "budget"),
        ("study new x --space v --budget 99999999", "budget"),
        ("study new x --space v --method humanacgan --budget 400", "One update takes 500"),
        ("study new x --space v --design map --rounds 3", "--rounds doesn't go"),
        ("study new x --design ratings made", "0 sound files"),
        ("study status x", "not a study"),
        ("study report made", "no answers yet"),
        ("study serve made --port 99999", "--port"),
        ("study simulate made --database mysql://u:hunter2@127.0.0.1/x", "postgresql://"),
        ("space render v --at 1 --out x.wav", "2 dimensions"),
        ("space render v --at a,b --out x.wav", "numbers"),
        ("space render v --at 1,1 --out v", ".wav"),
        ("generate v --out x", "needs a generator"),
        ("generate made --out x --count many", "--count"),
        ("stduy", "stduy"),
    ],
)
def test_a_mistake_gives_one_line_and_makes_nothing(run, tmp_path, line, cause):
    run("study new made --space v")
    status, output, message = run(line)
    assert (status, output, message.count("\n")) == (2, "", 1)
    assert cause in message
    assert sorted(path.name for path in tmp_path.iterdir()) == ["made", "v"]


def test_a_missing_extra_is_named_with_where_to_get_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    run("study new made --space v")
    status, _, message = run("study simulate made --database postgresql://127.0.0.1/x")
    assert (status, 'pip install "earsay[postgres] @ file://' in message) == (2, True)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "earsay", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert not {"numpy", "rich", "torch", "pydantic", "sqlalchemy"} & set(imports)
