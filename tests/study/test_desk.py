"""A listener's way through a study, on both stores."""

from collections import Counter

import pytest
from crowd import BARE

import earsay
from earsay.study import script
from earsay.study.desk import COMPLETED, NO_HEADPHONES, NO_WORK


def test_a_listener_takes_every_step_across_rounds_and_gets_a_code(new_study, open_room):
    room = open_room(new_study(40, rounds=4))
    step, trials = room.work("ann")
    kinds = [trial.kind for trial in trials]
    assert kinds[:11] == ["volume"] + ["headphones"] * 6 + ["practice"] * 4
    assert Counter(kinds[11:]) == {"main": 20, "check": 2}
    assert len({trial.round for trial in trials if trial.kind == "main"}) > 1
    assert step.listener.code.startswith("DONE-")
    assert room.study.status().counted == 20


def test_a_resent_answer_counts_once(new_study, open_room):
    room = open_room(new_study(**BARE))
    trial = room.join("ann").trials[0]
    first, again = room.answer("ann", trial, 5), room.answer("ann", trial, 1)
    assert first.trials == again.trials == room.join("ann").trials
    assert [answer.value for answer in room.study.answers()] == [5]


def test_nobody_answers_anothers_question_or_skips_ahead(new_study, open_room):
    room = open_room(new_study(**BARE))
    anns, bens = room.join("ann").trials, room.join("ben").trials
    for trial in (anns[0], bens[1]):
        with pytest.raises(earsay.EarsayError):
            room.answer("ben", trial)
    assert room.study.answers() == []


def test_failing_the_headphone_check_gives_a_code_that_says_so(new_study, open_room):
    room = open_room(new_study())
    step, trials = room.work("ann", lambda trial: int(trial.expected or 0) % 3 + 1)
    assert (step.listener.outcome, len(trials)) == (NO_HEADPHONES, 7)
    assert step.listener.code.startswith("HEADPHONES-")


def test_failed_checks_lower_the_weight_but_not_the_outcome(new_study, open_room):
    room = open_room(new_study(**BARE | {"checks": 2}))
    step, _ = room.work("ann", lambda trial: 5)
    assert step.listener.outcome == COMPLETED
    assert {answer.weight for answer in room.study.answers()} == {script.weight(2)}


def test_a_worker_takes_part_once_but_may_change_browser(new_study, open_room):
    room = open_room(new_study(**BARE))
    first = room.join("old", "Ann1").trials
    assert room.join("new", " ａｎｎ１").view == "elsewhere"
    room.now += 61
    assert room.join("new", "ANN1").trials == first
    room.work("new")
    assert room.join("third", "ann1").view == "repeat"


def test_latecomers_wait_for_work_that_others_abandon(new_study, open_room):
    room = open_room(new_study(20, **BARE))
    held = room.join("gone").trials[0]
    assert room.join("late").view == "waiting"
    room.now += 121
    step, trials = room.work("late")
    assert (step.listener.outcome, len(trials)) == (COMPLETED, 20)
    assert room.answer("gone", held).listener.outcome == COMPLETED
    assert (room.study.status().counted, room.study.status().excluded) == (20, 1)


def test_nobody_waits_for_ever(new_study, open_room):
    room = open_room(new_study(20, **BARE))
    room.join("ann"), room.join("ben")
    room.work("ann")
    assert room.step("ben").listener.outcome == NO_WORK
    assert room.join("cat").view == "closed"


def test_a_straggler_cant_hold_up_the_papers_update(new_study, open_room):
    folder = new_study(12, method="active", solo=True)
    with earsay.OpenStudy(folder) as study:
        study.change_settings(method="humangan", paper={"inputs": 3, "perturbations": 2})
    room = open_room(folder)
    room.join("slow")
    assert room.work("quick")[0].view == "waiting"
    room.now += 21
    assert room.work("quick")[0].view == "done"
    assert Counter(answer.question.round for answer in room.study.answers()) == {0: 6, 1: 6}


def test_pairs_play_in_either_order_and_are_read_in_one(new_study, open_room):
    room = open_room(new_study(250, method="humangan", **BARE))
    _, trials = room.work("ann", lambda trial: 1)
    assert {trial.swapped for trial in trials} == {0, 1}
    assert [a.value for a in room.study.answers()] == [5 if t.swapped else 1 for t in trials]


def test_one_planner_at_a_time_on_postgres(new_study, postgres):
    folder = new_study()
    with earsay.OpenStudy(folder, postgres) as first:
        first.begin("real")
        with earsay.OpenStudy(folder, postgres) as second, first.store.sole_planner() as alone:
            assert alone
            assert not second.advance()
        assert first.advance()
    with pytest.raises(earsay.EarsayError, match="--database"):
        earsay.OpenStudy(folder)
    assert not any(b"hunter2" in f.read_bytes() for f in folder.iterdir() if f.is_file())
