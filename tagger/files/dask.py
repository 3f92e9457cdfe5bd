"""Workers on an existing Dask cluster. Dask schedules, and redoes a dead worker's tasks."""

import asyncio
import logging
import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from tagger.files.workers import Item, Result, Shared, in_order, with_notices
from tagger.system.errors import TaggerError

try:
    from distributed import Client, KilledWorker, SchedulerPlugin, WorkerPlugin, get_worker
    from distributed.comm.core import CommClosedError
except ImportError:
    raise TaggerError(
        "a scheduler needs Dask; run `pip install '.[dask]'` in hmm-tagger's source folder"
    ) from None

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 4


@contextmanager
def connect(address: str) -> Iterator["DaskWorkers"]:
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise TaggerError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler` "
            "and give the address that it prints, such as tcp://127.0.0.1:8786"
        ) from None
    with client:
        yield DaskWorkers(client)


class DaskWorkers:
    blocks_per_task = 4

    def __init__(self, client: Client) -> None:
        self.client = client

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        client, work = self.client, _Work(function, shared)
        if not client.nthreads():
            logger.warning("waiting for a worker; start one with `dask worker ADDRESS`")

        def submit(item: Item) -> Any:
            return client.submit(_call, work.name, pickle.dumps(item), pure=False)

        def window() -> int:
            return max(8, 2 * sum(client.nthreads().values()))

        try:
            client.register_plugin(_Cleaner(work.name, client.id), name=work.name)
            client.register_plugin(work, name=work.name)
            yield from in_order(submit, items, window)
        except KilledWorker:
            raise TaggerError(
                "several Dask workers died on the same shard; give the workers more memory"
            ) from None
        except ModuleNotFoundError as error:
            raise TaggerError(
                f"the Dask cluster lacks {error.name}; install the same hmm-tagger on its machines"
            ) from None
        except Exception as error:
            # A lost connection comes as one of several errors, by what the client was doing.
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise TaggerError(
                    "the Dask scheduler went away; start it and run this again"
                ) from None
            raise
        finally:
            if client.status == "running":
                with suppress(OSError, ValueError, KeyError):
                    client.unregister_worker_plugin(work.name)
                    client.unregister_scheduler_plugin(work.name)


class _Work(WorkerPlugin):
    """Dask gives a plugin once to every worker, also to one that joins late or is restarted."""

    def __init__(self, function: Callable[[Any, Any], Any], shared: object) -> None:
        self.name = f"tagger-{uuid.uuid4().hex}"
        self._pickled = pickle.dumps((function, shared), pickle.HIGHEST_PROTOCOL)

    @cached_property
    def unpickled(self) -> Any:
        # In a task, not on arrival, where slow imports would hold up the worker's heartbeat.
        return pickle.loads(self._pickled)


class _Cleaner(SchedulerPlugin):
    """Takes a `_Work` off the workers if its client is killed, and so cannot do that itself."""

    def __init__(self, name: str, client: str) -> None:
        self.name, self._client = name, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                self._task = asyncio.create_task(
                    scheduler.unregister_worker_plugin(comm=None, name=self.name)
                )


def _call(name: str, item: bytes) -> Any:
    """The item comes pickled because Dask would read tuples and lists as parts of its graph."""
    work: Any = get_worker().plugins[name]
    function, shared = work.unpickled
    return with_notices(function, shared, pickle.loads(item))
