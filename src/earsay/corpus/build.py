"""Add sources to a corpus, in parallel, passing over what is there already."""

import shutil
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import joblib

from earsay.core.files import PathLike, sole_writer
from earsay.core.parallel import Progress, parallel_map, unwatched, workers_at
from earsay.corpus import downloads
from earsay.corpus.harvest import Job, correct, harvest
from earsay.corpus.sources import VIDEO, Source, identified, reconcile
from earsay.corpus.store import Corpus, Recording


@dataclass
class Outcome:
    added: int = 0
    corrected: int = 0
    kept: int = 0
    """Recordings that were there already."""
    failures: list[str] = field(default_factory=list)


def _folder(job: Job) -> Path:
    return job.corpus / "recordings" / job.id


def _run(pending: list[Job], jobs: int, progress: Progress) -> list[str]:
    """A worker that dies takes the pool with it. Its job is failed only if it does so alone too."""
    failures, total, alone = [], len(pending), 0
    while pending:
        batch, done = pending[:1] if alone else pending, 0
        try:
            for failure in parallel_map(harvest, batch, jobs, unwatched):
                # A killed build's worker may have finished the same job meanwhile.
                failures += [failure] if failure and not _folder(batch[done]).exists() else []
                done += 1
                progress(total - len(pending) + done, total)
            alone = max(alone - 1, 0)
        except BrokenExecutor:
            if alone:
                failures.append(f"{batch[0].source.path} crashed its worker. Leave it out.")
            done, alone = (1, alone - 1) if alone else (done, 2 * abs(jobs))
        pending = [job for job in pending[done:] if not _folder(job).exists()]
    return failures


def build(
    sources: Sequence[Source],
    out: PathLike,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
) -> Outcome:
    corpus, pending, corrected = Corpus.open_or_create(out), [], 0
    with sole_writer(corpus.folder):
        for source, id, about in identified(corpus, sources):
            job = Job(
                corpus.folder.absolute(), replace(source, path=source.path.absolute()), id, about
            )
            if _folder(job).exists():
                reconcile(recording := Recording.open(_folder(job)), about)
                if source.marks is not None:
                    corrected += correct(recording, source.marks)
            else:
                pending.append(job)
        # Fetch the models once, before the workers all want them.
        for name in {job.source.recogniser for job in pending} - {None}:
            downloads.whisper(str(name))
        if any(job.source.path.suffix.lower() in VIDEO for job in pending):
            downloads.face_models()

        cores = jobs or joblib.cpu_count()
        workers = max(1, min(cores, len(pending)))
        pending = [replace(job, threads=1 if cluster else cores // workers) for job in pending]
        with workers_at(cluster):
            failures = _run(pending, -1 if cluster else workers, progress)
        for draft in corpus.folder.glob("recordings/.earsay-*.partial"):  # of whatever was killed
            shutil.rmtree(draft, ignore_errors=True)
    kept = len(sources) - len(pending) - corrected
    return Outcome(len(pending) - len(failures), corrected, kept, failures)
