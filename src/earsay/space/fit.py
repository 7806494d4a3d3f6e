"""Fit the paper's space to a table of segments, or to a corpus."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from earsay.audio.clip import Clip, read_clip
from earsay.audio.loudness import LEVEL, amplified, loudness
from earsay.audio.world import RATE, Frames
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.parallel import Progress, parallel_map, unwatched
from earsay.core.questions import MOST_DIMENSIONS, Array
from earsay.core.segments import Segment, chosen_segments
from earsay.core.tables import Row, plain, read_table
from earsay.space.envelope import EnvelopeSpace

SHORTEST, LONGEST = 0.02, 60.0
CONTEXT = 0.05
"""Seconds that the pitch tracker may hear on either side, and that rounded times may overshoot."""
FEWEST_EXAMPLES = 2
LEAST_CONFIDENCE = 0.2
WORTH_SPREADING = 200
"""With fewer segments, starting the workers takes longer than they save."""


@dataclass(frozen=True, eq=False)
class _Steady:
    """The mean frame of a segment's middle half, where its neighbours colour it least."""

    log_envelope: Array
    pitch: float
    aperiodicity: Array


def _steady(clip: Clip, segment: Segment) -> _Steady:
    name, start, end = segment.path.name, segment.start, segment.end or clip.seconds
    if start >= clip.seconds or end > clip.seconds + CONTEXT:
        raise EarsayError(
            f"{segment.place}: the times ({start:g} to {end:g}) lie beyond the end of {name} "
            f"({clip.seconds:.2f} s). They should be in seconds."
        )
    end = min(end, clip.seconds)
    if not SHORTEST <= end - start <= LONGEST:
        raise EarsayError(
            f"{segment.place}: the segment of {name} lasts {end - start:.3g} s. "
            f"Give a start and an end between {SHORTEST:g} and {LONGEST:g} s apart."
        )
    if not np.isfinite(level := loudness(clip.cut(start, end))):
        raise EarsayError(f"{segment.place}: {name} is silent there. Correct the row or remove it.")
    # Without times the sound may lie anywhere in the file, so find where it is strong.
    power = np.cumsum(clip.cut(start, end).samples.astype(float) ** 2)
    first, last = start + np.searchsorted(power, power[-1] * np.array([0.2, 0.8])) / clip.rate
    if segment.end is not None:
        first, last = start + (end - start) / 4, end - (end - start) / 4
    offset = max(0, first - CONTEXT)
    heard = amplified(clip.cut(offset, last + CONTEXT), LEVEL - level)
    frames = Frames.analyse(heard, first - offset - 0.003, last - offset + 0.003)
    voiced = frames.pitch > 0
    kept = voiced if voiced.any() else ~voiced
    return _Steady(
        frames.log_envelope[kept].mean(axis=0),
        float(frames.pitch[kept].mean()),
        frames.aperiodicity[kept].mean(axis=0),
    )


def _analyse_file(segments: list[Segment]) -> list[_Steady]:
    try:
        clip = read_clip(segments[0].path, RATE)
    except EarsayError as error:
        raise EarsayError(f"{segments[0].place}: {error}") from error
    return [_steady(clip, segment) for segment in segments]


def _check_counts(segments: list[Segment], dimensions: int) -> None:
    if not 1 <= dimensions <= MOST_DIMENSIONS:
        raise EarsayError(f"A space has 1 to {MOST_DIMENSIONS} dimensions, not {dimensions}.")
    if len(segments) <= dimensions:
        raise EarsayError(
            f"Too few examples: {dimensions} dimensions need at least {dimensions + 1}, and there "
            f"are {len(segments)}. Add recordings or lower --dimensions."
        )
    for label, count in Counter(segment.label for segment in segments).items():
        if label is not None and count < FEWEST_EXAMPLES:
            raise EarsayError(
                f'Too few examples: only one has the label "{label}". '
                "Add recordings, correct its spelling, or leave it out with --labels."
            )


def _corpus_rows(folder: Path) -> list[Row]:
    """A recording's labels if it has any, or else its phones, as the rows of a table."""
    from earsay.corpus.store import SECOND, Corpus

    rows = []
    for name, recording in Corpus(folder).named().items():
        about, marks = (
            recording.about,
            recording.marks("label")
            or [
                phone
                for phone in recording.marks("phone")
                if phone.confidence >= LEAST_CONFIDENCE
                and phone.end - phone.start > SHORTEST * SECOND
            ],
        )
        common = {"speaker": about.speaker or "", "language": about.language or "", "source": name}
        for mark in marks:
            cells = {"file": str(recording.audio.absolute()), "label": mark.text}
            cells |= {"start": str(mark.start / SECOND), "end": str(mark.end / SECOND)}
            place = f"{name} at {mark.start / SECOND:.2f} s"
            rows.append(Row(place, common | json.loads(mark.details) | cells))
    if not rows:
        raise EarsayError(f"{folder} has no phones or labels. See `earsay corpus check`.")
    return rows


def fit_space(
    table: PathLike,
    labels: Sequence[str] | None = None,
    where: Mapping[str, str] | None = None,
    dimensions: int = 2,
    *,
    encoding: str | None = None,
    credit: str = "",
    jobs: int = -1,
    progress: Progress = unwatched,
) -> EnvelopeSpace:
    """Fit a space to a table's segments or a corpus's phones. `labels=[]` ignores their labels."""
    source = Path(table)
    rows = _corpus_rows(source) if source.is_dir() else read_table(source, "file", encoding)
    segments = chosen_segments(rows, source, labels, where or {})
    _check_counts(segments, dimensions)
    by_file = defaultdict(list)
    for segment in segments:
        by_file[segment.path].append(segment)
    files, jobs = list(by_file.values()), jobs if len(segments) >= WORTH_SPREADING else 1
    steady = [one for part in parallel_map(_analyse_file, files, jobs, progress) for one in part]

    envelopes = np.array([one.log_envelope for one in steady])
    mean = envelopes.mean(axis=0)
    _, strengths, components = np.linalg.svd(envelopes - mean, full_matrices=False)
    spread, components = strengths[:dimensions] / np.sqrt(len(steady)), components[:dimensions]
    if spread[-1] < 1e-4:
        raise EarsayError(
            f"Too few different examples: they vary in only {(spread >= 1e-4).sum()} dimensions. "
            "Add recordings or lower --dimensions."
        )
    # A component's sign is arbitrary. Fixing it gives the same space on every machine.
    components *= np.sign(
        components[np.arange(dimensions), np.abs(components).argmax(axis=1), None]
    )
    points = (envelopes - mean) @ components.T / spread

    found = [segment.label for file in files for segment in file]
    order = map(plain, labels) if labels else sorted(set(found), key=lambda label: label or "")
    voiced = [one for one in steady if one.pitch > 0] or steady
    return EnvelopeSpace(
        mean,
        components * spread[:, None],
        float(np.mean([one.pitch for one in voiced])),
        np.mean([one.aperiodicity for one in voiced], axis=0),
        {label: points[[k == label for k in found]] for label in order},
        {
            "table": source.absolute().name,
            "where": dict(where or {}),
            "variance explained": round(float(spread @ spread / envelopes.var(axis=0).sum()), 3),
            "credit": credit,
        },
    )
