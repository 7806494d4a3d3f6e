"""Files and folders that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from earsay.core.errors import EarsayError

type PathLike = str | os.PathLike[str]


def _draft_beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".earsay-{secrets.token_hex(6)}.partial")


def with_suffix(path: PathLike, suffix: str) -> PathLike:
    """Outputs that may be overwritten must be named as what they are, so none can hit a model."""
    if Path(path).suffix.lower() != suffix:
        raise EarsayError(f"{path} should end in {suffix}. Choose another name.")
    return path


@contextmanager
def new_file(path: PathLike) -> Iterator[Path]:
    """Yield a draft that replaces `path` if all goes well."""
    draft = _draft_beside(Path(path).absolute())
    try:
        draft.touch()
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise EarsayError(f"Can't write {path}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: PathLike, content: bytes) -> None:
    with new_file(path) as draft:
        draft.write_bytes(content)


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Hold a lock on a folder that ends with this process."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(path / ".lock", blocking=False):
            yield
    except Timeout:
        raise EarsayError(f"Another command is writing to {path}. Wait for it to end.") from None


@contextmanager
def new_folder(path: PathLike) -> Iterator[Path]:
    """Yield a draft that becomes `path` if all goes well. `path` must be absent or empty."""
    target = Path(path).resolve()
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise EarsayError(f"{path} already exists. Choose another name, or remove it first.")
    draft = _draft_beside(target)
    draft.mkdir()
    try:
        yield draft
        if target.exists():  # Somebody's shell may be standing in it, so it stays the same folder.
            for made in draft.iterdir():
                made.move_into(target)
        else:
            draft.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
