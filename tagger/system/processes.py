"""The standard process pool, used so that no process can be left waiting for a dead one.

The pool's workers share one pipe for results, and it would wait for ever for the rest of a message
whose sender was killed. A short message is written at one stroke, so items and results travel in
files, and only their names go through the pipes.
"""

import logging
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

from tagger.system.errors import TaggerError
from tagger.system.startup import tune_own_process

Function = Callable[[Any], Any]

_MOST_ON_WINDOWS = 61
_function: Function | None = None  # in a worker


class Call(NamedTuple):
    future: Future[None]
    path: Path  # holds the item, and then the result or the error

    def result(self) -> Any:
        self.future.result()
        result, error = pickle.loads(self.path.read_bytes())
        self.path.unlink()
        if error is not None:
            raise error
        return result


@contextmanager
def process_pool(
    size: int, function: Function, *, forks: bool = False
) -> Iterator[Callable[[Any], Call]]:
    """Gives what submits an item. Workers are forks of this process, or else new interpreters."""
    folder = Path(tempfile.mkdtemp(prefix="tagger-"))
    lifeline, our_end = multiprocessing.Pipe(duplex=False)  # Workers exit when our end closes.
    size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
    if forks:
        arguments = (folder, lifeline, our_end, function)
        pool = ProcessPoolExecutor(size, multiprocessing.get_context("fork"), _start, arguments)
    else:
        # Unlike Python's "spawn", loky's start does not run the user's script again.
        from loky.backend import get_context

        if sys.platform != "win32":
            # Else the first worker's start would do this, which undoes `_deferring_ctrl_c`.
            resource_tracker.ensure_running()
        pool = ProcessPoolExecutor(size, get_context("loky"), _start, (folder, lifeline))

    def submit(item: object) -> Call:
        _save(item, path := folder / os.urandom(8).hex())
        with _deferring_ctrl_c():  # This may start a worker, which cannot ignore it at first.
            return Call(pool.submit(_call, path), path)

    try:
        if forks:
            pool.submit(int)  # This forks them all, before the caller starts any thread.
        else:
            _save(function, folder / "function")
        yield submit
    except BrokenExecutor:
        raise TaggerError(
            "a worker process died, most likely for lack of memory; use fewer jobs"
        ) from None
    finally:
        our_end.close()
        pool.shutdown()
        lifeline.close()
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _deferring_ctrl_c() -> Iterator[None]:
    """For this thread, and for any process that it starts meanwhile."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(
    folder: Path,
    lifeline: Connection,
    parents_end: Connection | None = None,
    function: Function | None = None,
) -> None:
    """Prepare a worker. The last two are what a fork has inherited."""
    global _function
    _function = function
    if parents_end:
        parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    logging.getLogger("tagger").handlers.clear()
    tune_own_process()

    def exit_with_parent() -> None:
        wait([lifeline])
        shutil.rmtree(folder, ignore_errors=True)  # A parent that was killed cannot.
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _call(path: Path) -> None:
    global _function
    try:
        _function = _function or pickle.loads(path.with_name("function").read_bytes())
        _overwrite((_function(pickle.loads(path.read_bytes())), None), path)
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        _overwrite((None, error), path)


def _save(value: object, path: Path) -> None:
    path.write_bytes(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


def _overwrite(value: object, path: Path) -> None:
    """A worker never creates a file: one made while the folder is being removed would stay."""
    with path.open("r+b") as file:
        file.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        file.truncate()
