"""Choose the face whose mouth moves with the sound."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from earsay.audio.clip import Clip
from earsay.core.questions import Array
from earsay.corpus.runs import utterances
from earsay.corpus.store import SECOND, Mark

LEAD = 0.04
"""Seconds by which a mouth opens before its sound."""
NEIGHBOURS = 0.3
"""How much the utterances before and after count."""
NOBODY = -1


def _strength(clip: Clip, times: Array) -> Array:
    """The sound's level at each time, weighted toward what an open mouth lets out."""
    size = clip.rate // 25
    blocks = clip.samples[: len(clip.samples) // size * size].reshape(-1, size)
    levels = [float(np.diff(block).std()) ** 0.5 for block in blocks] or [0.0]
    return np.asarray(np.interp(times / SECOND + LEAD, (np.arange(len(levels)) + 0.5) / 25, levels))


def speaking_tracks(times: Array, sightings: Array, clip: Clip, words: Sequence[Mark]) -> Array:
    """Return a track for each frame, or NOBODY. The choice holds for a whole utterance.

    sightings: rows of (frame, track, the mouth's opening), in the frames' order.
    """
    chosen, strength = np.full(len(times), NOBODY), _strength(clip, times)
    frames, tracks = sightings[:, :2].astype(int).T
    borders = [
        (before[-1].end + after[0].start) / 2 for before, after in pairwise(utterances(words))
    ]
    parts = np.split(np.arange(len(frames)), np.searchsorted(times[frames], borders))
    seen = [{track: part[tracks[part] == track] for track in set(tracks[part])} for part in parts]

    def agreement(rows: Array) -> float:
        opening, level = sightings[rows, 2], strength[frames[rows]]
        # Not a correlation: the jitter of a still mouth would then count as much as speech.
        together = (opening - opening.mean()) @ (level - level.mean())
        return float(together / (opening.std() + 0.01))

    scores = [{track: agreement(rows) for track, rows in part.items()} for part in seen]
    for index, part in enumerate(seen):
        near = scores[max(index - 1, 0) : index + 2]
        merit = {t: scores[index][t] + NEIGHBOURS * sum(s.get(t, 0) for s in near) for t in part}
        for track in sorted(part, key=merit.__getitem__, reverse=True):
            # Somebody seen beside the speaker doesn't take over when the speaker's face is lost.
            if (chosen[frames[part[track]]] == NOBODY).all():
                chosen[frames[part[track]]] = track
    return chosen
