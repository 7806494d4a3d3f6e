"""Other people's models, fetched once into the user's cache or taken from a folder."""

import hashlib
import io
import logging
import os
import re
import urllib.request
import zipfile
from contextlib import suppress
from pathlib import Path

from earsay.core.errors import EarsayError
from earsay.core.files import new_folder

log = logging.getLogger("earsay")
FACE_DETECTOR, FACE_LANDMARKS = "face_detection_full_range_sparse.tflite", "face_landmark.tflite"
# The last release of MediaPipe that holds both models. It is never installed or run.
_WHEEL = (
    "https://files.pythonhosted.org/packages/9f/99/5da7ae7f7e25847383bc2fe5a9adc7ce150dd371682f486c"
    "0666b407cad7/mediapipe-0.10.21-cp312-cp312-manylinux_2_28_x86_64.whl"
)
_WHEEL_SHA256 = "956eb1ebc275c629e61b085b2cab89c3a5b9e93bad1bb107348d98dafb5a4bb5"
_WHISPER_FILES = ["*.json", "merges.txt", "vocabulary.*", "model.bin", "model*.safetensors"]


def _cached(name: str) -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "earsay" / name


def face_models() -> Path:
    if given := os.environ.get("EARSAY_FACE_MODELS"):
        if not all((Path(given) / name).is_file() for name in (FACE_DETECTOR, FACE_LANDMARKS)):
            raise EarsayError(f"{given} should hold {FACE_DETECTOR} and {FACE_LANDMARKS}.")
        return Path(given)
    if (folder := _cached("faces")).exists():
        return folder
    log.warning("Downloading MediaPipe's face models (36 MB) into %s.", folder)
    try:
        with urllib.request.urlopen(_WHEEL, timeout=180) as reply:
            wheel = reply.read()
    except OSError as error:
        raise EarsayError(
            f"The face models can't be downloaded ({error}). Check the network, or set "
            f"EARSAY_FACE_MODELS to a folder with {FACE_DETECTOR} and {FACE_LANDMARKS}."
        ) from error
    if hashlib.sha256(wheel).hexdigest() != _WHEEL_SHA256:
        raise EarsayError("The face models' download was damaged. Try again.")
    # If the folder is refused, another process has just made it.
    with suppress(EarsayError), new_folder(folder) as draft:
        for member in zipfile.Path(io.BytesIO(wheel)).rglob("face_*.tflite"):
            if member.name in (FACE_DETECTOR, FACE_LANDMARKS):
                (draft / member.name).write_bytes(member.read_bytes())
    return folder


def whisper(name: str) -> Path:
    """A folder with the model in CTranslate2's form. `name` is a folder, or on Hugging Face."""
    if (Path(name) / "model.bin").is_file():
        return Path(name)
    key = re.sub(r"\W+", "-", name)
    if local := Path(name).is_dir():
        stamps = sorted((path.name, path.stat().st_mtime_ns) for path in Path(name).iterdir())
        key = hashlib.sha256(repr((Path(name).resolve(), stamps)).encode()).hexdigest()[:16]
    if not (folder := _cached(f"whisper/{key}")).exists():
        source = Path(name) if local else _fetched(name)
        with suppress(OSError), new_folder(folder) as draft:
            _convert(source, draft, name)
    return folder


def _fetched(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        files = snapshot_download(name, allow_patterns=_WHISPER_FILES, dry_run=True)
        if size := sum(file.file_size or 0 for file in files if file.will_download):
            log.warning("Downloading %s (%d MB) from Hugging Face.", name, size / 1e6)
        return Path(snapshot_download(name, allow_patterns=_WHISPER_FILES))
    except Exception as error:  # The hub's client has no common base for its errors.
        raise EarsayError(
            f"The recogniser {name} can't be downloaded ({type(error).__name__}). Check its name "
            "and the network, or give --recogniser a folder that holds the model."
        ) from error


def _convert(source: Path, out: Path, name: str) -> None:
    if (source / "model.bin").is_file():
        for path in source.iterdir():
            path.copy_into(out)
        return
    from ctranslate2.converters import TransformersConverter

    log.warning("Converting %s. This happens once.", name)
    try:
        converter = TransformersConverter(str(source), copy_files=["tokenizer.json"])
        converter.convert(str(out), quantization="int8", force=True)
    except (OSError, ValueError) as error:
        raise EarsayError(f"{name} is not a whole Whisper model: {error}") from error
