"""Which class opens each kind of model file. Each is imported on use, as many bring torch."""

import os
from pkgutil import resolve_name
from typing import Any

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile
from earsay.core.protocols import Space

_CLASSES = {
    "space": "space.envelope:EnvelopeSpace",
    "generator": "api.generator:SoundGenerator",
    "region": "learners.active.region:Region",
    "network": "learners.network:Network",
    "classifier": "qcnn.classifier:QuadraticCNNClassifier",
    "voice": "voice.model:Voice",
    "voice space": "voice.space:VoiceSpace",
    "lips words": "lips.words:WordClassifier",
    "lips sentences": "lips.reading:LipReader",
    "lips speech": "lips.speaking:LipSpeaker",
    "lips motion": "lips.motion:LipMover",
}
SPACES = "space", "voice space"


def opened(file: ModelFile) -> Any:
    return resolve_name(f"earsay.{_CLASSES[file.kind]}").from_file(file)


def load_as(path: PathLike, kinds: tuple[str, ...], remedy: str) -> Any:
    file = ModelFile.read(path)
    if file.kind not in kinds:
        raise EarsayError(f'{path} is of the kind "{file.kind}". {remedy}')
    try:
        return opened(file)
    except (KeyError, TypeError) as error:
        raise EarsayError(f"{path} is damaged: part of the {file.kind} is missing.") from error


def load(path: PathLike) -> Any:
    """Open any model file: a space, a generator, a voice, a lip model or a classifier."""
    return load_as(path, tuple(_CLASSES), "It can't be used by itself.")


def load_space(space: Space | PathLike) -> Space:
    if isinstance(space, str | os.PathLike):
        remedy = "This needs a space. Make one with `earsay space fit` or `earsay voice space`."
        space = load_as(space, SPACES, remedy)
    return space
