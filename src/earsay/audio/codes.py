"""WORLD frames as a few numbers every 10 ms, which a network can predict."""

from functools import cache

import numpy as np

from earsay.audio.clip import Clip
from earsay.audio.world import BINS, FRAME_MS, RATE, Frames
from earsay.core.questions import Array

STEP_MS = 10
CEPSTRUM, NOISE, PITCH, VOICED = slice(40), 40, 41, 42
"""A code's columns: the mel cepstrum of the log envelope, the log aperiodicity at 3 kHz, the log
pitch, and 1 where voiced. Noise and pitch run on smoothly through what is unvoiced."""
WIDTH = 43
QUIETEST = -21
"""Log power just over that of 16-bit rounding. Digital silence would otherwise dwarf all speech."""
_HERTZ = np.linspace(0, RATE / 2, BINS)
_NOISE_HERTZ = 3000


def _mel(hertz: Array) -> Array:
    """From 0 to π, by the all-pass warping that suits 16 kHz."""
    angle = np.minimum(2 * np.pi * hertz / RATE, np.pi)
    return np.asarray(angle + 2 * np.arctan2(0.42 * np.sin(angle), 1 - 0.42 * np.cos(angle)))


def cosines(tract: float = 1) -> Array:
    """(40, 513): from cepstra to log envelopes, for a vocal tract `tract` times as long."""
    orders = np.arange(CEPSTRUM.stop)[:, None]
    return np.asarray(np.cos(orders * _mel(tract * _HERTZ)) * np.where(orders, np.sqrt(2), 1))


@cache
def _projection() -> Array:
    weights = np.sqrt(np.gradient(_mel(_HERTZ)))
    return np.asarray(weights[:, None] * np.linalg.pinv(cosines() * weights))


def encode(clip: Clip) -> Array:
    """(frames, 43). Where nothing at all is voiced, noise and pitch are NaN."""
    frames = Frames.analyse(clip.at(RATE), every=round(STEP_MS / FRAME_MS))
    codes = np.full((len(frames.pitch), WIDTH), np.nan, np.float32)
    codes[:, CEPSTRUM] = np.logaddexp(frames.log_envelope, QUIETEST) @ _projection()
    codes[:, VOICED] = frames.pitch > 0
    if len(voiced := np.flatnonzero(frames.pitch)):
        noise = frames.aperiodicity[:, np.searchsorted(_HERTZ, _NOISE_HERTZ)]
        for column, values in ((NOISE, noise), (PITCH, frames.pitch)):
            codes[:, column] = np.interp(np.arange(len(codes)), voiced, np.log(values[voiced]))
    return codes


def decode(codes: Array, tract: float = 1) -> Frames:
    pitch = np.exp(codes[:, PITCH]).clip(50, 800) * (codes[:, VOICED] > 0.5)
    # As in WORLD, the log aperiodicity runs straight from -60 dB at 0 Hz to 0 dB at the top.
    corners = 0, _NOISE_HERTZ, RATE / 2
    noise = np.minimum(codes[:, [NOISE]], -0.01) * np.interp(_HERTZ, corners, (0, 1, 0))
    noise += np.interp(_HERTZ, corners, (np.log(0.001), 0, 0))
    return Frames(pitch, codes[:, CEPSTRUM] @ cosines(tract), np.exp(noise), STEP_MS)


def moments(codes: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation. A stray octave doesn't widen those of pitch."""
    centre, scale = np.nanmean(codes, axis=0), np.nanstd(codes, axis=0)
    low, centre[PITCH], high = np.quantile(codes[codes[:, VOICED] > 0.5, PITCH], [0.16, 0.5, 0.84])
    scale[PITCH] = (high - low) / 2
    return centre, np.maximum(scale, 0.01)


def standardised(codes: Array, centre: Array, scale: Array) -> Array:
    scores = np.nan_to_num((codes - centre) / scale)
    scores[:, PITCH] = scores[:, PITCH].clip(-4, 4)
    return np.asarray(scores, np.float32)


def distance(real: Array, predicted: Array | float, scale: Array) -> float:
    """The mean gap between the envelopes of standardised codes, in decibels."""
    gaps = ((real - predicted) * scale)[:, CEPSTRUM]
    return round(float(10 / np.log(10) * np.linalg.norm(gaps, axis=1).mean()), 1)
