"""Measure voices on ARCTIC's `test` sentences. Settings were chosen on `train` ones.

fast: the default model, beside recordings and Piper. deepvoice3: beside eSpeak NG.
paper, paper_deepvoice3: one speaker, then with runs of words harvested from a second.
"""

import subprocess
import time
from dataclasses import replace
from functools import cache, partial

import judges
import numpy as np
from huggingface_hub import hf_hub_download
from material import corpus_of, rows_of, run_parts, speech_of, word_errors

import earsay
from earsay.audio.clip import Clip, read_clip
from earsay.audio.world import RATE, Frames
from earsay.core.parallel import parallel_map, unwatched
from earsay.corpus.runs import runs
from earsay.voice.examples import examples_of
from earsay.voice.training import fit_voice

TEXTS = [row["text"] for row in rows_of("speakers/slt/metadata.csv", "test")]
PIPER = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


@cache
def recordings(speaker):
    rows = rows_of(f"speakers/{speaker}/metadata.csv", "test")
    return [read_clip(row["path"], RATE) for row in rows]


@cache
def identity(speaker):
    return judges.embeddings(recordings(speaker))


def judge(name, clips, *speakers, sound=True):
    """Similarity is the mean cosine with the speaker's recording of the same sentence."""
    line = f"  {name:<46} errors {word_errors(TEXTS[: len(clips)], map(judges.heard, clips)):5.1%}"
    own = judges.embeddings(clips) if speakers else None
    for speaker in speakers:
        line += f"  like {speaker} {(own * identity(speaker)[: len(clips)]).sum(axis=1).mean():.3f}"
    if sound:
        line += f"  DNSMOS {judges.quality(clips):.2f}  pitch ±{judges.pitch_spread(clips):.1f}"
    print(line, flush=True)


def corpus(folder, speaker, minutes, *, transcribed=True):
    out = folder / f"{speaker}-{minutes}{'' if transcribed else '-heard'}"
    return corpus_of(speech_of(speaker, minutes), out, speaker, transcribed=transcribed)


def trained(source, model="fast", **options):
    start = time.perf_counter()
    voice = earsay.train_voice(source, f"{source}.{model}", model=model, **options)
    print(
        f"  ({source.name}: {voice.provenance['steps']} steps, {time.perf_counter() - start:.0f} s)"
    )
    return voice


@cache
def _piper():
    from piper_tts import PiperVoice

    paths = [hf_hub_download("rhasspy/piper-voices", PIPER + end) for end in ("", ".json")]
    return PiperVoice.load(*paths)


def piper(text):
    parts = list(_piper().synthesize(text))
    return Clip(np.concatenate([part.audio_float_array for part in parts]), parts[0].sample_rate)


def espeak(folder, text):
    subprocess.run(["espeak-ng", "-v", "en-us", "-w", folder / "espeak.wav", text], check=True)
    return read_clip(folder / "espeak.wav", RATE)


def speed(folder):
    for name, say in (("fast", trained(corpus(folder, "slt", 10)).say), ("Piper", piper)):
        say("Neither pays for its loading.")
        start = time.perf_counter()
        length = sum(say(text).seconds for text in TEXTS)
        seconds = time.perf_counter() - start
        print(f"  {name}: {seconds:.2f} s, {seconds / length:.4f} of real time")


def others(folder):
    for speaker in ("slt", "bdl"):
        judge(f"{speaker}'s recordings", recordings(speaker))
        copies = [Frames.analyse(clip).synthesise() for clip in recordings(speaker)]
        judge("their WORLD copies", copies, speaker)
    judge("Piper", [*map(piper, TEXTS)])
    judge("eSpeak NG", [espeak(folder, text) for text in TEXTS], sound=False)


def fast(folder):
    for speaker, transcribed in (("slt", True), ("slt", False), ("bdl", True)):
        voice = trained(corpus(folder, speaker, 10, transcribed=transcribed))
        name = f"{speaker}, ten minutes{'' if transcribed else ' with no transcripts'}"
        judge(name, [*map(voice.say, TEXTS)], speaker)
    voice = trained(corpus(folder, "bdl", 1), base=folder / "slt-10.fast")
    judge("bdl, one minute, from slt's voice", [*map(voice.say, TEXTS)], "bdl")


def deepvoice3(folder):
    voice = trained(corpus(folder, "slt", 60), "deepvoice3", minutes=16)
    judge("deepvoice3, all of slt's speech", [*map(voice.say, TEXTS)], "slt", "bdl")


def some_runs(words):
    """A sample of the runs of one to five words, about as long in all as the speech itself."""
    found = list(runs(words))
    return [
        found[i]
        for i in np.random.default_rng(len(found)).permutation(len(found))[: len(words) // 3]
    ]


@cache
def both_speakers(folder):
    """slt's utterances, then bdl's harvested runs under his own name and under hers."""

    def examples(source, name, work=examples_of):
        sources = [(recording, name) for recording in earsay.Corpus(source).recordings()]
        return [e for own in parallel_map(work, sources, -1, unwatched) for e in own]

    first = examples(corpus(folder, "slt", 10), "slt")
    harvested = corpus(folder, "bdl", 10, transcribed=False)
    second = examples(harvested, "bdl", partial(examples_of, group=some_runs))
    print(f"  {len(first)} utterances of slt, and {len(second)} runs of bdl")
    return first, second, [replace(example, speaker="slt") for example in second]


def judge_speakers(name, voice):
    for speaker in voice.speakers:
        clips = [voice.say(text, speaker) for text in TEXTS[:25]]
        judge(
            name + f", as {speaker}" * (len(voice.speakers) > 1), clips, "slt", "bdl", sound=False
        )


def paper(folder):
    first, named, unnamed = both_speakers(folder)
    for name, more in (("slt alone", []), ("both, no labels", unnamed), ("both, labelled", named)):
        judge_speakers(f"fast: {name}", fit_voice(first + more, "fast", minutes=2))
    alike = (identity("slt") * identity("bdl")).sum(axis=1).mean()
    print(f"  slt's recordings are like bdl's {alike:.2f}")


def paper_deepvoice3(folder):
    first, _, unnamed = both_speakers(folder)
    judge_speakers("deepvoice3: both, no labels", fit_voice(first + unnamed, "deepvoice3", 9))


if __name__ == "__main__":
    run_parts(__doc__, others, fast, speed, deepvoice3, paper, paper_deepvoice3)
