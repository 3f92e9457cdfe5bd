"""Worker processes that cannot hang their parent.

The standard library's pool runs the user's script again in each worker. Both it and loky read all
results from one shared pipe, and so wait for ever on a worker that dies while it sends. Here each
worker is a fresh interpreter with pipes of its own, which close when either side dies.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, cast

from tagger.errors import TaggerError
from tagger.startup import collect_garbage_rarely, import_numba_without_scipy

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_CUT_OFF = (EOFError, OSError, pickle.UnpicklingError)  # how a closed pipe shows


class ProcessPool:
    """Calls one function in up to `size` processes. A thread starts each, and waits on it."""

    def __init__(self, size: int, function: Callable[[Any], Any]) -> None:
        self._function = pickle.dumps(function, pickle.HIGHEST_PROTOCOL)
        self._threads = ThreadPoolExecutor(size)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}  # by thread
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, item: object) -> Future[Any]:
        return self._threads.submit(self._call, item)

    def close(self) -> None:
        """Unfinished calls are abandoned."""
        with self._lock:
            self._is_closed = True
        for process in self._processes.values():
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            with suppress(OSError), process:  # Leaving it closes the pipes and reaps the process.
                pass

    def _call(self, item: object) -> Any:
        messages = [pickle.dumps(item, pickle.HIGHEST_PROTOCOL)]
        if (process := self._processes.get(threading.get_ident())) is None:
            process = self._start()
            messages.insert(0, self._function)
        try:
            for message in messages:
                _send(cast(IO[bytes], process.stdin), message)
            answer = pickle.load(cast(IO[bytes], process.stdout))
        except _CUT_OFF:
            raise TaggerError(
                "a worker process died, most likely for lack of memory; use fewer jobs"
            ) from None
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return result

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise RuntimeError("the pool is closed")
            process = self._processes[threading.get_ident()] = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl-C is for the parent alone: the first is for POSIX, the second for Windows.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        return process


def serve() -> None:
    """A worker's whole life: the function comes first, then items, until the parent is gone."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Nothing printed may pass for an answer.
    collect_garbage_rarely()
    import_numba_without_scipy()
    with suppress(*_CUT_OFF):
        pickled, function = pickle.load(sys.stdin.buffer), None
        while True:
            item = pickle.load(sys.stdin.buffer)
            try:
                function, pickled = function or pickle.loads(pickled), b""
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
