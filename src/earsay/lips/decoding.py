"""From each frame's evidence to the likeliest words, by beam search."""

import heapq
from functools import cache

import numpy as np

from earsay.core.questions import Array
from earsay.lips.phrases import HISTORY, History, Phrases

WEIGHT, BONUS = 2, 2
"""Neighbouring frames repeat each other's evidence, so the language model counts for more. The
bonus for each word keeps that from dropping short ones."""
PATHS, STARTS = 64, 10
"""At each frame: the paths that are kept, and the words that may begin."""
QUIET, FIRST_HALF, SECOND_HALF = range(3)

type Words = tuple[tuple[int, int, int], ...]
"""Each word's number, first frame and end."""


def best_words(logs: Array, phrases: Phrases) -> Words:
    """logs: (frames, states), as in `Labels`."""

    @cache
    def gains(before: History) -> list[float]:
        return list((WEIGHT * phrases.log_odds(before)).tolist())

    between = (phrases.edge,) * HISTORY, QUIET
    paths: dict[tuple[History, int], tuple[float, Words]] = {between: (0, ())}
    likeliest: list[list[int]] = np.argsort(-logs[:, 1::2], axis=1)[:, :STARTS].tolist()
    # One more frame, of certain quiet, lets the last sentence end.
    rows = [*logs.tolist(), [0] + [-np.inf] * logs.shape[1]]
    for frame, (row, starts) in enumerate(zip(rows, [*likeliest, []], strict=True)):
        moves = []
        for (before, part), (score, words) in paths.items():
            if part != QUIET:
                longer = (*words[:-1], (*words[-1][:2], frame + 1))
                halves = range(part, SECOND_HALF + 1)
                moves += [(score + row[2 * before[-1] + h], before, h, longer) for h in halves]
            if part != FIRST_HALF:
                moves.append((score + row[0], before, QUIET, words))
                moves.append((score + row[0] + gains(before)[phrases.edge], *between, words))
                for word in starts:
                    gain = row[2 * word + FIRST_HALF] + gains(before)[word] + BONUS
                    more = (*words, (word, frame, frame + 1))
                    moves.append((score + gain, (*before[1:], word), FIRST_HALF, more))
        best = {(before, part): (score, words) for score, before, part, words in sorted(moves)}
        paths = dict(heapq.nlargest(PATHS, best.items(), key=lambda item: item[1][0]))
        paths[between] = best[between]  # Only this is sure to cross frames with no face.
    return paths[between][1]
