"""Make a model file once: a stopped run resumes, and a finished one is not repeated."""

import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, sole_writer
from earsay.core.modelfile import ModelFile


def made_once(
    out: PathLike, recipe: object, make: Callable[[Path], ModelFile], *, overwrite: bool
) -> ModelFile:
    """`recipe` is all that decides the result, as JSON. `make` gets a folder for checkpoints."""
    key, out = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16], Path(out)
    if out.is_dir():
        raise EarsayError(f"{out} is a folder. Name a file, such as {out / 'model.safetensors'}.")
    if out.exists() and not overwrite:
        if (earlier := ModelFile.read(out)).settings.get("recipe") == key:
            return earlier
        raise EarsayError(
            f"{out} was made from other data or settings. Choose another name, or add --overwrite."
        )
    (work := out.with_name(f"{out.name}.unfinished") / key).mkdir(parents=True, exist_ok=True)
    try:
        with sole_writer(work.parent):
            made = make(work)
            made = replace(made, settings={**made.settings, "recipe": key})
            made.write(out, overwrite=overwrite)
            shutil.rmtree(work.parent)
    finally:
        if {path.name for path in work.parent.rglob("*")} <= {key, ".lock"}:
            shutil.rmtree(work.parent, ignore_errors=True)
    return made
