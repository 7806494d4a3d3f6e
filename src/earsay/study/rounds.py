"""Plan a study's rounds from the answers so far."""

import json
from collections.abc import Callable
from itertools import cycle, islice
from typing import Protocol, runtime_checkable

from earsay.core.protocols import Learner
from earsay.core.questions import Question
from earsay.study import pool
from earsay.study.folder import Study
from earsay.study.pool import Entry
from earsay.study.record import counted_answers

SPARE_SHARE = 0.5

type LearnerMaker = Callable[[int, int], Learner]
"""Makes a learner that has been told nothing, from a budget and a number of rounds."""


@runtime_checkable
class HasSpares(Protocol):
    """A learner that can use any answer, so that a round need not wait for particular ones."""

    def ask_with_spares(self, share: float) -> tuple[list[Question], list[Question]]: ...


def adopt_settings(study: Study, kind: str | None = None) -> None:
    """Bring the database up to the settings. A fixed design grows by repeating its questions."""
    settings = study.settings
    with study.store.writing() as db:
        before = db.state
        db.set_state(budget=settings.budget, rounds=settings.rounds)
        if not before.people and kind:
            # Until somebody joins, anything may change, and what was planned goes with it.
            plan = json.dumps([kind, study.meaning, settings.budget, settings.rounds])
            if plan != before.plan and settings.design == "train":
                db.run("DELETE FROM questions")
                db.set_state(plan=plan, round=0, goal=0)
        if settings.design != "train":
            (have,) = db.one("SELECT count(*) FROM questions WHERE kind = 'main'")
            if have < settings.budget:
                pool.add(db, islice(cycle(pool.items(db)), have, settings.budget))
            db.set_state(round=1, rounds=1, goal=settings.budget)


def advance(study: Study, make_learner: LearnerMaker, *, for_people: bool) -> bool:
    """Plan the next round if it is due, and say whether it was."""
    with study.store.reading() as db:
        if not db.state.goal <= db.state.counted < db.state.budget:
            return False
    with study.store.sole_planner() as alone:
        with study.store.reading() as db:
            before = db.state
            if not alone or before.counted < before.goal:
                return False
            answers = counted_answers(db)
        learner = make_learner(before.budget, before.rounds)
        learner.tell(answers)
        if isinstance(learner, HasSpares):
            questions, spares = learner.ask_with_spares(SPARE_SHARE * for_people)
        else:
            questions, spares = learner.ask(), []
        entries = [Entry.of(question) for question in questions + spares]

        with study.store.writing() as db:
            if db.state.round != before.round or db.state.counted < before.counted:
                return False  # Another process was quicker, or somebody was forgotten meanwhile.
            # Whoever holds an older question may still answer it; nobody else will get it.
            db.run(
                "UPDATE questions SET status = 'retired' "
                "WHERE status IN ('silent', 'free', 'leased')"
            )
            pool.add(db, entries, "silent" if for_people else "free")
            db.set_state(round=before.round + 1, goal=before.counted + len(questions))
            if not questions:
                db.set_state(budget=db.state.counted)
    return True
