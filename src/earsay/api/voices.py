"""Train voices on corpora, and give them the styles that listeners chose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from earsay.api.kinds import load_as
from earsay.core.errors import EarsayError, choices
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile
from earsay.core.parallel import Progress, parallel_map, unwatched
from earsay.core.questions import Array
from earsay.core.resuming import made_once
from earsay.core.tables import plain
from earsay.corpus.provenance import fingerprint, provenance, require_consent
from earsay.corpus.store import Corpus, Recording
from earsay.nn.training import check_minutes
from earsay.voice.examples import examples_of
from earsay.voice.model import NETWORKS, Voice
from earsay.voice.space import VoiceSpace
from earsay.voice.style import Style
from earsay.voice.training import fit_voice

MOST_HOURS = 50
FEWEST_UTTERANCES = 3


def load_voice(path: PathLike) -> Voice:
    voice: Voice = load_as(path, ("voice",), "This needs a voice: see `earsay voice train`.")
    return voice


def _with_speakers(corpora: Sequence[Corpus]) -> list[tuple[Recording, str]]:
    """Where no speaker was named, each corpus is one, called after its folder."""
    sources, uses = [], Counter[str]()
    for corpus in corpora:
        uses[name := corpus.folder.resolve().name] += 1
        unnamed = name if uses[name] == 1 else f"{name} {uses[name]}"
        sources += [(r, r.about.speaker or unnamed) for r in corpus.recordings()]
    if sum(recording.seconds for recording, _ in sources) > 3600 * MOST_HOURS:
        raise EarsayError(f"A voice learns from at most {MOST_HOURS} hours. Give it less.")
    return sources


def train_voice(
    corpora: PathLike | Sequence[PathLike],
    out: PathLike,
    *,
    model: str | None = None,
    minutes: float | None = None,
    base: PathLike | None = None,
    seed: int = 0,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: Progress = unwatched,
) -> Voice:
    """Train a voice, or adapt the voice `base` to new speakers. A stopped run resumes."""
    folders = (
        [corpora] if isinstance(corpora, str) or not isinstance(corpora, Sequence) else corpora
    )
    opened, start = [Corpus(folder) for folder in folders], load_voice(base) if base else None
    earlier = start.provenance if start else {}
    model = model or earlier.get("model", "fast")
    if model not in NETWORKS or model != earlier.get("model", model):
        allowed = [earlier["model"]] if start else NETWORKS
        raise EarsayError(f'The model can\'t be "{model}" here. Models: {choices(model, allowed)}')
    check_minutes(minutes)
    for corpus in opened:
        require_consent(corpus)
    sources = _with_speakers(opened)

    def make(work: Path) -> ModelFile:
        workers = jobs or (-1 if len(sources) > 20 else 1)
        examples = [e for own in parallel_map(examples_of, sources, workers, progress) for e in own]
        counts = Counter(example.speaker for example in examples)
        for speaker in {speaker for _, speaker in sources} or {str(folders[0])}:
            if counts[speaker] < FEWEST_UTTERANCES:
                raise EarsayError(
                    f"{speaker} has {counts[speaker]} utterances with trusted words and phones, "
                    f"and a voice needs at least {FEWEST_UTTERANCES}. See `earsay corpus check`."
                )
        voice = fit_voice(examples, model, minutes, seed, start, work / "checkpoint", progress)
        # An adapted voice still owes something to the speakers that it started from.
        facts = {**voice.provenance, **provenance(opened)}
        facts["consent"] = sorted({*facts["consent"], *earlier.get("consent", [])})
        facts["sources"] |= earlier.get("sources", {})
        return replace(voice, provenance=facts).to_file()

    names = [speaker for _, speaker in sources]
    recipe = [*map(fingerprint, opened)], names, model, minutes, seed, earlier
    return Voice.from_file(made_once(out, recipe, make, overwrite=overwrite))


def learnt_style(
    voice: Voice, study: PathLike, label: str | None = None
) -> tuple[str | Array | None, Style]:
    """The speaker and style, for `voice.say`, that a study's listeners liked as a label."""
    from earsay.api.generation import open_generator

    generator = open_generator(study)
    if not isinstance(space := generator.space, VoiceSpace):
        raise EarsayError(f"{study} is not about a voice. Start from `earsay voice space`.")
    if not np.array_equal(space.voice.scales, voice.scales):
        raise EarsayError(f"The listeners of {study} heard another voice. Use that one.")
    if label is None and len(generator.labels) > 1:
        raise EarsayError(f"Choose a style with --label. Labels: {choices('', generator.labels)}")
    asked = plain(label) if label else next(iter(generator.labels), None)
    points = generator.sample(1000, asked)
    points = np.vstack([points, points.mean(axis=0)])
    ratings = np.minimum(generator.predict(points), generator.predict(points, asked))
    # The best-rated corner of a region is also the least explored, so stay near its middle.
    good = points[ratings >= np.quantile(ratings, 0.8)]
    return space.manner(good[np.linalg.norm(good - good.mean(axis=0), axis=1).argmin()])
