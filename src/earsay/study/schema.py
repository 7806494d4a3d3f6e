"""The tables of a study's database. Times are seconds since 1970; flags are 0 or 1."""

from typing import Any

from sqlalchemy import Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text

VERSION = 1
metadata = MetaData()


def _count(name: str) -> Column[Any]:
    return Column(name, Integer, nullable=False, server_default="0")


def _key(name: str) -> Column[Any]:
    # Writers take turns, so they number the rows themselves, and a copy needs no sequences.
    return Column(name, Integer, primary_key=True, autoincrement=False)


state = Table(  # One row. Whoever holds it may write.
    "state",
    metadata,
    Column("id", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("kind", Text),  # real or simulated, from the first listener on
    Column("meaning", Text),  # the fixed settings as JSON, likewise
    Column("plan", Text),  # what the first round was planned for
    _count("budget"),
    _count("rounds"),
    _count("round"),  # how many have been planned
    _count("goal"),  # the next is due at this many counted answers
    _count("counted"),
    _count("changes"),  # grows whenever the record of answers does
    _count("people"),
    _count("paused"),
    _count("moved"),  # to PostgreSQL
)

questions = Table(
    "questions",
    metadata,
    _key("id"),
    Column("kind", Text, nullable=False),  # main, practice, check, headphones or volume
    _count("round"),
    Column("label", Text),
    Column("size", Integer, nullable=False),  # one sound or two
    Column("points", LargeBinary),  # little-endian doubles
    Column("sounds", Text, nullable=False),  # content hashes, with spaces between
    Column("expected", Double),  # the learner's prediction, or a check's right answer
    Column("condition", Text),  # the system or generator under test
    Column("item", Text),  # shared by the repeats of a question; nobody gets one item twice
    Column("status", Text, nullable=False),  # silent, free, leased, answered, retired, reusable
    Column("leased", Double),
    Index("questions_by_status", "status", "id"),
    Index("questions_by_condition", "status", "condition", "id"),
    Index("questions_by_lease", "status", "leased"),
)

listeners = Table(
    "listeners",
    metadata,
    _key("id"),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("worker", Text),
    Column("worker_key", Text, unique=True),  # the id without case or width
    Column("site", Text, nullable=False),
    Column("assignment", Text),
    Column("language", Text, nullable=False),
    Column("native_language", Text),
    Column("consent", Text),  # the wording that they agreed to on joining
    Column("script", Text, nullable=False),  # a letter for each step
    _count("position"),
    _count("owed"),  # questions still to come
    _count("headphones_wrong"),
    _count("checks_passed"),
    _count("checks_failed"),
    Column("stage", Text, nullable=False),  # waiting, working or finished
    Column("outcome", Text),
    Column("code", Text),
    Column("joined", Double, nullable=False),
    Column("seen", Double, nullable=False),
    Column("idle_since", Double),
    Column("finished", Double),
    Index("listeners_by_stage", "stage", "seen"),
)

trials = Table(  # A question as it was put to one listener.
    "trials",
    metadata,
    Column("id", Text, primary_key=True),
    Column("listener", Integer, nullable=False),
    Column("position", Integer, nullable=False),
    Column("question", Integer, nullable=False),
    _count("swapped"),  # the second sound was played first
    Index("trials_in_order", "listener", "position", unique=True),
)

answers = Table(
    "answers",
    metadata,
    _key("id"),
    Column("trial", Text, nullable=False, unique=True),
    Column("value", Integer, nullable=False),  # as given, in the order played
    Column("seconds", Double),
    Column("received", Double, nullable=False),
    Column("excluded", Text),  # why it doesn't count
)
