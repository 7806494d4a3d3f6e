"""The pool of questions: adding them, and lending each to one listener at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np

from earsay.core.questions import Array, Question
from earsay.study import schema
from earsay.study.store import Row, Transaction


@dataclass(frozen=True)
class Entry:
    """A question as it is stored. `schema.questions` explains the fields."""

    kind: str = "main"
    round: int = 0
    label: str | None = None
    size: int = 1
    points: bytes | None = None
    sounds: str = ""
    expected: float | None = None
    condition: str | None = None
    item: str | None = None

    @classmethod
    def of(cls, question: Question, sounds: Sequence[str] = ()) -> Self:
        points = np.asarray(question.points, "<f8")
        return cls(
            round=question.round,
            label=question.label,
            size=len(points),
            points=points.tobytes(),
            sounds=" ".join(sounds),
            expected=question.expected,
        )

    def named(self, item: str, condition: str | None = None) -> Self:
        return replace(self, item=item, condition=condition)


def points_of(row: Row) -> Array:
    """(sounds, dimensions). A recording that comes from no space has no dimensions."""
    return np.frombuffer(row.points or b"", "<f8").reshape(row.size, -1 if row.points else 0)


def question_of(row: Row) -> Question:
    return Question(points_of(row), row.label, row.round, row.expected)


def add(db: Transaction, entries: Iterable[Entry], status: str = "free") -> None:
    """A "silent" question is lent only once its sounds have been made."""
    (last,) = db.one("SELECT coalesce(max(id), 0) FROM questions")
    rows = [
        vars(entry) | {"id": id, "status": status} for id, entry in enumerate(entries, last + 1)
    ]
    db.insert(schema.questions, *rows)


def entries(db: Transaction, kind: str = "main") -> list[Entry]:
    columns = ", ".join(asdict(Entry()))
    rows = db.all(f"SELECT {columns} FROM questions WHERE kind = :kind ORDER BY id", kind=kind)
    return [Entry(*row) for row in rows]


def items(db: Transaction) -> list[Entry]:
    """One of each question in a study whose questions are fixed."""
    return list({entry.item: entry for entry in entries(db)}.values())


def reusable(db: Transaction) -> Sequence[Row]:
    """The volume, headphone, practice and check steps, which all listeners draw from."""
    return db.all("SELECT * FROM questions WHERE status = 'reusable' ORDER BY id")


_NEW_TO_THEM = """(item IS NULL OR item NOT IN (
    SELECT q.item FROM trials JOIN questions q ON q.id = trials.question
    WHERE listener = :listener AND q.item IS NOT NULL))"""


def lease(
    db: Transaction,
    listener: int | None,
    now: float,
    condition: str | None = None,
    overdue: float | None = None,
) -> Row | None:
    """Lend a free question, of `condition` if there is one, that is new to `listener`.

    Failing that, share one that was lent before the time `overdue`: whoever answers first counts.
    """
    searches = ["status = 'free' AND {} ORDER BY id"]
    if condition is not None:
        searches.insert(0, "status = 'free' AND condition = :condition AND {} ORDER BY id")
    if overdue is not None:
        searches.append("status = 'leased' AND leased <= :overdue AND {} ORDER BY leased")
    for search in searches:
        where = search.format("1 = 1" if listener is None else _NEW_TO_THEM)
        if found := db.first(
            "UPDATE questions SET status = 'leased', leased = :now "
            f"WHERE id = (SELECT id FROM questions WHERE {where} LIMIT 1) RETURNING id, size",
            now=now,
            listener=listener,
            condition=condition,
            overdue=overdue,
        ):
            return found
    return None
