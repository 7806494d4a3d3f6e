"""Every example and every command in the README, on tiny inputs."""

import re
import runpy
import shlex
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import numpy as np
import pytest
import soundfile
from support import EARSAY, ROOT, program

import earsay


@pytest.fixture
def example(monkeypatch, capsys):
    def call(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return capsys.readouterr().out

    return call


def test_the_papers_experiments_draw_their_figures(example, tmp_path):
    example("humanacgan_paper.py", "--out", tmp_path)
    drawn = {path.stem for path in tmp_path.glob("*.png")}
    assert drawn == {"figure3", "figure4", "figure5", "figure6", "systems"}


def test_a_users_own_space_makes_sound(example, tmp_path):
    example("own_space.py", tmp_path)
    assert len(list(tmp_path.glob("sounds/*.wav"))) == 10


def test_raw_speech_becomes_a_space_and_then_sounds(example, tmp_path):
    text = "We need three green leaves each week. Then get ten red pens ready for the next test."
    talk = tmp_path / "講演 1.wav"
    subprocess.run([program("espeak-ng"), "-v", "en-us", "-s", "130", "-w", talk, text], check=True)
    example("sounds_by_ear.py", talk, tmp_path / "結果 out")
    assert len(list(tmp_path.glob("結果 out/sounds/*.wav"))) == 3


@pytest.mark.xdist_group("voice")
def test_a_voice_takes_the_style_that_listeners_liked(example, readers, tmp_path):
    printed = example("tuned_voice.py", readers / "low", tmp_path, 0.02)
    style = eval(printed, {"Style": earsay.Style})
    assert style.pitch + style.pace < -1
    assert soundfile.info(tmp_path / "calm.wav").duration > 0.5


@pytest.mark.xdist_group("lips")
def test_a_video_gets_a_voice(example, talks, tmp_path):
    example("lip_models.py", talks.corpus, talks.clips[0], tmp_path, 0.02)
    samples, rate = soundfile.read(tmp_path / "spoken.wav")
    assert (len(samples) / rate, np.any(samples)) == (3, True)


def serve_until_ctrl_c(arguments):
    command = [*EARSAY, *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        link = server.stdout.readline().split()[-1].decode()
        assert urllib.request.urlopen(link, timeout=30).status == 200
        server.send_signal(signal.SIGINT)
        assert b"Traceback" not in server.communicate(timeout=30)[1]


@pytest.mark.xdist_group("lips")
def test_the_readmes_commands_work_in_order(run, recordings, talks, monkeypatch):
    recordings.copy("vowels.csv")
    recordings.with_name("audio").copy("audio")
    Path("videos").mkdir()
    for clip in talks.clips:
        clip.copy_into("videos")
    talks.clips[0].copy("silent.mp4")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    for line in "".join(blocks).splitlines():
        launcher, *words = shlex.split(line, comments=True)
        assert launcher == "./run"
        if words[:2] == ["study", "serve"]:
            serve_until_ctrl_c(words)
            words[1] = "simulate"
        if words != ["test"]:
            status, _, message = run("", *words, *["--minutes", 0.02] * ("train" in words))
            assert status == 0, message
    assert len(list(Path().glob("sounds/*.wav"))) == 10
    assert soundfile.info("hello.wav").duration > 0.3
