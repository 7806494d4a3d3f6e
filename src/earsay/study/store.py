"""Transactions on a study's database, in SQLite or PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from earsay.core.errors import EarsayError
from earsay.study import schema

type Row = sa.Row[*tuple[Any, ...]]

_statement = cache(sa.text)


class StoreError(EarsayError):
    """The database can't be read or written, so nothing was changed."""


class Transaction:
    def __init__(self, connection: sa.Connection, *, lock: bool = False) -> None:
        self.connection, self._lock = connection, lock

    @cached_property
    def state(self) -> Row:
        return self.one("SELECT * FROM state" + " FOR UPDATE" * self._lock)

    def set_state(self, **values: object) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in values)
        self.state = self.one(f"UPDATE state SET {changes} RETURNING *", **values)

    def run(self, sql: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(_statement(sql), values)

    def one(self, sql: str, **values: object) -> Row:
        return self.run(sql, **values).one()

    def first(self, sql: str, **values: object) -> Row | None:
        return self.run(sql, **values).first()

    def all(self, sql: str, **values: object) -> Sequence[Row]:
        return self.run(sql, **values).all()

    def insert(self, table: sa.Table, *rows: dict[str, Any]) -> None:
        if rows:
            self.connection.execute(_insertion(table), rows)


_insertion = cache(sa.insert)


class Store:
    def __init__(self, engine: sa.Engine, name: str) -> None:
        self._engine, self._name = engine, name
        self.is_local = engine.name == "sqlite"

    @classmethod
    def sqlite(cls, path: Path) -> Self:
        engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": 60, "isolation_level": None},
            hide_parameters=True,
        )

        @sa.event.listens_for(engine, "connect")
        def configure(connection: Any, _: object) -> None:
            # A commit is on the disk when it returns, and what is deleted is overwritten.
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
                connection.execute(f"PRAGMA {pragma}")

        return cls(engine, str(path))

    @classmethod
    def postgres(cls, url: str, study_id: str) -> Self:
        """Each study has a schema of its own, so that one database can hold many."""
        if not url.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
            raise EarsayError("--database takes a URL like postgresql://user@host/database.")
        try:
            engine = sa.create_engine(
                sa.make_url(url).set(drivername="postgresql+psycopg"),
                connect_args={
                    "options": f"-c search_path=earsay_{study_id}",
                    "connect_timeout": 10,
                },
                hide_parameters=True,
                pool_pre_ping=True,
            )
        except ValueError:
            raise EarsayError("The database URL is malformed. Check its host and port.") from None
        return cls(engine, "The PostgreSQL database")

    @contextmanager
    def _connection(self, **options: Any) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect().execution_options(**options) as connection:
                yield connection
                connection.commit()
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            raise StoreError(
                f"{self._name} can't be used: {cause}. Check that it is intact, "
                "can be reached and written, and has room."
            ) from None

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """See one moment of the study, while others go on writing."""
        options = {} if self.is_local else {"isolation_level": "REPEATABLE READ"}
        with self._connection(**options) as connection:
            if self.is_local:
                connection.exec_driver_sql("BEGIN")
            yield Transaction(connection)

    @contextmanager
    def writing(self, *, even_if_moved: bool = False) -> Iterator[Transaction]:
        """Writers take turns, so whatever one reads still holds when it writes."""
        with self._connection() as connection:
            if self.is_local:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            db = Transaction(connection, lock=not self.is_local)
            if db.state.moved and not even_if_moved:
                raise StoreError("This study has moved to PostgreSQL. Start again with --database.")
            yield db

    @contextmanager
    def sole_planner(self) -> Iterator[bool]:
        """Say whether no other server is planning a round. The claim dies with its process."""
        if self.is_local:
            yield True
            return
        with self._connection() as connection:
            claim = "SELECT pg_try_advisory_xact_lock(hashtext(current_schema()))"
            yield connection.exec_driver_sql(claim).scalar_one()

    def create(self, study_id: str) -> None:
        with self._connection() as connection:
            schema.metadata.create_all(connection)
            Transaction(connection).insert(
                schema.state, {"id": study_id, "version": schema.VERSION}
            )

    def exists(self) -> bool:
        with self._connection() as connection:
            return sa.inspect(connection).has_table("state")

    def fill_from(self, source: Transaction) -> None:
        """Become a copy of another store."""
        with self._connection() as connection:
            if not self.is_local:
                name = f"earsay_{source.state.id}"
                connection.execute(sa.schema.CreateSchema(name, if_not_exists=True))
            else:
                connection.exec_driver_sql("BEGIN")
            schema.metadata.create_all(connection)
            for table in schema.metadata.sorted_tables:
                for rows in source.connection.execute(table.select()).mappings().partitions(5000):
                    Transaction(connection).insert(table, *map(dict, rows))

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the database's own files."""
        with self._connection(isolation_level="AUTOCOMMIT") as connection:
            if self.is_local:
                connection.exec_driver_sql("VACUUM")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            else:
                connection.exec_driver_sql("VACUUM FULL listeners, trials, answers")

    def close(self) -> None:
        self._engine.dispose()
