"""Settings of the interpreter that make a run quicker, and change no result."""

import atexit
import gc
import os
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def tune_own_process() -> None:
    """For the command and its workers. A library must not do this to its caller."""
    # Start-up makes a great many objects and no garbage. Sweeping them as they come, and again on
    # the way out, would be a third of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Kernels get room for the worst case and use a little of it. NumPy would ask Linux for that in
    # pages of 2 MB, each of which has to be cleared.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    # Each block of text needs the same few megabytes, which glibc would return to the system and
    # ask for again. It keeps twice as much as the largest piece that it has freed: see mallopt(3).
    bytes(2**23)


def with_room_for_calls(function: Function) -> Function:
    """For a function under which Numba is imported or compiles.

    CPython maps memory for frames 16 KB at a time, and unmaps it as soon as it is left. Numba's
    deep calls can cross such an edge so often that this is a third of their time. One large frame
    makes CPython map a piece with room for them all.
    """
    function.__code__ = function.__code__.replace(co_stacksize=2**15)
    return function
