"""Praat TextGrids: out to be corrected, and in again."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from praatio import textgrid
from praatio.utilities.errors import PraatioException

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.tables import plain
from earsay.corpus.harvest import correct
from earsay.corpus.sources import MEDIA, Source
from earsay.corpus.store import SECOND, About, Corpus, Mark, Recording, Tier

ORIGINS = "earsay.json"
"""Beside exported TextGrids: which recording of which corpus each one describes."""
TIERS: tuple[Tier, ...] = ("word", "phone", "label")
_PAUSES = {"sil", "sp", "pau", "<sil>", "<eps>"}


def write_textgrids(corpus: Corpus, stems: Mapping[str, Recording], out: Path) -> int:
    for stem, recording in stems.items():
        grid, marks = textgrid.Textgrid(), recording.marks()
        end = max([recording.seconds, *(mark.end / SECOND for mark in marks)])
        for tier in TIERS:
            # A tier's intervals can't overlap, so those that do go to further tiers.
            layers: list[list[Mark]] = [] if tier == "label" else [[]]
            for mark in (mark for mark in marks if mark.tier == tier):
                room = [layer for layer in layers if not layer or layer[-1].end <= mark.start]
                layers += [] if room else [[]]
                (room or layers[-1:])[0].append(mark)
            for number, layer in enumerate(layers):
                entries = [(mark.start / SECOND, mark.end / SECOND, mark.text) for mark in layer]
                grid.addTier(textgrid.IntervalTier(f"{tier}s{number or ''}", entries, 0, end))
        grid.save(str(out / f"{stem}.TextGrid"), "long_textgrid", includeBlankSpaces=True)
        recording.audio.copy(out / f"{stem}.flac")
    origins = {stem: {"id": r.path.name, "about": asdict(r.about)} for stem, r in stems.items()}
    home = Path(os.path.relpath(corpus.folder.resolve(), out.resolve())).as_posix()
    (out / ORIGINS).write_text(json.dumps({"corpus": home, "recordings": origins}, indent=1))
    return len(stems)


def read_marks(path: Path) -> list[Mark]:
    """Tiers are known by "word", "phone" or "label" in their names, or else the first has words."""
    try:
        grid = textgrid.openTextgrid(str(path), False, "silence", "rename")
    except (PraatioException, ValueError, LookupError, AttributeError) as error:
        raise EarsayError(
            f"{path} is not a valid TextGrid in UTF-8 or UTF-16. Save it again from Praat."
        ) from error
    tiers = [tier for tier in grid.tiers if isinstance(tier, textgrid.IntervalTier)]
    if not tiers:
        raise EarsayError(f"{path} has no tier of intervals. Add one named words.")
    known = [(kind, tier) for tier in tiers for kind in TIERS if kind in tier.name.lower()]
    return [
        Mark(kind, round(SECOND * start), round(SECOND * end), plain(text), written=plain(text))
        for kind, tier in known or [(TIERS[0], tiers[0])]
        for start, end, text in tier.entries
        if kind == "label" or plain(text) not in _PAUSES
    ]


def read_textgrids(
    paths: Sequence[Path], out: PathLike, like: Source
) -> tuple[list[Source], list[Recording]]:
    """Put corrections into the recordings that they came from. Return the rest as new sources."""
    marks, sources, corrected = {path: read_marks(path) for path in paths}, [], []
    corpus, folders = Corpus.open_or_create(out), {path.parent for path in paths}
    sounds = {
        path.with_suffix(""): path
        for folder in folders
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in MEDIA
    }
    notes = {f: json.loads((f / ORIGINS).read_bytes()) for f in folders if (f / ORIGINS).exists()}
    for path in paths:
        note = notes.get(path.parent, {"recordings": {}})
        if origin := note["recordings"].get(path.stem):
            id, about = Path(origin["id"]).name, About(**origin["about"])
            own, home = (
                c / "recordings" / id for c in (corpus.folder, path.parent / note["corpus"])
            )
            if not own.exists():
                if not home.exists():
                    raise EarsayError(
                        f"{path} came from a corpus that is no longer at {home.parents[1]}. Give "
                        f"that corpus as --out, or delete {ORIGINS} to lose its faces and consent."
                    )
                with corpus.adding(id, about) as draft:
                    shutil.copytree(home, draft.path, dirs_exist_ok=True)
            corrected.append(recording := Recording.open(own))
            correct(recording, marks[path])
        else:
            sound = sounds.get(path.with_suffix(""), path.with_suffix(".wav"))
            sources.append(replace(like, path=sound, marks=tuple(marks[path])))
    return sources, corrected
