"""The WORLD vocoder, at 16 kHz."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyworld
from scipy import fft

from earsay.audio.clip import Clip
from earsay.core.questions import Array

RATE = 16_000
FRAME_MS = 5.0
BINS = 513


@dataclass(frozen=True, eq=False)
class Frames:
    pitch: Array
    """(frames,) in hertz; 0 where unvoiced."""
    log_envelope: Array
    """(frames, 513): the natural log of power."""
    aperiodicity: Array
    """(frames, 513), from 0 to 1."""
    step: float = FRAME_MS
    """Milliseconds from one frame to the next."""

    @classmethod
    def analyse(cls, clip: Clip, start: float = 0, end: float = np.inf, every: int = 1) -> Self:
        """Describe a 16 kHz clip between two times. The pitch tracker hears all of it."""
        samples = np.ascontiguousarray(clip.samples, float)
        pitch, times = pyworld.dio(samples, RATE, frame_period=FRAME_MS)
        wanted = (times >= start) & (times <= end) & (np.arange(len(times)) % every == 0)
        times = times[wanted]
        pitch = pyworld.stonemask(samples, pitch[wanted], times, RATE)
        envelope = pyworld.cheaptrick(samples, pitch, times, RATE)
        # The default threshold overrules the pitch tracker, and calls some dark vowels unvoiced.
        aperiodicity = pyworld.d4c(samples, pitch, times, RATE, threshold=0)
        return cls(pitch, np.log(envelope), aperiodicity, every * FRAME_MS)

    def synthesise(self) -> Clip:
        parts = self.pitch, np.exp(self.log_envelope), self.aperiodicity
        pitch, envelope, aperiodicity = (np.ascontiguousarray(part, float) for part in parts)
        samples = pyworld.synthesize(pitch, envelope, aperiodicity, RATE, self.step)
        return Clip(samples, RATE, synthetic=True)


class HeldSource:
    """One second at a steady pitch and aperiodicity, ready to take any envelope.

    WORLD filters each pulse by the envelope's minimum-phase response. While the envelope stands
    still, filtering the whole source once gives the same formants, far sooner. Above 5 kHz, where
    a vowel is faint, it follows the envelope and WORLD's own synthesis is up to 5 dB stronger.
    """

    _SIZE = 18_000

    def __init__(self, pitch: float, aperiodicity: Array) -> None:
        count = round(1000 / FRAME_MS)
        flat = Frames(
            np.full(count, pitch), np.zeros((count, BINS)), np.tile(aperiodicity, (count, 1))
        )
        self._spectrum = fft.rfft(flat.synthesise().samples, self._SIZE)

    def shaped(self, log_envelope: Array) -> Clip:
        cepstrum = fft.irfft(log_envelope / 2)
        cepstrum[1 : BINS - 1] *= 2
        cepstrum[BINS:] = 0
        response = fft.irfft(np.exp(fft.rfft(cepstrum)))
        return Clip(
            fft.irfft(self._spectrum * fft.rfft(response, self._SIZE))[:RATE], RATE, synthetic=True
        )
