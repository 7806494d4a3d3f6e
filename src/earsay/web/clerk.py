"""Store the requests that arrive together in one transaction, and reply only after its commit."""

import asyncio
from collections.abc import Callable

from earsay.study.desk import Step
from earsay.study.store import Store, StoreError, Transaction

type Work = Callable[[Transaction], Step]
type Task = tuple[Work, asyncio.Future[Step]]


class Clerk:
    """It works on the event loop: a thread would wait for the interpreter after every statement."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue: list[Task] = []

    async def do(self, work: Work) -> Step:
        loop = asyncio.get_running_loop()
        if not self._queue:
            loop.call_soon(self._flush)
        reply: asyncio.Future[Step] = loop.create_future()
        self._queue.append((work, reply))
        return await asyncio.shield(reply)

    def _flush(self) -> None:
        tasks, self._queue = self._queue, []
        self._commit(tasks)

    def _commit(self, tasks: list[Task]) -> None:
        try:
            with self._store.writing() as db:
                steps = [work(db) for work, _ in tasks]
        except Exception as error:
            for task in tasks:
                if len(tasks) == 1 or isinstance(error, StoreError):
                    task[1].set_exception(error)
                else:  # One bad request must not fail its neighbours.
                    self._commit([task])
        else:
            for (_, reply), step in zip(tasks, steps, strict=True):
                reply.set_result(step)
