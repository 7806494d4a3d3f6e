"""Loudness by ITU-R BS.1770, in LUFS."""

from dataclasses import replace
from functools import cache

import numpy as np
import pyloudnorm
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from earsay.audio.clip import Clip

LEVEL = -26.0
"""The usual level of speech in listening tests. It leaves room for the peaks of any vowel."""
PEAK = 0.97
_BLOCK_SECONDS = 0.4
_meter = cache(pyloudnorm.Meter)


def loudness(clip: Clip) -> float:
    """Return minus infinity for silence. A clip shorter than the meter's block is repeated."""
    frames = max(len(clip.samples), int(_BLOCK_SECONDS * clip.rate) + 1)
    return float(_meter(clip.rate).integrated_loudness(np.resize(clip.samples, frames)))


def amplified(clip: Clip, decibels: float) -> Clip:
    return replace(clip, samples=clip.samples * 10 ** (decibels / 20))


def limited(clip: Clip) -> Clip:
    """Round off the peaks, if any would clip."""
    if np.abs(clip.samples).max(initial=0) <= PEAK:
        return clip
    return replace(clip, samples=0.8 * np.tanh(clip.samples / 0.8))


def ducked(clip: Clip) -> Clip:
    """Turn down the syllables that would clip. Unlike rounding off peaks, it doesn't distort."""
    allowed, size = PEAK / np.maximum(np.abs(clip.samples), PEAK), clip.rate // 50
    gains = uniform_filter1d(minimum_filter1d(allowed, 2 * size + 1), size)
    return replace(clip, samples=clip.samples * gains)


def levelled(clip: Clip, level: float = LEVEL) -> Clip:
    """Bring a clip to `level`. Peaks that would then clip are rounded off instead."""
    peak = np.abs(clip.samples).max(initial=0)
    if peak == 0:
        return clip
    clip = replace(clip, samples=clip.samples / peak)  # The meter ignores what is very quiet.
    for _ in range(20):
        if np.isfinite(measured := loudness(clip)):
            clip = amplified(clip, level - measured)
        if np.abs(clip.samples).max() <= PEAK:
            break
        clip = limited(clip)
    return clip
