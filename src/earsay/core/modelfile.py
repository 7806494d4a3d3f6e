"""The model file: arrays in safetensors, and one JSON entry that says what they are."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
import safetensors.numpy

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, write_file
from earsay.core.questions import Array, Examples, Label

VERSION = 1


@dataclass(frozen=True, eq=False)
class ModelFile:
    kind: str
    arrays: Mapping[str, Array]
    settings: Mapping[str, Any] = field(default_factory=dict)
    provenance: Mapping[str, Any] = field(default_factory=dict)
    parts: Mapping[str, Self] = field(default_factory=dict)
    """Models within this one, such as a generator's space."""

    def _description(self) -> dict[str, Any]:
        parts = {name: part._description() for name, part in self.parts.items()}
        return {"kind": self.kind, "settings": self.settings, "provenance": self.provenance} | {
            "parts": parts
        }

    def _tensors(self) -> dict[str, Array]:
        tensors = {name: np.array(array, order="C") for name, array in self.arrays.items()}
        for name, part in self.parts.items():
            tensors |= {f"{name}/{key}": array for key, array in part._tensors().items()}
        return tensors

    def write(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writing the same model again succeeds; replacing another needs `overwrite`."""
        entry = json.dumps({"version": VERSION} | self._description(), ensure_ascii=False)
        content = safetensors.numpy.save(self._tensors(), {"earsay": entry})
        if overwrite or not Path(path).exists():
            write_file(path, content)
        elif Path(path).is_dir() or Path(path).read_bytes() != content:
            raise EarsayError(f"{path} already exists. Choose another name, or add --overwrite.")

    @classmethod
    def _assemble(cls, description: Mapping[str, Any], tensors: Mapping[str, Array]) -> Self:
        parts = {
            name: cls._assemble(part, under(f"{name}/", tensors))
            for name, part in description["parts"].items()
        }
        own = {name: array for name, array in tensors.items() if "/" not in name}
        return cls(
            description["kind"], own, description["settings"], description["provenance"], parts
        )

    @classmethod
    def read(cls, path: PathLike) -> Self:
        if not Path(path).is_file():
            raise EarsayError(f"There is no file {path}. Check the path.")
        try:
            with safetensors.safe_open(path, "numpy") as file:
                description = json.loads((file.metadata() or {})["earsay"])
                if description["version"] > VERSION:
                    raise EarsayError(f"{path} was made by a newer Earsay. Upgrade to open it.")
                names = file.keys()
                return cls._assemble(description, {name: file.get_tensor(name) for name in names})
        except (KeyError, TypeError, json.JSONDecodeError) as error:
            raise EarsayError(f"{path} is a safetensors file, but not one of Earsay's.") from error
        except safetensors.SafetensorError as error:
            raise EarsayError(f"{path} is damaged, cut short or not a model file.") from error


@runtime_checkable
class Storable(Protocol):
    """Earsay's own models are. A user's own space is not."""

    def to_file(self) -> ModelFile: ...


def under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {k.removeprefix(prefix): array for k, array in arrays.items() if k.startswith(prefix)}


def pack_examples(examples: Examples) -> ModelFile:
    arrays = {str(index): points for index, points in enumerate(examples.values())}
    return ModelFile("examples", arrays, {"labels": list(examples)})


def unpack_examples(file: ModelFile) -> dict[Label, Array]:
    return {label: file.arrays[str(index)] for index, label in enumerate(file.settings["labels"])}
