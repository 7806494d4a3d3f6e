"""A study is a folder: settings, a database, stimuli and results."""

import hashlib
import json
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

import tomlkit

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, new_folder, write_file
from earsay.study import schema
from earsay.study.settings import read_settings, validated
from earsay.study.store import Store

SETTINGS, DATABASE, AUDIO = "study.toml", "study.sqlite", "audio"
SPACE, MAP = "space.safetensors", "map.safetensors"
GENERATOR, REPORT, MAPS = "generator.safetensors", "report.html", "maps.png"
TEMPLATE = Path(__file__).with_name(SETTINGS)
_CODE_LETTERS = "ACDEFGHJKLMNPQRTUVWXY34679"  # none that look alike


def new_code(length: int = 10) -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(length))


def write_settings(source: Path, target: Path, changes: Mapping[str, Any]) -> None:
    """Change values and keep the comments. A mapping changes keys within its section."""

    def change(section: Any, changes: Mapping[str, Any]) -> None:
        for key, value in changes.items():
            if isinstance(value, Mapping):
                change(section.setdefault(key, {}), value)
            else:
                section[key] = value

    document = tomlkit.parse(source.read_text("utf-8-sig"))
    change(document, changes)
    validated(document.unwrap(), "The study's settings")
    write_file(target, document.as_string().encode())


class Study:
    """An open study. `database` is the URL of the PostgreSQL database that it has moved to."""

    def __init__(self, folder: PathLike, database: str | None = None) -> None:
        self.folder, self.database = Path(folder), database
        for name in (SETTINGS, DATABASE):
            if not (self.folder / name).is_file():
                raise EarsayError(
                    f"{folder} is not a study: it has no {name}. "
                    "Check the path, or make one with `earsay study new`."
                )
        self.settings = read_settings(self.folder / SETTINGS)
        self.local = self.store = Store.sqlite(self.folder / DATABASE)
        try:
            self._connect()
        except EarsayError:
            self.close()
            raise

    def _connect(self) -> None:
        with self.local.reading() as db:
            state = db.state
        if state.version > schema.VERSION:
            raise EarsayError(f"{self.folder} was made by a newer Earsay. Upgrade to open it.")
        if not re.fullmatch("[0-9a-f]{16}", state.id):  # It names a schema.
            raise EarsayError(f"{self.folder / DATABASE} is damaged. Restore it from a backup.")
        self.id: str = state.id
        if state.moved:
            if not self.database:
                raise EarsayError(
                    f"{self.folder} keeps its answers in PostgreSQL. "
                    "Give --database URL, or set EARSAY_DATABASE."
                )
            self.store = Store.postgres(self.database, self.id)
            if not self.store.exists():
                raise EarsayError(f"That database doesn't hold {self.folder}. Check the URL.")
        with self.store.reading() as db:
            state = db.state
        self.meaning = self._meaning()
        before = json.loads(state.meaning) if state.meaning else self.meaning
        for key in sorted(before.keys() | self.meaning.keys()):
            if before.get(key) != self.meaning.get(key):
                was = "" if key in (SPACE, MAP) else f" from {json.dumps(before.get(key, 'unset'))}"
                raise EarsayError(
                    f"In {self.folder}, {key} has changed{was}, which would alter what the stored "
                    f"answers mean. Put it back. To start afresh, then run: {self.how_to_copy}"
                )
        if self.settings.budget < state.counted:
            raise EarsayError(
                f"{self.folder / SETTINGS}: the budget is below the {state.counted} answers "
                "already counted. Raise it again."
            )

    def _meaning(self) -> dict[str, Any]:
        paths = [path for name in (SPACE, MAP) if (path := self.folder / name).exists()]
        files = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
        return self.settings.meaning() | files

    @property
    def how_to_copy(self) -> str:
        return f"earsay study new NEW --like {self.folder}"

    @classmethod
    @contextmanager
    def creating(
        cls, folder: PathLike, changes: Mapping[str, Any], template: Path = TEMPLATE
    ) -> Iterator[Self]:
        """Yield a draft to fill. The folder appears only when that has succeeded."""
        codes = {"prolific": {"completed": new_code(), "screened_out": new_code()}}
        with new_folder(folder) as draft:
            write_settings(template, draft / SETTINGS, codes | dict(changes))
            with closing(Store.sqlite(draft / DATABASE)) as store:
                store.create(secrets.token_hex(8))
            with cls(draft) as study:
                yield study

    def change_settings(self, **changes: Any) -> None:
        write_settings(self.folder / SETTINGS, self.folder / SETTINGS, changes)
        self.settings = read_settings(self.folder / SETTINGS)

    def follow_budget(self) -> None:
        """Take up a budget that another process has extended since this one opened the study."""
        with self.store.reading() as db:
            self.settings = self.settings.model_copy(update={"budget": db.state.budget})

    def move_to_database(self) -> None:
        """Move into PostgreSQL, if a URL was given and the study isn't there yet."""
        if not self.database or not self.store.is_local:
            return
        remote = Store.postgres(self.database, self.id)
        with self.local.writing(even_if_moved=True) as db:
            if not remote.exists():
                remote.fill_from(db)
            else:
                with remote.reading() as there:
                    if not db.state.moved and there.state != db.state:
                        raise EarsayError(
                            f"That database holds another copy of {self.folder}, with other "
                            "answers. Serve that copy's folder, or use another database."
                        )
            db.set_state(moved=1)
        self.store = remote

    def backup(self, out: PathLike) -> None:
        """Copy one moment of the study to a folder that opens alone, with SQLite."""
        if Path(out).resolve().is_relative_to(self.folder.resolve()):
            raise EarsayError(f"A backup belongs outside {self.folder}. Choose another place.")
        with new_folder(out) as draft:
            with self.store.reading() as db, closing(Store.sqlite(draft / DATABASE)) as copy:
                copy.fill_from(db)
                with copy.writing() as copied:  # so that it never meets the original in a database
                    copied.set_state(id=secrets.token_hex(8))
            # Sounds are written before their questions, so copying them second misses none.
            skipped = shutil.ignore_patterns(f"{DATABASE}*", "*.partial")
            shutil.copytree(self.folder, draft, ignore=skipped, dirs_exist_ok=True)

    def sound_path(self, name: str) -> Path:
        return self.folder / AUDIO / f"{Path(name).name}.wav"

    def keep_sound(self, wav: bytes) -> str:
        name = hashlib.sha256(wav).hexdigest()[:32]
        if not self.sound_path(name).exists():
            write_file(self.sound_path(name), wav)
        return name

    def close(self) -> None:
        self.store.close()
        self.local.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
