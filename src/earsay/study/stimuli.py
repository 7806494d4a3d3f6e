"""The sounds of a study: its questions, and the steps that come before and among them."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from earsay.audio.clip import Clip, read_clip
from earsay.audio.loudness import LEVEL, levelled, loudness
from earsay.core.errors import EarsayError
from earsay.core.protocols import Space
from earsay.core.questions import Question, labels_of, pooled
from earsay.study import pool
from earsay.study.folder import Study
from earsay.study.pool import Entry

BATCH = 60


def stimulus(space: Space, point: ArrayLike) -> Clip:
    """Whoever wrote the space, no sound may be louder than another: it would win comparisons."""
    sound = space.render(np.asarray(point, float))
    samples = np.asarray(sound.samples, float)
    if samples.ndim != 1 or not len(samples) or not np.isfinite(samples).all():
        raise EarsayError(f"The space gave no finite mono samples at {point!r}. Check its render.")
    return levelled(Clip(samples, sound.rate, synthetic=True))


def rendered(study: Study, space: Space, question: Question) -> Entry:
    names = [study.keep_sound(stimulus(space, point).wav()) for point in question.points]
    return Entry.of(question, names)


def voice_some(study: Study, space: Space) -> None:
    """Make the sounds of the next few silent questions, so that nobody waits for a whole round."""
    with study.store.reading() as db:
        rows = db.all(f"SELECT * FROM questions WHERE status = 'silent' ORDER BY id LIMIT {BATCH}")
    sounds = {row.id: rendered(study, space, pool.question_of(row)).sounds for row in rows}
    with study.store.writing() as db:
        for id, names in sounds.items():
            db.run(
                "UPDATE questions SET sounds = :names, status = 'free' "
                "WHERE id = :id AND status = 'silent'",
                id=id,
                names=names,
            )


def huggins(place: int, rng: np.random.Generator, rate: int = 16_000) -> Clip:
    """Three bursts of noise. In number `place`, from 1, a band at 600 Hz is inverted in one ear.

    Each ear alone hears plain noise; only with both, kept apart, does a faint tone appear.
    """
    hertz, parts = np.fft.rfftfreq(rate, 1 / rate), []
    for burst in (1, 2, 3):
        left = np.exp(2j * np.pi * rng.random(len(hertz)))
        right = np.where((burst == place) & (np.abs(hertz - 600) <= 36), -left, left)
        noise = np.fft.irfft([left, right]).T
        noise *= 10 ** ((LEVEL - 6) / 20) / noise.std()
        parts += [Clip(noise, rate).faded().samples, np.zeros((rate // 2, 2))]
    return Clip(np.vstack(parts[:-1]), rate)


def damaged(clip: Clip, rng: np.random.Generator) -> Clip:
    """Crush, chop and drown a sound, until no attentive listener could call it natural."""
    count, piece = len(clip.samples), clip.rate // 16
    gate = np.repeat(rng.choice([0.1, 1], count // piece + 1), piece)[:count]
    broken = gate * (0.4 * np.sign(clip.samples) + rng.normal(size=count))
    return levelled(Clip(broken, clip.rate, synthetic=True).faded(), loudness(clip))


def _range_of(study: Study, space: Space) -> list[Entry]:
    """Practice questions: typical sounds and far ones by turns, the most typical first."""
    rng, examples = np.random.default_rng(study.settings.seed), space.examples
    labels = [] if study.settings.method == "humangan" else labels_of(examples)
    pairs = study.settings.design == "train" and study.settings.method != "active"
    entries = []
    for turn in range(12):
        label = labels[turn // 2 % len(labels)] if labels else None
        cloud = pooled(examples) if label is None else examples[label]
        typical = cloud.mean(axis=0) if len(cloud) else np.zeros(space.dimensions)
        far = 3 * rng.standard_normal(space.dimensions)
        points = [typical, far] if pairs else [far if turn % 2 else typical]
        asked = Question(np.array(points), None if turn % 4 < 2 else label)
        entries.append(rendered(study, space, asked))
    return entries


def add_reusable(study: Study, space: Space | None) -> None:
    """Make the volume, headphone, practice and check steps."""
    with study.store.reading() as db:  # The items are in an order in which the systems take turns.
        practice = _range_of(study, space) if space else pool.items(db)[:12]
    rng = np.random.default_rng()  # Unseeded: the right answers must not follow from study.toml.
    firsts = [entry.sounds.split()[0] for entry in practice]
    entries = [Entry("volume", sounds=firsts[0])]
    entries += [replace(entry, kind="practice", item=None, condition=None) for entry in practice]
    for place in (1, 2, 3) * 4:
        name = study.keep_sound(huggins(place, rng).wav())
        entries.append(Entry("headphones", sounds=name, expected=place))
    for clean in firsts[::2]:
        broken = study.keep_sound(damaged(read_clip(study.sound_path(clean)), rng).wav())
        sounds = [clean, broken] if practice[0].size == 2 else [broken]
        entries.append(Entry("check", size=len(sounds), sounds=" ".join(sounds), expected=1))
    with study.store.writing() as db:
        if not pool.reusable(db):
            pool.add(db, entries, "reusable")
