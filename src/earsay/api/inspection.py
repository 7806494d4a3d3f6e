"""Say what a file or folder is, and where it came from."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from earsay.api.kinds import SPACES
from earsay.core.files import PathLike
from earsay.core.modelfile import VERSION, ModelFile, unpack_examples
from earsay.core.questions import pooled


def _described(file: ModelFile) -> dict[str, Any]:
    facts: dict[str, Any] = {"kind": file.kind}
    if file.kind in (*SPACES, "examples"):
        examples = unpack_examples(file.parts.get("examples", file))
        facts["dimensions"] = pooled(examples).shape[1]
        facts["examples"] = {label or "unlabelled": len(x) for label, x in examples.items()}
    facts |= {name: fact for name, fact in file.provenance.items() if name != "record"}
    inner = {name: part for name, part in file.parts.items() if name in ("space", "voice")}
    return facts | {name: _described(part) for name, part in inner.items()}


def info(path: PathLike, database: str | None = None) -> dict[str, Any]:
    if not Path(path).is_dir():
        return _described(ModelFile.read(path)) | {"format": VERSION}
    if (Path(path) / "corpus.json").exists():
        from earsay.corpus.store import FORMAT, Corpus
        from earsay.findings.corpus import totals

        sources = {name: r.about.sha256 for name, r in Corpus(path).named().items()}
        return {"kind": "corpus", "format": FORMAT} | totals(Corpus(path)) | {"sources": sources}
    from earsay.api.studies import OpenStudy
    from earsay.study.folder import SPACE

    with OpenStudy(path, database) as study:
        status = asdict(study.status())
        facts = {"kind": "study", "format": study.settings.format}
        facts |= {k: status[k] for k in ("design", "method", "listeners", "counted", "budget")}
    space = Path(path) / SPACE
    return facts | ({"space": _described(ModelFile.read(space))} if space.exists() else {})
