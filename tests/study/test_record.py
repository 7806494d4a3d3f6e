import csv

import pytest
from crowd import BARE

import earsay


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_worker_ids_appear_only_in_the_payments(new_study, open_room, tmp_path):
    room = open_room(new_study())
    step, _ = room.work("=worker77")
    room.join("unfinished")
    assert room.study.export(tmp_path / "counted.csv") == 20
    assert room.study.export(tmp_path / "all.csv", everything=True) == 33
    assert "worker77" not in (tmp_path / "all.csv").read_text()
    assert {row["excluded"] for row in table(tmp_path / "all.csv")} >= {"", "practice step"}
    room.study.export_payments(tmp_path / "pay.csv")
    (row,) = table(tmp_path / "pay.csv")
    assert (row["worker"], row["code"]) == ("'=worker77", step.listener.code)
    assert (row["questions"], row["checks_passed"]) == ("20", "2")


def test_forgetting_leaves_no_trace_and_reopens_the_questions(new_study, open_room):
    room = open_room(new_study(**BARE))
    room.work("keeper"), room.work("leaver99")
    room.study.generator()
    assert room.study.forget("LEAVER99") == 20
    files = [path for path in room.study.folder.iterdir() if path.is_file()]
    assert not any(b"leaver99" in path.read_bytes() for path in files)
    assert earsay.info(room.study.folder / "generator.safetensors")["answers"] == 20
    assert len(room.work("successor")[1]) == 20
    assert room.study.status().finished
    with pytest.raises(earsay.EarsayError, match="Nobody"):
        room.study.forget("leaver99")


def test_a_backup_opens_alone_and_goes_on(new_study, open_room, tmp_path):
    room = open_room(new_study(**BARE))
    room.work("ann")
    with room.study.store.writing() as db:  # as if a server were in the middle of a write
        db.set_state(paused=1)
        room.study.backup(tmp_path / "backup")
    copy = open_room(tmp_path / "backup")
    assert copy.join("other browser", "ann").view == "repeat"
    copy.work("ben")
    assert (copy.study.status().counted, room.study.status().counted) == (40, 20)
