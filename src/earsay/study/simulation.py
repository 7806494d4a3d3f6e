"""Take simulated listeners through a study, by the same desk and store as people."""

import time
from collections.abc import Callable

import numpy as np

from earsay.core.parallel import Progress
from earsay.core.protocols import Listener
from earsay.core.questions import Answer
from earsay.study import script
from earsay.study.desk import Arrival, Desk
from earsay.study.folder import Study
from earsay.study.pool import question_of
from earsay.study.rounds import LearnerMaker, advance

type ListenerMaker = Callable[[np.random.Generator], Listener]


def simulate(
    study: Study, make_learner: LearnerMaker, hire: ListenerMaker, seed: int, progress: Progress
) -> None:
    """Go on until the budget is spent. However often it is killed, the answers are the same."""
    desk = Desk(study, "simulated")
    while True:
        advance(study, make_learner, for_people=False)
        # A listener's turn is one transaction, so nobody is ever left halfway.
        with study.store.writing() as db:
            if db.state.counted >= db.state.budget:
                return
            if db.state.counted >= db.state.goal:
                continue
            number = db.state.people + 1
            token, listener = f"simulated {number}", hire(np.random.default_rng([seed, number]))
            step = desk.join(db, token, Arrival(site="simulated"), time.time())
            while step.view == "trial":
                trial = step.trials[0]
                question = question_of(trial)
                value = int(Answer(question, listener.answer(question)).value)
                played = script.in_stored_order(value, trial.swapped)
                step = desk.answer(db, token, trial.id, played, None, time.time())
            db.run("UPDATE listeners SET stage = 'finished' WHERE id = :id", id=number)
            progress(db.state.counted, db.state.budget)
