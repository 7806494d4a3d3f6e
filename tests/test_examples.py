import re
import subprocess
import sys

from support import ROOT


def test_the_papers_experiments_draw_their_figures(tmp_path):
    script = ROOT / "examples/humanacgan_paper.py"
    subprocess.run([sys.executable, script, "--out", tmp_path], check=True)
    drawn = {path.stem for path in tmp_path.glob("*.png")}
    assert drawn == {"figure3", "figure4", "figure5", "figure6", "systems"}


def test_the_manuals_own_space_makes_sound(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", blocks[-1]], cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("sounds/*.wav"))) == 10
