"""Where a study stands."""

import time
from dataclasses import dataclass

import numpy as np

from earsay.study.desk import GONE_AFTER
from earsay.study.folder import Study
from earsay.study.record import ANSWERS
from earsay.study.store import Transaction


@dataclass(frozen=True)
class Prediction:
    """How well the learner foresaw a round's answers, in points of the five-point scale."""

    round: int
    answers: int
    error: float
    """The root mean square."""
    within_one: float
    """The share of answers within one point of the prediction."""


@dataclass(frozen=True)
class Status:
    design: str
    method: str | None
    listeners: str | None
    """Real or simulated, once there are any."""
    counted: int
    budget: int
    excluded: int
    round: int
    finished: bool
    paused: bool
    people: dict[str, int]
    """By what they are doing, or how they finished."""
    seconds_per_answer: float | None
    """The median."""
    prediction: Prediction | None
    doubt: float | None = None
    """The share of the estimated region that the learner expects listeners to reject."""
    more_answers_help: bool | None = None


def _prediction(db: Transaction) -> Prediction | None:
    foreseen = f"FROM {ANSWERS} WHERE excluded IS NULL AND expected IS NOT NULL"
    (last,) = db.one("SELECT max(round) FROM questions WHERE status = 'answered'")
    rows = db.all(f"SELECT value - expected {foreseen} AND round = :last", last=last or 0)
    if not rows:
        return None
    errors = np.array([error for (error,) in rows])
    spread, close = np.sqrt(np.mean(errors**2)), np.mean(np.abs(errors) <= 1)
    return Prediction(last + 1, len(errors), round(float(spread), 2), round(float(close), 2))


def status(study: Study) -> Status:
    settings = study.settings
    with study.store.reading() as db:
        state, prediction = db.state, _prediction(db)
        people = db.all(
            "SELECT coalesce(outcome, CASE WHEN stage != 'finished' AND seen < :recently "
            "THEN 'left' ELSE stage END) AS doing, count(*) AS people "
            "FROM listeners GROUP BY doing ORDER BY doing",
            recently=time.time() - GONE_AFTER,
        )
        timed = db.all("SELECT seconds FROM answers WHERE excluded IS NULL AND seconds IS NOT NULL")
        (excluded,) = db.one(f"SELECT count(excluded) FROM {ANSWERS} WHERE kind = 'main'")
    return Status(
        settings.design,
        settings.method if settings.design == "train" else None,
        state.kind,
        state.counted,
        settings.budget,
        excluded,
        state.round,
        state.counted >= settings.budget,
        bool(state.paused),
        {row.doing: row.people for row in people},
        round(float(np.median([seconds for (seconds,) in timed])), 1) if timed else None,
        prediction,
    )
