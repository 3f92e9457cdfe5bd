"""Calling one function on many items: in this process, or in several."""

import logging
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Protocol, TypeVar

from tagger.system.errors import TaggerError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)

logger = logging.getLogger(__name__)


class Workers(Protocol):
    @property
    def blocks_per_task(self) -> int:
        """Enough text to hide the cost of handing a task out."""

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """`function(shared, item)` for each item, in order, with only a few in flight.

        `function` is defined at the top of a module, and `shared` is sent once to each worker.
        """


class Pending(Protocol[Result_co]):
    def result(self) -> tuple[Result_co, list[str]]:
        """Waits for the call to end. Gives its result and notices, as `with_notices` does."""


class LocalWorkers:
    """Processes on this machine. One job runs in the calling process.

    With `may_fork`, on Linux, the first item is done here too, and the workers are then forked.
    So they start at once, and share the tables and kernels that it needed. That is safe only in a
    process of our own, and for a function that uses no threads, not even those of BLAS.
    """

    def __init__(self, jobs: int = 1, *, may_fork: bool = False) -> None:
        if jobs < 1:
            raise TaggerError(f"jobs is {jobs}, but it must be 1 or more")
        self.jobs, self.forks = jobs, may_fork and sys.platform == "linux"
        self.blocks_per_task = 1 if jobs == 1 else 2

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        items = iter(items)
        for item in islice(items, None if self.jobs == 1 else int(self.forks)):
            yield function(shared, item)
        if not (ahead := list(islice(items, 1))):
            return
        from tagger.system.processes import process_pool

        call = partial(with_notices, function, shared)
        with process_pool(self.jobs, call, forks=self.forks) as submit:
            yield from in_order(submit, chain(ahead, items), lambda: 2 * self.jobs)


def in_order(
    submit: Callable[[Item], Pending[Result]], items: Iterable[Item], window: Callable[[], int]
) -> Iterator[Result]:
    """Results in the order of their items, with at most `window()` submitted and not yet taken.

    A thread submits them, so a finished result never waits for an item that is slow to come.
    """
    pending: queue.SimpleQueue[Pending[Result] | BaseException | None] = queue.SimpleQueue()
    size = window()
    room, stopped = threading.Semaphore(size), threading.Event()

    def feed() -> None:
        try:
            for item in items:
                room.acquire()
                if stopped.is_set():
                    return
                pending.put(submit(item))
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    threading.Thread(target=feed, daemon=True).start()
    try:
        while (future := pending.get()) is not None:
            if isinstance(future, BaseException):
                raise future
            result, notices = future.result()
            for notice in notices:
                logger.warning(notice)
            yield result
            growth = max(0, window() - size)  # Workers may join a cluster at any time.
            room.release(1 + growth)
            size += growth
    finally:
        stopped.set()
        room.release()


def with_notices(
    function: Callable[[Shared, Item], Result], shared: Shared, item: Item
) -> tuple[Result, list[str]]:
    """A call in a worker, with the notices that would otherwise stay in that worker's log."""
    collector, package_logger = _Collector(), logging.getLogger("tagger")
    package_logger.addHandler(collector)
    try:
        return function(shared, item), collector.notices
    finally:
        package_logger.removeHandler(collector)


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.notices: list[str] = []
        self._thread = threading.get_ident()  # A Dask worker's other threads serve other jobs.

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.notices.append(record.getMessage())
