"""The record of answers: reading it, exporting it, and forgetting one person."""

from collections.abc import Sequence
from datetime import UTC, datetime

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.questions import Answer
from earsay.core.tables import write_table
from earsay.study import script
from earsay.study.desk import worker_key
from earsay.study.folder import Study
from earsay.study.pool import points_of, question_of
from earsay.study.store import Row, Transaction

ANSWERS = """answers JOIN trials ON trials.id = answers.trial
    JOIN questions ON questions.id = trials.question
    JOIN listeners ON listeners.id = trials.listener"""


def answer_rows(db: Transaction, *, everything: bool = False) -> Sequence[Row]:
    return db.all(
        "SELECT listener, kind, round, label, size, points, sounds, expected, condition, item, "
        "value, swapped, seconds, excluded, checks_failed, language, native_language "
        f"FROM {ANSWERS} {'' if everything else 'WHERE excluded IS NULL'} ORDER BY answers.id"
    )


def answer_of(row: Row) -> Answer:
    value = script.in_stored_order(row.value, row.swapped)
    return Answer(question_of(row), value, f"p{row.listener}", script.weight(row.checks_failed))


def counted_answers(db: Transaction) -> list[Answer]:
    return [answer_of(row) for row in answer_rows(db)]


def export_answers(study: Study, out: PathLike, *, everything: bool = False) -> int:
    with study.store.reading() as db:
        rows, simulated = answer_rows(db, everything=everything), db.state.kind == "simulated"
    size = max((len(row.points or b"") // 8 // row.size for row in rows), default=0)
    axes = [
        f"{axis}{i + 1}"
        for axis in "xy"[: max((r.size for r in rows), default=1)]
        for i in range(size)
    ]
    columns = ["listener", "kind", "round", "question", "label", "condition", "item", "answer"]
    columns += ["swapped", "weight", "seconds", "language", "native_language", "simulated"]

    def line(row: Row) -> list[object]:
        coordinates = points_of(row).ravel().tolist()
        return [
            *(f"p{row.listener}", row.kind, row.round + 1, "pair" if row.size == 2 else "rating"),
            *(row.label, row.condition, row.item, script.in_stored_order(row.value, row.swapped)),
            *(row.swapped, round(script.weight(row.checks_failed), 4), row.seconds),
            *(row.language, row.native_language, int(simulated), row.excluded, row.sounds),
            *coordinates,
            *[None] * (len(axes) - len(coordinates)),
        ]

    write_table(out, [*columns, "excluded", "sounds", *axes], map(line, rows))
    return len(rows)


def export_payments(study: Study, out: PathLike) -> int:
    """List everybody who finished. What they thought of the sounds has no part in it."""
    with study.store.reading() as db:
        if db.state.kind == "simulated":
            raise EarsayError(f"{study.folder} has simulated listeners, so there is nobody to pay.")
        people = db.all("SELECT * FROM listeners WHERE stage = 'finished' ORDER BY finished")
    columns = ["worker", "site", "assignment", "outcome", "code", "finished", "minutes"]
    columns += ["questions", "checks_passed", "checks_failed", "headphones_wrong"]
    lines = [
        [
            *(p.worker, p.site, p.assignment, p.outcome, p.code),
            datetime.fromtimestamp(p.finished, UTC).isoformat(timespec="seconds"),
            round((p.finished - p.joined) / 60, 1),
            sum(script.kind_at(p.script, position) == "main" for position in range(p.position)),
            *(p.checks_passed, p.checks_failed, p.headphones_wrong),
        ]
        for p in people
    ]
    write_table(out, columns, lines)
    return len(lines)


def forget(study: Study, worker: str) -> int:
    """Delete a person with all their answers, and return how many of those counted."""
    removed = []
    # After a move to PostgreSQL, the folder still holds those who came before it.
    for store in dict.fromkeys([study.store, study.local]):
        with store.writing(even_if_moved=True) as db:
            found = db.first("SELECT id FROM listeners WHERE worker_key = :k", k=worker_key(worker))
            if found:
                removed.append(_delete(db, found.id))
        if found:
            store.scrub()
    if not removed:
        raise EarsayError(
            f"Nobody in {study.folder} has that worker id. "
            "`earsay study export --format payments` lists those who finished."
        )
    return removed[0]


def _delete(db: Transaction, listener: int) -> int:
    reopened = db.run(
        "UPDATE questions SET status = 'free' WHERE id IN (SELECT question FROM trials "
        "JOIN answers ON answers.trial = trials.id WHERE listener = :id AND excluded IS NULL)",
        id=listener,
    ).rowcount
    for rows in (
        "answers WHERE trial IN (SELECT id FROM trials WHERE listener = :id)",
        "trials WHERE listener = :id",
        "listeners WHERE id = :id",
    ):
        db.run(f"DELETE FROM {rows}", id=listener)
    db.set_state(counted=db.state.counted - reopened, changes=db.state.changes + 1)
    return reopened
