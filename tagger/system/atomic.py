"""Writing a file so that it is either whole or as it was before.

The text goes into a hidden draft beside the file, which is then renamed. A process holds a lock on
its draft, so a draft without one was left by a process that was killed, and can be removed.
"""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_DRAFT_SUFFIX = ".tagger.tmp"


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once the block ends without an error."""
    path = Path(path)
    if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
        with path.open("wb") as file:
            yield file
        return
    folder = path.resolve().parent
    _remove_abandoned_drafts(folder)
    with new_draft(path, folder) as file:
        yield file
        sync(file)
        if sys.platform == "win32":  # which cannot rename an open file
            file.close()
        Path(file.name).replace(path.resolve())  # A symbolic link stays a link.


@contextmanager
def new_draft(path: Path, folder: Path) -> Iterator[BinaryIO]:
    """A file in `folder` that is to take the place of `path`. It is removed if the block fails."""
    if path.exists() and not os.access(path, os.W_OK):  # Renaming would replace it regardless.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = folder / f".{path.name[:40]}.{os.urandom(6).hex()}{_DRAFT_SUFFIX}"
    try:
        with _new_locked(draft) as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError) and error.errno and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def sync(file: BinaryIO) -> None:
    """A draft must be on the disk before it is renamed, or a power cut could lose both files."""
    file.flush()
    os.fsync(file.fileno())


def put_in_place(draft: Path, path: Path) -> None:
    """For a finished draft that was not written beside its file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.replace(path.resolve())
    except OSError:  # It is on another disk, for instance.
        with draft.open("rb") as finished, atomic_write(path) as file:
            shutil.copyfileobj(finished, file)
        draft.unlink()


def _new_locked(draft: Path) -> BinaryIO:
    while True:
        file = draft.open("xb")
        with suppress(OSError):  # Where there are no locks, no draft is ever removed either.
            _lock(file, wait=True)
        if draft.exists():  # Another process may have removed it just before it was locked.
            return file
        file.close()


def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f".*{_DRAFT_SUFFIX}"):
        with suppress(OSError), draft.open("r+b") as file:
            _lock(file, wait=False)
            if sys.platform == "win32":
                file.close()
            draft.unlink()


def _lock(file: BinaryIO, *, wait: bool) -> None:
    """Until the file is closed. Windows needs no lock, as it never removes an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
