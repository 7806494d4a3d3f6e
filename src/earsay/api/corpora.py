"""Build, import and check corpora."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike, write_file
from earsay.core.parallel import Progress, unwatched
from earsay.corpus import imports
from earsay.corpus.build import Outcome, build
from earsay.corpus.sources import Source, media_in, reconcile, transcribed
from earsay.corpus.store import Corpus, Recording

CHECK = "check.html"


def _like(language: str | None, speaker: str | None, consent: str | None) -> Source:
    if language not in (None, "en", "ja"):
        raise EarsayError(f'The language is en or ja, not "{language}".')
    return Source(
        Path(), language, (speaker or "").strip() or None, (consent or "").strip() or None
    )


def build_corpus(
    media: PathLike | Sequence[PathLike],
    out: PathLike,
    *,
    language: str | None = None,
    transcripts: PathLike | None = None,
    speaker: str | None = None,
    consent: str | None = None,
    recogniser: str = "openai/whisper-base",
    encoding: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
) -> Outcome:
    """Add files or folders of video or sound to a corpus. Bad files are listed, not raised."""
    places = [media] if isinstance(media, str) or not isinstance(media, Sequence) else media
    paths, like = media_in(places), _like(language, speaker, consent)
    if transcripts is None:
        sources = [replace(like, path=path, recogniser=recogniser) for path in paths]
    else:
        present, roots = {p.resolve() for p in paths}, [Path(place).resolve() for place in places]
        sources = [
            source
            for source in transcribed(transcripts, encoding, like)
            if (path := source.path.resolve()) in present or any(map(path.is_relative_to, roots))
        ]
        if not any(source.path.exists() for source in sources):
            raise EarsayError(
                f"{transcripts} lists none of these files. Its paths are relative to the table."
            )
    return build(sources, out, jobs, cluster, progress)


def import_corpus(
    source: PathLike,
    out: PathLike,
    *,
    language: str | None = None,
    speaker: str | None = None,
    consent: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Outcome:
    """Add a table of segments, a folder in LJSpeech's form, or TextGrids beside their sound."""
    path, like = Path(source), _like(language, speaker, consent)
    table = path / "metadata.csv" if path.is_dir() else path
    grids = [p for p in [path, *sorted(path.rglob("[!.]*"))] if p.suffix.lower() == ".textgrid"]
    corrected: list[Recording] = []
    if imports.is_ljspeech(table):
        sources = imports.from_ljspeech(table, encoding, like)
    elif grids:
        from earsay.corpus.textgrids import read_textgrids

        sources, corrected = read_textgrids(grids, out, like)
    elif path.is_dir() and not table.exists():
        raise EarsayError(f"{path} holds no TextGrids and no metadata.csv. Name a table instead.")
    else:
        sources = imports.from_table(table, encoding, like)
    for recording in corrected:
        given = {key: getattr(like, key) for key in ("speaker", "consent") if getattr(like, key)}
        reconcile(recording, replace(recording.about, **given))
    outcome = build(sources, out, jobs, None, progress)
    return replace(outcome, corrected=outcome.corrected + len(corrected))


def check_corpus(folder: PathLike) -> dict[str, Any]:
    """Write `check.html` in a corpus, and return its figures."""
    from earsay.findings.corpus import corpus_findings, totals
    from earsay.findings.page import html

    corpus = Corpus(folder)
    facts, findings = totals(corpus), corpus_findings(corpus)
    write_file(
        page := corpus.folder / CHECK, html(corpus.folder.resolve().name, facts, findings.sections)
    )
    return {"totals": facts, **findings.figures, "page": str(page)}
