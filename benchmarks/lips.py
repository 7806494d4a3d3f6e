"""Measure lip models: trained on GRID's `train` videos, scored on `test` with the sound removed.

Settings were chosen on part of `train`. Speech and motion are scored from the first word's start
to the last word's end. The floor is the training set's mean at each moment.
"""

import time
from functools import cache
from multiprocessing.pool import ThreadPool
from unittest.mock import patch

import av
import numpy as np
from material import corpus_of, rows_of, run_parts, word_errors
from pocketsphinx import Decoder
from pystoi import stoi
from videos import RATE, sound_of

import earsay
from earsay.audio.clip import Clip
from earsay.audio.world import Frames
from earsay.lips import decoding
from earsay.lips.footage import FPS, opening_and_width, stored, watched

GROUPS = ["bin lay place set", "blue green red white", "at by in with", "again now please soon"]
LETTERS, DIGITS = (
    " ".join("abcdefghijklmnopqrstuvxyz"),
    "zero one two three four five six seven eight nine",
)
TEST = rows_of("grid/sentences.csv", "test")
TEXTS = [row["text"] for row in TEST]
OTHERS = [row for row in rows_of("grid_others/sentences.csv") if row["speaker"] != "s1"]


def corpus(folder):
    return corpus_of(rows_of("grid/sentences.csv", "train"), folder / "grid", "s1")


def trained(folder, task, name="", **options):
    source, start = corpus(folder), time.perf_counter()
    model = earsay.train_lips(source, folder / f"{task}{name}.lips", task, **options)
    print(f"  ({task}{name}: {time.perf_counter() - start:.0f} s)", flush=True)
    return model


def without_sound(path, out):
    with av.open(path) as source, av.open(out, "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = stream
                target.mux(packet)
    return out


@cache
def footage(folder, others=False):
    """Each silent video's mouths and lips, tracked once for all tasks."""
    (folder / "silent").mkdir(exist_ok=True)
    paths = [
        without_sound(r["path"], folder / "silent" / r["path"].name)
        for r in (OTHERS if others else TEST)
    ]
    with ThreadPool() as pool:
        return pool.map(lambda path: [*map(np.array, zip(*watched(path), strict=True))], paths)


@cache
def spans(rate):
    times = {}
    for row in rows_of("grid/words.csv"):
        times.setdefault(row["file"], []).extend([float(row["start"]), float(row["end"])])
    return [
        slice(round(min(times[r["file"]]) * rate), round(max(times[r["file"]]) * rate))
        for r in TEST
    ]


def words(folder):
    for classifier in ("lstm", "qcnn"):
        for group in map(str.split, GROUPS):
            name = f"-{classifier}-{group[0]}"
            model = trained(folder, "words", name, words=group, classifier=classifier)
            print("   ", model.provenance["held-out accuracy"])


def sentences(folder):
    reader = trained(folder, "sentences")

    def score(name, texts, videos):
        read = [" ".join(word.word for word in reader.read_mouths(m)) for m, _ in videos]
        print(f"  {name}: {word_errors(texts, read):.1%} word errors")

    score("test", TEXTS, footage(folder))
    score("others", [row["sentence"] for row in OTHERS], footage(folder, True))
    with patch.multiple(decoding, WEIGHT=0, BONUS=-6):
        score("test, with no language model", TEXTS, footage(folder))


def recognised(sounds):
    """By pocketsphinx, given GRID's grammar."""
    slots = [f"({' | '.join(slot.split())})" for slot in (*GROUPS[:3], LETTERS, DIGITS, GROUPS[3])]
    decoder = Decoder(lm=None, loglevel="FATAL")
    decoder.add_jsgf_string("grid", f"#JSGF V1.0; grammar grid; public <s> = {' '.join(slots)};")
    decoder.activate_search("grid")
    for sound in sounds:
        decoder.start_utt()
        decoder.process_raw(np.int16(20_000 * sound / np.abs(sound).max()).tobytes(), full_utt=True)
        decoder.end_utt()
        yield decoder.hyp().hypstr if decoder.hyp() else ""


def score_speech(name, sounds, rows=TEST):
    real, parts = [sound_of(row["path"]) for row in rows], spans(RATE)
    if rows is not TEST:  # These have no word times.
        parts = [slice(RATE // 2, 5 * RATE // 2)] * len(rows)
    pairs = [(true[part], made[part]) for true, made, part in zip(real, sounds, parts, strict=True)]
    plain, extended = (np.mean([stoi(*pair, RATE, e) for pair in pairs]) for e in (False, True))
    errors = word_errors([row.get("text") or row["sentence"] for row in rows], recognised(sounds))
    print(f"  {name}: STOI {plain:.3f}, ESTOI {extended:.3f}, {errors:.1%} word errors", flush=True)


def voiced(speaker, videos):
    return [np.concatenate([c.samples for c in speaker.voice_mouths(m)]) for m, _ in videos]


def speech(folder):
    real = (Clip(sound_of(row["path"]), RATE) for row in TEST)
    score_speech("WORLD copies", [Frames.analyse(clip).synthesise().samples for clip in real])
    speaker = trained(folder, "speech")
    score_speech("test", voiced(speaker, footage(folder)))
    score_speech("others", voiced(speaker, footage(folder, True)), OTHERS)


def search(folder):
    """The winner and the default network each train for half of the search's minutes."""
    found = trained(folder, "speech", "-searched", search=8, minutes=6)
    print(*found.provenance["search"], sep="\n")
    for speaker in (found, trained(folder, "speech", "-default", minutes=3)):
        score_speech(speaker.network.shape, voiced(speaker, footage(folder)))


def score_motion(name, made, videos, parts):
    """The correlation within each video, averaged, and over all of them together."""
    pairs = [
        np.array([own[part], opening_and_width(lips)[part]])[:, mouths[part].any(axis=(1, 2))].T
        for own, (mouths, lips), part in zip(made, videos, parts, strict=True)
    ]
    within = np.mean([[np.corrcoef(measure.T)[0, 1] for measure in pair] for pair in pairs], axis=0)
    pooled = [np.corrcoef(measure.T)[0, 1] for measure in np.concatenate(pairs, axis=1)]
    print(
        f"  {name}: opening and width {within.round(3)} within videos, {np.round(pooled, 3)} pooled"
    )


def motion(folder):
    mover = trained(folder, "motion")

    def moved(rows):
        return [opening_and_width(mover.move(Clip(sound_of(row["path"]), RATE))) for row in rows]

    taught = [stored(r, 0, 75) for r in earsay.Corpus(corpus(folder)).recordings()]
    floor = np.mean([opening_and_width(f.lips) for f in taught if f.seen.all()], axis=0)
    score_motion("floor", [floor] * len(TEST), footage(folder), spans(FPS))
    score_motion("test", moved(TEST), footage(folder), spans(FPS))
    score_motion("others", moved(OTHERS), footage(folder, True), [slice(12, 62)] * len(OTHERS))


if __name__ == "__main__":
    run_parts(__doc__, words, sentences, speech, motion, search)
