"""A quicker start for our own processes, the command and its workers. A library leaves it be."""

import atexit
import gc
import sys
from importlib import import_module


def collect_garbage_rarely() -> None:
    # Start-up makes a great many objects and no garbage. Sweeping them as they come, and again on
    # the way out, would be a third of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def import_numba_without_scipy() -> None:
    """Numba imports SciPy's linear algebra only to see if it is there. No kernel uses it."""
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]
