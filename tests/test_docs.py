import re
import subprocess
import sys

import typer
from support import ROOT

from earsay.cli.main import app


def commands(group, *path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, *path, name)
        else:
            yield " ".join([*path, name]), command


def test_the_reference_has_every_command_with_its_options():
    text = (ROOT / "docs/commands.md").read_text()
    for name, command in commands(typer.main.get_command(app)):
        (synopsis,) = re.findall(rf"^earsay {name} .*(?:\n +.*)*", text, re.MULTILINE)
        options = {
            own for p in command.params for own in p.opts + p.secondary_opts if own.startswith("--")
        }
        assert set(re.findall(r"--[\w-]+", synopsis)) == options, name


def test_the_map_of_the_papers_names_real_code_and_tests():
    text = (ROOT / "docs/papers.md").read_text()
    tests = "".join(path.read_text() for path in ROOT.glob("tests/**/*.py"))
    assert [name for name in re.findall(r"`(test_\w+)`", text) if f"def {name}(" not in tests] == []
    for name in re.findall(r"`([\w/]+\.py)`", text):
        assert (ROOT / name).exists() or (ROOT / "src/earsay" / name).exists()


def test_the_site_builds_without_warnings(tmp_path):
    for name in ("docs", "zensical.toml"):
        (ROOT / name).copy_into(tmp_path)
    subprocess.run(
        [sys.executable, "-m", "zensical", "build", "--strict"], cwd=tmp_path, check=True
    )
    assert (tmp_path / "site/figures/index.html").exists()
