"""The hidden list of the results that we wrote into a folder: a line of JSON for each."""

import json
import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

logger = logging.getLogger(__name__)


class Entry(NamedTuple):
    name: str  # of the result, within the folder
    digest: str  # of the result as we wrote it
    source: str  # the input's path from the folder, or a corpus name, or "-"
    source_digest: str = ""
    encoding: str = ""
    settings: str = ""  # a digest of the model, the options and our version


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.hidden_folder = folder / ".tagger"
        self._path = self.hidden_folder / "journal"

    def entries(self) -> dict[str, list[Entry]]:
        """By name, newest first. A result is entered just before it is put in place."""
        entries = defaultdict(list)
        for line in reversed(self._path.read_bytes().splitlines() if self._path.is_file() else []):
            with suppress(ValueError, TypeError):  # a line torn by a crash
                entry = Entry(*map(str, json.loads(line)))
                entries[entry.name].append(entry)
        return entries

    def results(self, *, only_of_inputs_here: bool = False) -> set[Path]:
        return {
            self.folder / name
            for name, (newest, *_) in self.entries().items()
            if not only_of_inputs_here or self._is_here(newest.source)
        }

    def add(self, entry: Entry) -> None:
        self._path.parent.mkdir(exist_ok=True)
        with self._path.open("ab") as file:
            file.write(b"\n" + json.dumps(entry).encode())

    def path_to(self, source: Path) -> str:
        """Relative, so that it still holds when a project is moved or copied."""
        try:
            return Path(os.path.relpath(source.resolve(), self.folder.resolve())).as_posix()
        except ValueError:  # on another drive
            return source.resolve().as_posix()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Only one run at a time writes into a folder. Any other waits its turn."""
        from filelock import FileLock, Timeout

        self._path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._path.with_name("lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.warning(f"{self.folder}: waiting for another run that writes there")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _is_here(self, source: str) -> bool:
        path = self.folder / source
        return path.exists() and path.resolve().is_relative_to(self.folder.resolve())
