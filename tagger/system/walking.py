"""Walking a folder, for tagging and training alike, and saying what was left out.

What is skipped follows from names and from our own journal, never from what a file holds.
"""

import logging
import re
from collections import defaultdict
from pathlib import Path

from tagger.system.errors import listed
from tagger.system.journal import Journal

logger = logging.getLogger(__name__)

_DOCUMENTATION = re.compile(
    r"(?i:readme|licen[cs]e|copying|changelog|contributing)(?i:\.(txt|md|rst))?|CONTENTS|NOTICE"
    r"|OLAC\.xml|cats\.txt|stats\.xml|eval\.log"  # in NLTK's corpora, and in UD's
)
_HIDDEN = re.compile(r"\..*|~\$.*|.*~|.*\.(bak|tmp)|Thumbs\.db|desktop\.ini|__MACOSX")
_CODE_AND_MEDIA = frozenset({
    ".json", ".yaml", ".yml", ".toml", ".py", ".pyc", ".sh", ".ipynb", ".tagger", ".npz", ".png",
    ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".wav", ".mp4",
})  # fmt: skip


class Folder:
    """The files under a folder in sorted order, with a list of those that are skipped."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: list[Path] = []
        self._skipped: dict[str, list[str]] = defaultdict(list)
        self._seen = {identity(root)}
        # Results in subfolders are always skipped. Those in the root are skipped only if their
        # inputs are here too, since whoever names a folder of results wants them read.
        self._results = Journal(root).results(only_of_inputs_here=True)
        self._walk(root)

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def skip(self, path: Path, reason: str) -> None:
        self._skipped[reason].append(self.name_of(path))

    def report(self) -> None:
        for reason, names in self._skipped.items():
            logger.warning(f"{self.root}: skipped {listed(names)} ({reason})")

    def _walk(self, folder: Path) -> None:
        # Links come last, so that of a file and a link to it, the link is skipped.
        for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name)):
            if reason := self._reason_to_skip(path):
                self.skip(path, reason)
                continue
            self._seen.add(identity(path))
            if path.is_dir():
                self._results |= Journal(path).results()
                self._walk(path)
            else:
                self.files.append(path)

    def _reason_to_skip(self, path: Path) -> str | None:
        if _HIDDEN.fullmatch(path.name):
            return "hidden or temporary"
        if not (path.is_dir() or path.is_file()):
            return "not an ordinary file"
        if identity(path) in self._seen:
            return "a link to what is already read"
        if path.is_dir():
            return None
        if path in self._results:
            return "earlier output"
        if _DOCUMENTATION.fullmatch(path.name):
            return "documentation"
        return "code or media" if path.suffix.lower() in _CODE_AND_MEDIA else None


def identity(path: Path) -> tuple[int, int]:
    """Equal for two paths that lead to one file."""
    status = path.stat()
    return status.st_dev, status.st_ino
