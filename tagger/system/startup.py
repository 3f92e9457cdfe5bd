"""A quicker start for our own processes, the command and workers. A library must not do this."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    # Start-up makes a great many objects and no garbage. Sweeping them as they come, and again on
    # the way out, would be a third of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
