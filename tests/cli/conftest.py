import sys

import pytest

from earsay.cli.main import main
from earsay.space.envelope import BUILT_IN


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
