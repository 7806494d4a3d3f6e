"""Each listener's way through a study: joining, waiting, answering and finishing.

Every call can be repeated without effect, and returns what the listener should see now.
"""

import hashlib
import json
import random
import secrets
import unicodedata
from dataclasses import asdict, dataclass
from typing import Literal

from earsay.core.errors import EarsayError
from earsay.study import pool, schema, script
from earsay.study.folder import Study, new_code
from earsay.study.store import Row, Transaction

GONE_AFTER = 120
"""Seconds of silence after which a listener's share of the work is offered to others."""
TAKEOVER_AFTER = 60
"""Seconds of silence after which another browser may go on under the same worker id."""
COMPLETED, NO_HEADPHONES, NO_WORK = "completed", "failed headphone check", "no work left"
_CODE_PREFIXES = {COMPLETED: "DONE", NO_HEADPHONES: "HEADPHONES", NO_WORK: "FULL"}


@dataclass(frozen=True)
class Arrival:
    worker: str | None = None
    site: str = "other"
    assignment: str | None = None
    language: str = "en"
    native_language: str | None = None
    consent: str | None = None


@dataclass(frozen=True)
class Step:
    view: Literal["welcome", "closed", "repeat", "elsewhere", "waiting", "trial", "done"]
    listener: Row | None = None
    trials: tuple[Row, ...] = ()
    """The one to answer, and the one after it if that is known, with their questions."""
    progress: tuple[int, int] = (0, 1)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def worker_key(worker: str) -> str:
    return unicodedata.normalize("NFKC", worker).strip().casefold()


def check_kind(study: Study, db: Transaction, kind: str) -> None:
    if db.state.kind not in (None, kind):
        raise EarsayError(
            f"{study.folder} has answers from {db.state.kind} listeners, and a study never mixes "
            f"the two kinds. Make a copy without them: {study.how_to_copy}"
        )


_TRIALS = """SELECT trials.id, position, swapped, question, kind, round, label, size, points,
    sounds, expected, status FROM trials JOIN questions ON questions.id = trials.question"""


class Desk:
    def __init__(self, study: Study, kind: str = "real") -> None:
        self.study, self.kind, self.rules = study, kind, study.settings.listeners
        self.fixed = study.settings.design != "train"
        with study.store.reading() as db:
            check_kind(study, db, kind)
            named = "SELECT DISTINCT condition FROM questions WHERE condition IS NOT NULL"
            self._conditions = sorted(row.condition for row in db.all(named))
            self._reusable = pool.reusable(db)

    def _find(self, db: Transaction, token: str) -> Row | None:
        return db.first("SELECT * FROM listeners WHERE token_hash = :hash", hash=_hashed(token))

    def _update(self, db: Transaction, listener: Row, **values: object) -> Row:
        changes = ", ".join(f"{name} = :{name}" for name in values)
        sql = f"UPDATE listeners SET {changes} WHERE id = :id RETURNING *"
        return db.one(sql, id=listener.id, **values)

    def _chance(self, *occasion: object) -> random.Random:
        return random.Random(repr((self.study.settings.seed, *occasion)))

    def join(self, db: Transaction, token: str, arrival: Arrival, now: float) -> Step:
        if self._find(db, token):
            return self.step(db, token, now)
        key = worker_key(arrival.worker) if arrival.worker else None
        if earlier := db.first("SELECT * FROM listeners WHERE worker_key = :key", key=key):
            if earlier.stage == "finished":
                return Step("repeat")
            if now - earlier.seen < TAKEOVER_AFTER:
                return Step("elsewhere")
            return self._next(
                db, self._update(db, earlier, token_hash=_hashed(token), seen=now), now
            )
        if db.state.paused or db.state.counted >= db.state.budget:
            return Step("closed")
        check_kind(self.study, db, self.kind)
        id = db.state.people + 1
        db.set_state(people=id, kind=self.kind, meaning=json.dumps(self.study.meaning))
        steps = script.write(self.rules, random.SystemRandom(), real=self.kind == "real")
        row = {"id": id, "token_hash": _hashed(token), "worker_key": key, "script": steps}
        row |= {"owed": self.rules.questions, "stage": "waiting"}
        db.insert(schema.listeners, row | asdict(arrival) | {"joined": now, "seen": now})
        return self.step(db, token, now)

    def step(self, db: Transaction, token: str, now: float) -> Step:
        if (listener := self._find(db, token)) is None:
            closed = db.state.paused or db.state.counted >= db.state.budget
            return Step("closed" if closed else "welcome")
        return self._next(db, self._update(db, listener, seen=now), now)

    def trial(self, db: Transaction, token: str, id: str) -> Row | None:
        """Find a trial, if it belongs to this token."""
        owner = "(SELECT id FROM listeners WHERE token_hash = :hash)"
        sql = f"{_TRIALS} WHERE trials.id = :id AND listener = {owner}"
        return db.first(sql, id=id, hash=_hashed(token))

    def answer(
        self, db: Transaction, token: str, id: str, value: int, seconds: float | None, now: float
    ) -> Step:
        listener, trial = self._find(db, token), self.trial(db, token, id)
        if listener is None or trial is None or trial.position > listener.position:
            raise EarsayError("That question has not been put to this listener.")
        if trial.position < listener.position:
            return self.step(db, token, now)

        excluded = None
        if trial.kind != "main":
            excluded = f"{trial.kind} step"
        elif trial.status == "answered":
            excluded = "somebody else answered first"
        elif db.state.counted >= db.state.budget:
            excluded = "the budget was spent"
        else:
            db.run("UPDATE questions SET status = 'answered' WHERE id = :id", id=trial.question)
        db.set_state(changes=db.state.changes + 1, counted=db.state.counted + (excluded is None))
        row = {"id": db.state.changes, "trial": id, "value": value, "seconds": seconds}
        db.insert(schema.answers, row | {"received": now, "excluded": excluded})

        tally = script.tally(trial, value)
        changes = {name: getattr(listener, name) + change for name, change in tally.items()}
        listener = self._update(db, listener, position=trial.position + 1, seen=now, **changes)
        return self._next(db, listener, now)

    def _next(self, db: Transaction, listener: Row, now: float) -> Step:
        if listener.stage == "finished":
            return Step("done", listener)
        spent = db.state.counted >= db.state.budget
        if listener.stage == "waiting":
            if spent or now - listener.joined > self.rules.longest_wait_seconds:
                return self._finish(db, listener, NO_WORK, now)
            if db.state.paused or not self._has_room(db, now):
                return Step("waiting", listener)
            listener = self._update(db, listener, stage="working")
        if script.failed_headphones(listener):
            return self._finish(db, listener, NO_HEADPHONES, now)
        if spent or script.kind_at(listener.script, listener.position) is None:
            return self._finish(db, listener, COMPLETED, now)

        trials = self._trials(db, listener, now)
        endless = script.is_endless(listener.script)
        if not trials:
            # In a fixed design, all that is left are questions that they have had already.
            since = listener.idle_since or now
            if self.fixed or (not endless and now - since > self.rules.longest_wait_seconds):
                return self._finish(db, listener, COMPLETED, now)
            return Step("waiting", self._update(db, listener, idle_since=since))
        if listener.idle_since:
            listener = self._update(db, listener, idle_since=None)
        own = listener.position, len(listener.script)
        return Step(
            "trial", listener, trials, (db.state.counted, db.state.budget) if endless else own
        )

    def _has_room(self, db: Transaction, now: float) -> bool:
        (promised,) = db.one(
            "SELECT coalesce(sum(owed), 0) FROM listeners "
            "WHERE stage = 'working' AND seen > :recently AND owed > 0",
            recently=now - GONE_AFTER,
        )
        return bool(db.state.counted + promised < db.state.budget)

    def _trials(self, db: Transaction, listener: Row, now: float) -> tuple[Row, ...]:
        pending = f"{_TRIALS} WHERE listener = :id AND position >= :position ORDER BY position"
        held = db.all(pending, id=listener.id, position=listener.position)
        for position in range(listener.position + len(held), listener.position + 2):
            if (question := self._question(db, listener, position, now)) is None:
                break
            swapped = question.size == 2 and self._chance(listener.id, position).random() < 0.5
            row = {"id": secrets.token_hex(12), "listener": listener.id, "position": position}
            db.insert(schema.trials, row | {"question": question.id, "swapped": int(swapped)})
        return tuple(db.all(pending, id=listener.id, position=listener.position))

    def _question(self, db: Transaction, listener: Row, position: int, now: float) -> Row | None:
        if (kind := script.kind_at(listener.script, position)) is None:
            return None
        turn = script.turn(listener.script, position)
        if kind != "main":
            stock = [row for row in self._reusable if row.kind == kind]
            return stock[turn % len(stock)] if kind == "practice" else secrets.choice(stock)
        condition = None
        if count := len(self._conditions):  # Everybody hears every system, in their own order.
            order = self._chance(listener.id, "cycle", turn // count)
            condition = order.sample(self._conditions, count)[turn % count]
        # A question for later is never taken from somebody else.
        patience = 0 if self.fixed else self.rules.patience_seconds
        overdue = now - patience if position == listener.position else None
        once_each = self.fixed and not script.is_endless(listener.script)
        return pool.lease(db, listener.id if once_each else None, now, condition, overdue)

    def _finish(self, db: Transaction, listener: Row, outcome: str, now: float) -> Step:
        db.run(
            "UPDATE questions SET status = 'free' WHERE status = 'leased' AND id IN "
            "(SELECT question FROM trials WHERE listener = :id AND position >= :position)",
            id=listener.id,
            position=listener.position,
        )
        codes, code = self.study.settings.prolific, f"{_CODE_PREFIXES[outcome]}-{new_code()}"
        if listener.site == "prolific":
            code = codes.completed if outcome == COMPLETED else codes.screened_out
        ending = {"stage": "finished", "outcome": outcome, "code": code, "finished": now}
        return Step("done", self._update(db, listener, **ending))
