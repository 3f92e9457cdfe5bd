"""Worker processes that cannot hang their parent.

The standard library's pool runs the user's script again in each worker. Both it and loky read all
results from one shared pipe, and so wait for ever on a worker that dies while it sends. Here each
worker has pipes of its own, which close when either side dies.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, cached_property
from typing import IO, Any, NamedTuple, NoReturn, cast

from tagger.system.errors import TaggerError
from tagger.system.startup import collect_garbage_rarely

Function = Callable[[Any], Any]

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_CUT_OFF = (EOFError, OSError, pickle.UnpicklingError)  # how a closed pipe shows
_MOST_FILES = 2**16


class _Worker(NamedTuple):
    items: IO[bytes]
    answers: IO[bytes]
    kill: Callable[[], object]
    wait: Callable[[], object]


class ProcessPool:
    """Calls one function in up to `size` processes. A thread waits on each.

    They are fresh interpreters, started as needed, or else forks of this process, made at once.
    """

    def __init__(self, size: int, function: Function, *, forks: bool = False) -> None:
        self._function = function
        self._workers = [_fork(function) for _ in range(size if forks else 0)]
        self._idle = self._workers.copy()
        self._threads = ThreadPoolExecutor(size)
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, item: object) -> Future[Any]:
        return self._threads.submit(self._call, item)

    def close(self) -> None:
        """Unfinished calls are abandoned."""
        with self._lock:
            self._is_closed = True
        for worker in self._workers:
            with suppress(ProcessLookupError):
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            with suppress(OSError), worker.items, worker.answers:
                worker.wait()

    def _call(self, item: object) -> Any:
        messages = [pickle.dumps(item, pickle.HIGHEST_PROTOCOL)]
        with self._lock:
            if self._is_closed:
                raise RuntimeError("the pool is closed")
            if self._idle:
                worker = self._idle.pop()
            else:
                messages.insert(0, self._pickled_function)
                self._workers.append(worker := _spawn())
        try:
            for message in messages:
                _send(worker.items, message)
            answer = pickle.load(worker.answers)
        except _CUT_OFF:
            raise TaggerError(
                "a worker process died, most likely for lack of memory; use fewer jobs"
            ) from None
        finally:
            self._idle.append(worker)
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return result

    @cached_property
    def _pickled_function(self) -> bytes:
        return pickle.dumps(self._function, pickle.HIGHEST_PROTOCOL)


def _spawn() -> _Worker:
    process = subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for the parent alone: the first is for POSIX, the second for Windows.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    items, answers = cast(list[IO[bytes]], [process.stdin, process.stdout])
    return _Worker(items, answers, process.kill, process.wait)


def serve() -> None:
    """A fresh worker's whole life: the function comes first, then items."""
    items, answers = _own_pipes()
    collect_garbage_rarely()
    with suppress(*_CUT_OFF):
        pickled = [pickle.load(items)]
        # It is opened in the first call, so that a failure to import it comes back as an answer.
        function = cache(lambda: pickle.loads(pickled.pop()))
        _answer(lambda item: function()(item), items, answers)


def _fork(function: Function) -> _Worker:
    (its_input, items), (answers, its_output) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        try:
            os.setsid()
            os.dup2(its_input, 0)
            os.dup2(its_output, 1)
            os.closerange(3, _MOST_FILES)  # the parent's files and locks, and other workers' pipes
            logging.getLogger("tagger").handlers.clear()
            _answer(function, *_own_pipes())
        finally:
            os._exit(1)  # It must never go on into its parent's code.
    os.close(its_input)
    os.close(its_output)
    return _Worker(
        os.fdopen(items, "wb"),
        os.fdopen(answers, "rb"),
        lambda: os.kill(child, signal.SIGKILL),
        lambda: os.waitpid(child, 0),
    )


def _own_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """A worker's standard input and output."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Nothing printed may pass for an answer.
    return os.fdopen(os.dup(0), "rb"), answers


def _answer(function: Function, items: IO[bytes], answers: IO[bytes]) -> NoReturn:
    """Until the parent is gone."""
    with suppress(*_CUT_OFF):
        while True:
            item = pickle.load(items)
            try:
                answer = pickle.dumps((function(pickle.loads(item)), None), pickle.HIGHEST_PROTOCOL)
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                answer = pickle.dumps((None, error))
            _send(answers, answer)
    os._exit(0)  # Python would try to flush the closed pipe, and complain.


def _send(pipe: IO[bytes], message: bytes) -> None:
    """Pickled once more, so that the reader takes a whole message before it opens it."""
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
