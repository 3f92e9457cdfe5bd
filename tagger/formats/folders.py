"""Walking a folder, and saying what was left out."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tagger.errors import TaggerError

logger = logging.getLogger(__name__)

# Tagging into a folder keeps its records under this name, which also marks it as output.
RECORDS = ".tagger"

_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|changelog|contributing)([-_.].*)?|(?-i:CONTENTS|NOTICE)",
    re.IGNORECASE,
)
_SYSTEM_FILE = re.compile(r"\..*|~\$.*|.*~|.*\.(bak|tmp)|Thumbs\.db|desktop\.ini|__MACOSX")
_OTHER_SUFFIXES = frozenset({
    ".json", ".jsonl", ".html", ".htm", ".xml", ".yaml", ".yml", ".toml", ".py", ".pyc", ".sh",
    ".ipynb", ".tagger", ".npz", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".wav", ".mp4",
})  # fmt: skip
_NAMES_SHOWN = 12


class Folder:
    """The files under a folder in sorted order, with a list of those that are skipped."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: list[Path] = []
        self._skipped: dict[str, list[str]] = defaultdict(list)
        self._walk(root, {identity(root)})

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def skip(self, path: Path, reason: str) -> None:
        self._skipped[reason].append(self.name_of(path))

    def report(self) -> None:
        for reason, names in self._skipped.items():
            more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
            shown = ", ".join(names[:_NAMES_SHOWN])
            logger.warning(f"{self.root}: skipped {shown}{more} ({reason})")

    def _walk(self, folder: Path, seen: set[tuple[int, int]]) -> None:
        # Links come last, so that a file is known by its own name.
        for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name)):
            if reason := _reason_to_skip(path, seen):
                self.skip(path, reason)
                continue
            seen.add(identity(path))
            if path.is_dir():
                self._walk(path, seen)
            else:
                self.files.append(path)


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{os.fsdecode(error.filename)}: {error.strerror}"
    return getattr(error, "strerror", None) or str(error)


def raise_all(problems: Sequence[str]) -> None:
    """One error that names every unreadable file."""
    if len(problems) > 1:
        raise TaggerError("\n  ".join([f"{len(problems)} files cannot be read:", *problems]))
    if problems:
        raise TaggerError(problems[0])


def _reason_to_skip(path: Path, seen: set[tuple[int, int]]) -> str | None:
    if _SYSTEM_FILE.fullmatch(path.name):
        return "hidden or temporary"
    if not (path.is_dir() or path.is_file()):
        return "not an ordinary file"
    if identity(path) in seen:
        return "a link to what is already read"
    if path.is_dir():
        return "earlier output" if (path / RECORDS).is_dir() else None
    if _PAPERWORK.fullmatch(path.name):
        return "documentation"
    return "not text to be read" if path.suffix.lower() in _OTHER_SUFFIXES else None


def identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
