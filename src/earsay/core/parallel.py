"""Spread work over the cores."""

from collections.abc import Callable, Iterator, Sequence

import joblib

type Progress = Callable[[int, int], None]
"""Told how much is done, and how much there is."""


def unwatched(done: int, total: int) -> None:
    """The progress callback of callers who show none."""


def parallel_map[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int, progress: Progress
) -> Iterator[Result]:
    """Yield results in order. `jobs` of -1 means every core."""
    pool = joblib.Parallel(jobs, return_as="generator")
    for done, result in enumerate(pool(joblib.delayed(work)(item) for item in items), 1):
        progress(done, len(items))
        yield result
