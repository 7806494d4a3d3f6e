import csv
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from support import AS_ROOT, FORMANTS, SENTENCES, free_port, program, shared, vowel

import earsay
from earsay.cli.main import main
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


@pytest.fixture(scope="session")
def readers(tmp_path_factory):
    """Corpora of two synthetic speakers, "low" and "high", who say the same eight sentences."""
    folder = tmp_path_factory.mktemp("readers")
    for name, variant in (("low", "en-us"), ("high", "en-us+f4")):
        (own := folder / f"{name} speech").mkdir()
        for number, text in enumerate(SENTENCES):
            command = [program("espeak-ng"), "-v", variant, "-w", own / f"{number}.wav", text]
            subprocess.run(command, check=True)
        rows = [f"{number}.wav,{text}" for number, text in enumerate(SENTENCES)]
        (own / "texts.csv").write_text("\n".join(["file,text", *rows]))
        options = {"transcripts": own / "texts.csv", "consent": f"{name} is synthetic", "jobs": 1}
        earsay.build_corpus(own, folder / name, **options)
    return folder


@pytest.fixture(scope="session")
def voice_file(readers):
    from earsay.voice.training import RECIPES

    # A set number of steps, where a time limit would leave a slow machine's voice untrained.
    with patch.dict(RECIPES, fast=replace(RECIPES["fast"], passes=30, batch_frames=500)):
        earsay.train_voice([readers / "low", readers / "high"], readers / "voice")
    return readers / "voice"


@pytest.fixture(scope="session")
def talks(tmp_path_factory):
    """Five videos of one speaker, and their corpus."""
    table, corpus = shared("grid/sentences.csv"), tmp_path_factory.mktemp("lips") / "corpus"
    clips = [table.parent / row["file"] for row in csv.DictReader(table.open())][:5]
    earsay.build_corpus(clips, corpus, transcripts=table, consent="public", jobs=1)
    return SimpleNamespace(clips=clips, corpus=corpus)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in a folder that holds the space `v`. Return its status and output."""
    monkeypatch.chdir(tmp_path)
    BUILT_IN.copy(tmp_path / "v")

    def call(line, *more):
        monkeypatch.setattr(sys, "argv", ["earsay", *line.split(), *map(str, more)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or 0, *capsys.readouterr()

    return call
