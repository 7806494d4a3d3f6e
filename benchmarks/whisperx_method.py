"""WhisperX's method: cut at silences, merge to 30 s, batch Whisper, align by wav2vec2."""

import numpy as np
import torch
from faster_whisper import BatchedInferencePipeline, WhisperModel
from faster_whisper.vad import VadOptions, get_speech_timestamps
from material import spoken
from transformers import AutoTokenizer, Wav2Vec2ForCTC

ALIGNER, RATE = "facebook/wav2vec2-base-960h", 16_000


def forced(logs, ids):
    """The best CTC path: for each frame, its place in blank, id, blank, id, … blank."""
    states = np.insert(ids, range(len(ids) + 1), 0)
    may_skip = np.r_[False, False, states[2:] != states[:-2]]
    best, moves = np.r_[0, np.full(len(states) - 1, -np.inf)], []
    for row in logs[:, states]:
        options = [best, np.r_[-np.inf, best[:-1]], np.where(may_skip, np.roll(best, 2), -np.inf)]
        moves.append(np.argmax(options, axis=0))
        best = np.max(options, axis=0) + row
    path = [len(states) - 2 + best[-2:].argmax()]
    for move in moves[:0:-1]:
        path.append(path[-1] - move[path[-1]])
    return np.array(path[::-1])


class Baseline:
    def __init__(self, whisper, threads):
        model = WhisperModel(str(whisper), "cpu", compute_type="int8", cpu_threads=threads)
        self.whisper = BatchedInferencePipeline(model)
        self.aligner = Wav2Vec2ForCTC.from_pretrained(ALIGNER).eval()
        self.letters = AutoTokenizer.from_pretrained(ALIGNER).get_vocab()

    def __call__(self, samples):
        """Return (word, start, end) in seconds."""
        options = VadOptions(min_silence_duration_ms=160, max_speech_duration_s=30)
        chunks, words = [], []
        for span in get_speech_timestamps(samples, options):
            start, end = span["start"] / RATE, span["end"] / RATE
            if not chunks or end - chunks[-1]["start"] > 30:
                chunks.append({"start": start})
            chunks[-1]["end"] = end
        for segment in self.whisper.transcribe(samples, "en", clip_timestamps=chunks)[0]:
            said = spoken(segment.text)
            sound = samples[int(segment.start * RATE) : int(segment.end * RATE)]
            with torch.inference_mode():
                logs = self.aligner(torch.tensor(sound)[None]).logits[0].log_softmax(-1).numpy()
            path = forced(logs, [self.letters[c] for c in "|".join(said).upper()])
            firsts = 2 * np.cumsum([0, *(len(word) + 1 for word in said)]) + 1
            # A word lasts until the separator after it, or else the end of its last letter.
            borders = np.searchsorted(
                path, [firsts[:-1], np.minimum(firsts[1:] - 2, firsts[-1] - 3)]
            )
            times = segment.start + borders * len(sound) / RATE / len(logs)
            words += zip(said, *times, strict=True)
        return words
