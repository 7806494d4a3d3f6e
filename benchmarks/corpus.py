"""Measure `corpus build`. Settings were chosen on `train` recordings; figures are on `test`.

words: errors, boundaries and speed, beside WhisperX's method. japanese: the vowels' times.
speaker: choosing between two faces. video: time and memory, up to an hour.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from main_job import cepstrum
from material import rows_of, spoken
from rapidfuzz.distance import Levenshtein
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_score
from stopwatch import DATA, EARSAY, show
from videos import FPS, RATE, frames_of, join_clips, sound_of, write_video

import earsay
from earsay.audio.clip import Clip, read_clip
from earsay.corpus import downloads
from earsay.corpus.speech import timing


def recordings(split):
    """Yield a name, sound, and its words with their times where those are known."""
    clips = np.random.default_rng(0).permutation(rows_of("grid/sentences.csv", split))[:100]
    offsets = {row["file"]: 3 * number for number, row in enumerate(clips)}
    timed = [
        (row["word"], *(offsets[row["file"]] + float(row[key]) for key in ("start", "end")))
        for row in rows_of("grid/words.csv")
        if row["file"] in offsets
    ]
    sound = np.concatenate([sound_of(row["path"]) for row in clips])
    yield "GRID", sound, sorted(timed, key=lambda word: word[1])
    for speaker in ("slt", "bdl"):
        rows = rows_of(f"speakers/{speaker}/metadata.csv", split)[:50]
        sound = np.concatenate([read_clip(row["path"], RATE).samples for row in rows])
        yield speaker, sound, [(w, np.nan, np.nan) for row in rows for w in spoken(row["text"])]
    said, lengths = (
        spoken("He turned sharply and faced Gregson across the table"),
        [2, 4, 6, 3, 4, 7, 5, 2, 5],
    )
    borders = [
        int(line.split()[1]) / 1e7 for line in (DATA / "arctic/arctic_a0009_phone.lab").open()
    ]
    times = np.array(borders)[np.cumsum([0, *lengths])]
    sound = read_clip(DATA / "arctic/arctic_a0009.wav", RATE).samples
    yield "ARCTIC a0009", sound, [*zip(said, times, times[1:], strict=False)]


def words(folder, split):
    from whisperx_method import Baseline

    from earsay.corpus.speech.recognise import Recogniser

    whisper = downloads.whisper("openai/whisper-base")
    model, baseline = Recogniser(whisper, 2), Baseline(whisper, 2)

    def ours(samples):
        marks = timing.recognised(Clip(samples, RATE), model, None)[0]
        return [
            (m.text, m.start / 1e6, m.end / 1e6, m.confidence) for m in marks if m.tier == "word"
        ]

    for name, samples, truth in recordings(split):
        print(f"  {name}: {len(samples) / RATE:.0f} s, {len(truth)} words")
        for method, run in (("Earsay", ours), ("baseline", baseline)):
            run(samples[: 3 * RATE])  # Neither pays for its imports.
            start = np.array([time.perf_counter(), time.process_time()])
            found = run(samples)
            wall, processor = [time.perf_counter(), time.process_time()] - start
            edits = Levenshtein.editops([w[0] for w in truth], [w[0] for w in found])
            same = edits.as_matching_blocks()
            errors, pairs = len(edits), [(b.a + n, b.b + n) for b in same for n in range(b.size)]
            off = 1000 * np.mean(
                [np.abs(np.subtract(truth[i][1:], found[j][1:3])) for i, j in pairs]
            )
            line = f"{errors / len(truth):5.1%} errors, boundaries {off:3.0f} ms, {wall:5.1f} s"
            line += f" ({processor:.1f} s of processor)"
            if run is ours and len(pairs) < len(found):
                right = np.isin(range(len(found)), [j for _, j in pairs])
                line += f"; confidence AUC {roc_auc_score(right, [w[3] for w in found]):.2f}"
            print(f"    {method:<9}{line}", flush=True)


def japanese(folder, split):
    """If the times are right, the middle of each vowel shows which of the five it is."""
    earsay.build_corpus(DATA / "japanese", folder / "c", transcripts=DATA / "japanese/metadata.csv")
    groups = {}
    for name, recording in earsay.Corpus(folder / "c").named().items():
        phones = recording.marks("phone")
        even = np.linspace(phones[0].start, phones[-1].end, len(phones) + 1) / 1e6
        for place, phone in enumerate(phones):
            if phone.text in set("aiueo"):
                middles = (phone.start + phone.end) / 2e6, even[place : place + 2].mean()
                features = [cepstrum(recording.audio, max(t - 0.02, 0), t + 0.02) for t in middles]
                groups.setdefault(re.sub(r"_.*", "", name), []).append(
                    (*features, phone.text, name)
                )
    for group, rows in groups.items():
        ours, even, vowels, files = map(np.array, zip(*rows, strict=True))
        scores = [
            cross_val_score(LinearDiscriminantAnalysis(), x, vowels, groups=files, cv=GroupKFold(4))
            for x in (ours, even)
        ]
        print(
            f"  {group}: {scores[0].mean():.0%} of {len(rows)} vowels are told apart; "
            f"{scores[1].mean():.0%} with the same phones spread evenly"
        )


def speaker(folder, split):
    """Two talkers side by side, both moving their mouths. The silent one is out of step."""
    rng = np.random.default_rng(0)
    clips = [row["path"] for row in rows_of("grid/sentences.csv", split)[:20]]
    others = sorted((DATA / "grid_others").glob("*.mp4"))[1:]
    for number, pair in enumerate(zip(clips, others * 2, strict=True)):
        heard, silent = pair[:: 1 if number < 10 else -1]
        shifted = np.roll(frames_of(silent), rng.integers(8, 67), axis=0)
        pictures = map(np.hstack, zip(frames_of(heard), shifted, strict=False))
        frames = ((index / FPS, picture) for index, picture in enumerate(pictures))
        write_video(folder / f"{number}.mkv", frames, sound_of(heard), (720, 288))
    earsay.build_corpus(folder, folder / "c", language="en")
    built = earsay.Corpus(folder / "c").recordings()
    right = [np.mean(recording.faces().landmarks[:, 0, 0] < 360) > 0.9 for recording in built]
    print(f"  the speaker was chosen in {sum(right)} of {len(right)} three-second videos")


def video(folder, split):
    clips = [row["path"] for row in rows_of("grid/sentences.csv")]
    for minutes in (6, 60):
        path = join_clips(folder / f"{minutes}.mp4", (clips * 2)[: 20 * minutes])
        show(
            f"  {minutes} minutes", EARSAY, "corpus", "build", path, "--out", folder / f"{minutes}"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (words, japanese, speaker, video)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    options = parser.parse_args()
    for name in options.parts or parts:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), options.split)
