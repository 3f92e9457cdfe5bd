"""Getting at NLTK's data: a missing package is fetched, and a refused one is explained."""

import io
import logging
import shlex
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile

from tagger.system.errors import TaggerError

logger = logging.getLogger(__name__)
Found = TypeVar("Found")

CONNECT_SECONDS = 6.0


def fetching(package: str, read: Callable[[], Found]) -> Found:
    """Call `read`, first downloading a package such as "corpora/brown" if NLTK lacks it."""
    name = Path(package).name
    with suppress(LookupError, BadZipFile):
        return _unless_refused(package, read)
    logger.warning(f"{name} is not installed, so NLTK's downloader is fetching it")
    if _download(name):
        with suppress(LookupError, BadZipFile):
            return _unless_refused(package, read)
    raise TaggerError(
        f"{name} is not installed and could not be downloaded; "
        f"run `python -m nltk.downloader {name}` when online, "
        "or `conda install -c conda-forge nltk_data`, or set NLTK_DATA to a folder that has it"
    )


def _unless_refused(package: str, read: Callable[[], Found]) -> Found:
    """NLTK reads no data that others could have changed, which is how conda installs it.

    For a folder that others can write to, it warns and then says "not found". For a file with hard
    links it raises PermissionError.
    """
    import nltk.data

    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always", RuntimeWarning)
        try:
            return read()
        except (LookupError, PermissionError) as error:
            reasons = [str(w.message) for w in given if w.category is RuntimeWarning]
            if isinstance(error, PermissionError):
                reasons.append(str(error))
            places = (Path(root, package + end) for root in nltk.data.path for end in ("", ".zip"))
            if not (reasons and (installed := next(filter(Path.exists, places), None))):
                raise
    copy = f"~/nltk_data/{Path(package).parent}"
    raise TaggerError(
        f"{installed.name} is installed, but NLTK refuses it ({' '.join(reasons[0].split())}); "
        f"make a private copy, with `mkdir -p {copy} && cp -RL {shlex.quote(str(installed))} "
        f"{copy}/ && chmod -R go-w ~/nltk_data && export NLTK_DATA=~/nltk_data:$NLTK_DATA`"
    )


def _download(name: str) -> bool:
    from nltk.downloader import Downloader

    downloader = Downloader()
    online = threading.Event()

    def fetch_index() -> None:
        with suppress(OSError, ValueError, SyntaxError):  # SyntaxError: the answer is not XML
            downloader.index()
            online.set()

    # NLTK waits two minutes on a dead network. The index is small, so it serves as a quick test.
    attempt = threading.Thread(target=fetch_index, daemon=True)
    attempt.start()
    attempt.join(CONNECT_SECONDS)
    return online.is_set() and bool(
        downloader.download(name, quiet=True, print_error_to=io.StringIO())
    )
