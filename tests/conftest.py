import subprocess
import tempfile
from pathlib import Path

import pytest
from support import AS_ROOT, FORMANTS, free_port, program, vowel

import earsay
from earsay.space.envelope import BUILT_IN


@pytest.fixture(scope="session")
def space():
    return earsay.load(BUILT_IN)


@pytest.fixture(scope="session")
def recordings(tmp_path_factory):
    """A table of twelve synthetic vowels."""
    folder = tmp_path_factory.mktemp("recordings")
    (folder / "audio").mkdir()
    lines = ["file,label,start,end,speaker"]
    for number, label in enumerate([*FORMANTS] * 6):
        vowel(label, number).save(folder / f"audio/{number}.wav")
        lines.append(f"audio/{number}.wav,{label},0.02,0.28,00{number % 3}")
    (folder / "clean.csv").write_text("\n".join(lines) + "\n")
    return folder / "clean.csv"


@pytest.fixture(scope="session")
def postgres():
    initdb = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        port, data = free_port(), f"{folder}/data"

        def run(name, *arguments):
            user = "nobody" if AS_ROOT else None  # PostgreSQL refuses to run as root.
            command = [initdb.with_name(name), "-D", data, *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=earsay", "--auth=trust", "--encoding=UTF8", "--no-sync")
        run("pg_ctl", "start", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        yield f"postgresql://earsay:hunter2@127.0.0.1:{port}/postgres"
        run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """A test that takes this runs on both stores."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else None


@pytest.fixture
def new_study(tmp_path, space):
    """Make a study of the built-in vowels. Keywords change its `[listeners]`."""

    def make(budget=40, rounds=2, method="active", name="study", solo=False, **listeners):
        earsay.new_study(tmp_path / name, space, method, budget, rounds=rounds, solo=solo)
        with earsay.OpenStudy(tmp_path / name) as study:
            study.change_settings(listeners=listeners)
        return tmp_path / name

    return make
