import csv
import hashlib
import os
import signal
import subprocess
import threading
import time

import psutil
import pytest
from distributed import LocalCluster
from support import EARSAY, earsay_process, shared
from videos import frames_of, write_video

import earsay


@pytest.fixture(scope="module")
def table():
    return shared("grid/sentences.csv")


@pytest.fixture(scope="module")
def clips(table):
    return [table.parent / row["file"] for row in csv.DictReader(table.open())][:6]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.glob("recordings/*/*")}


@pytest.fixture(scope="module")
def reference(clips, table, tmp_path_factory):
    earsay.build_corpus(clips, out := tmp_path_factory.mktemp("c"), transcripts=table, jobs=1)
    return contents(out)


def wait_for_a_recording(out):
    end = time.monotonic() + 120
    while not any(out.glob("recordings/[!.]*")) and time.monotonic() < end:
        time.sleep(0.02)


@pytest.mark.parametrize("victim", ["worker", "build"])
def test_a_kill_changes_nothing(clips, table, reference, tmp_path, victim):
    command = ["corpus", "build", *clips, "--transcripts", table, "--out", tmp_path, "--jobs", "2"]
    with subprocess.Popen([*EARSAY, *command], start_new_session=True) as process:
        wait_for_a_recording(tmp_path)
        if victim == "worker":
            children = psutil.Process(process.pid).children()
            max(children, key=lambda child: child.memory_info().rss).kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    assert (process if victim == "worker" else earsay_process(*command)).returncode == 0
    assert contents(tmp_path) == reference


def test_a_cluster_gives_the_same_though_a_worker_dies(clips, table, reference, tmp_path):
    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        victim = cluster.workers[0].pid
        killer = threading.Thread(
            target=lambda: (wait_for_a_recording(tmp_path), os.kill(victim, signal.SIGKILL))
        )
        killer.start()
        earsay.build_corpus(clips, tmp_path, transcripts=table, cluster=cluster.scheduler_address)
        killer.join()
    assert contents(tmp_path) == reference


def test_bad_files_are_reported_and_the_rest_go_on(clip, tmp_path):
    (folder := tmp_path / "in").mkdir()
    clip.copy(folder / "good.mp4")
    (folder / "cut.mp4").write_bytes(clip.read_bytes()[:20_000])
    write_video(folder / "mute.mp4", [(0, frames_of(clip)[0])], None)
    result = earsay_process("corpus", "build", folder, "--out", tmp_path / "c", "--jobs", "1")
    assert result.returncode == 1
    assert "cut.mp4 is" in result.stderr
    assert "mute.mp4 has no sound track" in result.stderr
    assert list(earsay.Corpus(tmp_path / "c").named()) == ["good.mp4"]


def test_adding_keeps_what_is_there_and_tells_namesakes_apart(clips, transcribe, tmp_path):
    out, paths = tmp_path / "c", [tmp_path / "mon/take.mp4", tmp_path / "tue/take.mp4"]
    for clip, path in zip(clips, paths, strict=False):
        path.parent.mkdir()
        clip.copy(path)
    (first,) = transcribe({paths[0]: "bin blue"}, out).values()
    made = first.audio.stat().st_mtime_ns
    both = transcribe(dict.fromkeys(paths, "bin blue"), out, consent="Signed in May")
    assert sorted(both) == ["mon/take.mp4", "tue/take.mp4"]
    assert first.audio.stat().st_mtime_ns == made
    assert both["mon/take.mp4"].about.consent == "Signed in May"
    assert first.about.sha256 == hashlib.sha256(clips[0].read_bytes()).hexdigest()
    assert not any(bytes(tmp_path) in content for content in contents(out).values())
    with pytest.raises(earsay.EarsayError, match="another transcript"):
        transcribe({paths[0]: "set red"}, out)
