"""Make one recording from one source."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import soundfile

from earsay.audio.clip import LONGEST_SECONDS, Clip, read_clip
from earsay.audio.media import moving_picture, opened, sound_blocks
from earsay.core.errors import EarsayError
from earsay.corpus import downloads
from earsay.corpus.runs import phones_by_word
from earsay.corpus.sources import Source
from earsay.corpus.speech.windows import RATE
from earsay.corpus.store import About, Corpus, Mark, Recording


@dataclass(frozen=True)
class Job:
    corpus: Path
    source: Source
    id: str
    about: About
    threads: int = 1


def _store_sound(path: Path, recording: Recording) -> None:
    blocks = sound_blocks(path, None, LONGEST_SECONDS)
    first = next(blocks)
    with soundfile.SoundFile(recording.audio, "w", first[1], 1, "PCM_16") as file:
        for samples, _ in chain([first], blocks):
            file.write(samples)


def _marks(job: Job, clip: Clip) -> tuple[list[Mark], str | None]:
    from earsay.corpus.speech import timing

    source = job.source
    if source.marks is not None:
        return timing.completed(clip, source.marks, source.language)
    if source.transcript is not None:
        language = source.language or timing.language_of(source.transcript)
        return timing.aligned(clip, source.transcript, language), language
    from earsay.corpus.speech.recognise import recogniser

    model = recogniser(downloads.whisper(str(source.recogniser)), job.threads)
    return timing.recognised(clip, model, source.language)


def correct(recording: Recording, marks: Sequence[Mark]) -> bool:
    """Replace the tiers that `marks` has, and say whether that changed anything.

    What is unchanged keeps its confidence. A changed word gets new phones, unless they changed too.
    """
    from earsay.corpus.speech import timing

    old = set(recording.marks())
    known, given = {(m.tier, m.start, m.end, m.text): m for m in old}, {m.tier for m in marks}
    merged = {known.get((m.tier, m.start, m.end, m.text), m) for m in marks}
    merged |= {mark for mark in old if given and mark.tier not in given}
    if merged == old:
        return False
    gone = [mark for mark in old - merged if mark.tier == "word"]
    # Old phones go with their word, when that is changed or deleted.
    for own in phones_by_word(gone, [mark for mark in merged if mark.tier == "phone"]):
        merged -= set(own) if old.issuperset(own) else set()
    clip = read_clip(recording.audio, RATE)
    marks = timing.completed(clip, [*merged], recording.about.language)[0]
    recording.write_marks(marks)
    return set(marks) != old


def has_video(path: Path) -> bool:
    with opened(path) as container:
        return moving_picture(container) is not None


def harvest(job: Job) -> str | None:
    """Return what went wrong, if anything did."""
    path = job.source.path
    try:
        with Corpus(job.corpus).adding(job.id, job.about) as recording:
            _store_sound(path, recording)
            clip = read_clip(recording.audio, RATE)
            try:
                marks, language = _marks(job, clip)
            except EarsayError as error:
                raise EarsayError(f"{path}: {error}") from error
            recording.write_marks(marks)
            recording.describe(language=language)
            if has_video(path):
                from earsay.corpus.picture.faces import FaceFinder
                from earsay.corpus.picture.video import store_faces

                words = [mark for mark in marks if mark.tier == "word"]
                store_faces(path, recording, FaceFinder(downloads.face_models()), clip, words)
    except EarsayError as error:
        return str(error)
    except OSError, ModuleNotFoundError:
        raise  # A full disk or a missing extra would fail the other files too.
    except Exception as error:  # One odd file must not cost a night's work.
        return f"{path} could not be processed: {error!r}"
    return None
