"""Settings for a process that runs one command and then ends."""

import atexit
import gc
import signal
import sys
from importlib import import_module


def set_up() -> None:
    # Start-up makes a great many objects and no garbage. Sweeping them as they come, and again on
    # the way out, would be a third of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # As an exception, `kill` removes drafts and spooled text just as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def import_numba_without_scipy() -> None:
    """Numba imports SciPy's linear algebra only to see if it is there. No kernel uses it."""
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]
