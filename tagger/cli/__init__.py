"""The command line: a file for each command, and the only code that prints."""

import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from tagger.system.errors import TaggerError, message_of
from tagger.system.startup import tune_own_process, with_room_for_calls


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Bad input gives one line, never a traceback."""
    if sys.stderr is None:  # It was closed, and `print` would put our messages among the results.
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments is None:  # We are the program, and not called from another.
        tune_own_process()
        # Turned into an exception, `kill` removes drafts and temporary files, as Ctrl-C does.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    notices = _Notices()
    logging.getLogger("tagger").addHandler(notices)
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _discard_output()
        return 1
    except (TaggerError, OSError, MemoryError) as error:
        print(f"tagger: {message_of(error) or 'out of memory'}", file=sys.stderr)
        try:
            _flush_output()
        except OSError:
            _discard_output()
        return 1
    finally:
        logging.getLogger("tagger").removeHandler(notices)


class _Notices(logging.Handler):
    """The library's notices on standard error, each once."""

    def __init__(self) -> None:
        super().__init__()
        self._given: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._given:
            self._given.add(message)
            print(f"tagger: {message}", file=sys.stderr)


@with_room_for_calls
def _run(arguments: Sequence[str] | None) -> int:
    from tagger.cli.app import app

    status = 0
    try:
        app(arguments, prog_name="tagger")
    except SystemExit as finished:
        status = int(finished.code or 0)
    _flush_output()
    return status


def _flush_output() -> None:
    if sys.stdout is not None:
        sys.stdout.flush()


def _discard_output() -> None:
    """Python would otherwise try to write it again as it exits, and complain."""
    if sys.stdout is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
