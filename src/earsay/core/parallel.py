"""Spread work over the cores."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import joblib

from earsay.core.errors import EarsayError

type Progress = Callable[[int, int], None]
"""Told how much is done, and how much there is."""


def unwatched(done: int, total: int) -> None:
    """The progress callback of callers who show none."""


@contextmanager
def workers_at(cluster: str | None) -> Iterator[None]:
    """In this block, `parallel_map` uses the Dask scheduler at that address, if one is given."""
    if cluster is None:
        yield
        return
    from distributed import Client

    try:
        client = Client(cluster, timeout=10)
    except (OSError, ValueError) as error:
        raise EarsayError(f"No Dask scheduler answers at {cluster}. Check the address.") from error
    with client, joblib.parallel_config(backend="dask"):
        yield


def parallel_map[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int, progress: Progress
) -> Iterator[Result]:
    """Yield results in order. `jobs` of -1 means every core."""
    # joblib renews a worker that has grown, as one does by loading a model. Nothing is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    pool = joblib.Parallel(jobs, return_as="generator", batch_size=1)
    for done, result in enumerate(pool(joblib.delayed(work)(item) for item in items), 1):
        progress(done, len(items))
        yield result
