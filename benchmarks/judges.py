"""Public models that judge speech: Whisper, Resemblyzer's speaker encoder and DNSMOS."""

import sys
import warnings
from functools import cache, partial
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import torch
from faster_whisper import WhisperModel
from scipy.signal import get_window
from transformers.audio_utils import mel_filter_bank

from earsay.audio.loudness import levelled
from earsay.audio.world import RATE, Frames
from earsay.corpus import downloads

warnings.filterwarnings("ignore", "At least one mel filter")


def _melspectrogram(y, sr, n_fft, hop_length, n_mels):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(y, n_fft // 2), n_fft)[::hop_length]
    power = np.abs(np.fft.rfft(windows * get_window("hann", n_fft))) ** 2
    return (power @ mel_filter_bank(n_fft // 2 + 1, n_mels, 0, sr / 2, sr, "slaney", "slaney")).T


# Both judges import librosa, which doesn't run on today's NumPy. This is all that they use of it.
sys.modules["librosa"] = SimpleNamespace(
    __spec__=None,
    feature=SimpleNamespace(melspectrogram=_melspectrogram),
    power_to_db=lambda power, ref: 10 * np.log10(np.maximum(power / ref(power), 1e-8)),
)


@cache
def _whisper():
    return WhisperModel(str(downloads.whisper("openai/whisper-base")), "cpu", compute_type="int8")


def heard(clip):
    """Whisper base hears each clip alone, with no prompt."""
    samples = np.float32(levelled(clip.at(RATE)).samples)
    segments, _ = _whisper().transcribe(samples, "en", temperature=0, without_timestamps=True)
    return " ".join(segment.text for segment in segments)


@cache
def _encoder():
    from resemblyzer import VoiceEncoder

    # The weights come with the package, in a format that torch no longer opens unasked.
    with patch("torch.load", partial(torch.load, weights_only=False)):
        return VoiceEncoder("cpu", verbose=False)


def embeddings(clips):
    from resemblyzer import preprocess_wav

    sounds = (preprocess_wav(np.float32(clip.at(RATE).samples)) for clip in clips)
    return np.array([_encoder().embed_utterance(sound) for sound in sounds])


def quality(clips):
    """DNSMOS's overall score, over the clips joined into stretches of 9 s."""
    from speechmos import dnsmos

    sound, size = np.concatenate([levelled(clip.at(RATE)).samples for clip in clips]), 144_160
    parts = sound[: len(sound) // size * size].reshape(-1, size)
    return np.mean([dnsmos.run(part, RATE)["ovrl_mos"] for part in parts])


def pitch_spread(clips):
    """The median over clips of their pitch's standard deviation, in semitones."""
    pitches = (Frames.analyse(clip.at(RATE), every=4).pitch for clip in clips)
    return np.median([np.std(12 * np.log2(pitch[pitch > 0])) for pitch in pitches])
