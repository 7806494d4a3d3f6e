"""Write a corpus in other tools' formats."""

import gzip
import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import soundfile

from earsay.core.errors import EarsayError, choices
from earsay.core.files import PathLike, new_folder
from earsay.core.tables import as_csv, write_table
from earsay.corpus.runs import joined, runs, utterances
from earsay.corpus.store import SECOND, Corpus, Mark, Recording

BREATH = SECOND // 10
"""Silence kept around an utterance, where there is any."""


def _stems(corpus: Corpus) -> dict[str, Recording]:
    """A safe file name for each recording: its source's, if that is unique."""
    named = corpus.named()
    stems = [re.sub(r"[^\w.-]+", "_", name.rpartition(".")[0] or name)[-80:] for name in named]
    uses = Counter(stem.casefold() for stem in stems)
    return {
        stem if uses[stem.casefold()] == 1 else recording.path.name: recording
        for stem, recording in zip(stems, named.values(), strict=True)
    }


def _words(corpus: Corpus, out: PathLike) -> int:
    rows = [
        (name, word.start / SECOND, word.end / SECOND, word.text, word.confidence)
        for name, recording in corpus.named().items()
        for word in recording.marks("word")
    ]
    write_table(out, ["file", "start", "end", "word", "confidence"], rows)
    return len(rows)


def _clips(corpus: Corpus, out: Path) -> int:
    rows = []
    for stem, recording in _stems(corpus).items():
        about = recording.about
        for number, run in enumerate(runs(recording.marks("word")), 1):
            name, start, end = f"{stem}-{number:05}.wav", run[0].start, run[-1].end
            (out / name).write_bytes(recording.clip(start, end).faded(0.003).wav())
            text, least = (
                joined([w.text for w in run], about.language),
                min(w.confidence for w in run),
            )
            rows.append(
                (name, text, about.speaker, about.name, start / SECOND, end / SECOND, least)
            )
    columns = ["file", "text", "speaker", "source", "source_start", "source_end", "confidence"]
    (out / "clips.csv").write_bytes(as_csv(columns, rows))
    return len(rows)


def _utterances(stem: str, recording: Recording) -> Iterator[tuple[str, int, int, list[Mark]]]:
    parts, length = [*utterances(recording.marks("word"))], int(recording.seconds * SECOND)
    for index, words in enumerate(parts):
        earliest = parts[index - 1][-1].end if index else 0
        latest = parts[index + 1][0].start if index + 1 < len(parts) else length
        start, end = max(words[0].start - BREATH, earliest), min(words[-1].end + BREATH, latest)
        yield f"{stem}-{index + 1:04}", start, end, words


def _ljspeech(corpus: Corpus, out: Path) -> int:
    lines = []
    (out / "wavs").mkdir()
    for stem, recording in _stems(corpus).items():
        for name, start, end, words in _utterances(stem, recording):
            (out / "wavs" / f"{name}.wav").write_bytes(recording.clip(start, end).wav())
            forms = [word.written for word in words], [word.text for word in words]
            texts = (joined(form, recording.about.language).replace("|", " ") for form in forms)
            lines.append(" ".join("|".join([name, *texts]).split()) + "\n")
    (out / "metadata.csv").write_bytes("".join(lines).encode())
    return len(lines)


def _lhotse(corpus: Corpus, out: Path) -> int:
    manifests: dict[str, list[Mapping[str, Any]]] = {"recordings": [], "supervisions": []}
    for stem, recording in _stems(corpus).items():
        sound, about, marks = soundfile.info(recording.audio), recording.about, recording.marks()
        source = {"type": "file", "channels": [0], "source": str(recording.audio.resolve())}
        manifests["recordings"].append(
            {"id": stem, "sources": [source], "sampling_rate": sound.samplerate}
            | {"num_samples": sound.frames, "duration": sound.duration, "channel_ids": [0]}
        )
        phones = [mark for mark in marks if mark.tier == "phone"]
        starts, labels = [phone.start for phone in phones], [m for m in marks if m.tier == "label"]
        stretches = [*_utterances(stem, recording)]
        stretches += [(f"{stem}-label{n}", m.start, m.end, [m]) for n, m in enumerate(labels, 1)]
        for name, start, end, words in stretches:
            tiers = {
                words[0].tier: words,
                "phone": phones[bisect_left(starts, start) : bisect_left(starts, end)],
            }
            manifests["supervisions"].append(
                {"id": name, "recording_id": stem, "start": start / SECOND, "channel": 0}
                | {"duration": (end - start) / SECOND, "speaker": about.speaker}
                | {"text": joined([word.text for word in words], about.language)}
                | {"language": about.language, "custom": {"consent": about.consent}}
                | {"alignment": {tier: [*map(_aligned, own)] for tier, own in tiers.items()}}
            )
    for kind, entries in manifests.items():
        lines = "".join(json.dumps(entry) + "\n" for entry in entries)
        (out / f"{kind}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    return len(manifests["supervisions"])


def _aligned(mark: Mark) -> tuple[str, float, float, float]:
    return mark.text, mark.start / SECOND, (mark.end - mark.start) / SECOND, mark.confidence


def _textgrids(corpus: Corpus, out: Path) -> int:
    from earsay.corpus.textgrids import write_textgrids

    return write_textgrids(corpus, _stems(corpus), out)


_FOLDERS: dict[str, Callable[[Corpus, Path], int]] = {
    "clips": _clips,
    "ljspeech": _ljspeech,
    "textgrid": _textgrids,
    "lhotse": _lhotse,
}


def export_corpus(corpus: PathLike, format: str, out: PathLike) -> int:
    """Write "words" to a CSV file, or another format to a new folder. Return how many items."""
    if format == "words":
        return _words(Corpus(corpus), out)
    if format not in _FOLDERS:
        known = choices(format, ["words", *_FOLDERS])
        raise EarsayError(f'There is no format "{format}". Formats: {known}')
    opened = Corpus(corpus)
    with new_folder(out) as draft:
        return _FOLDERS[format](opened, draft)
