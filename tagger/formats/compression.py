"""Files that are compressed, as their suffix says."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, BinaryIO

from tagger.system.errors import TaggerError

_OPENERS: dict[str, Any] = {
    # With no name or time in its header, the same text gives the same bytes.
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
}


def compression_of(name: str | PurePath) -> str:
    """Its suffix, as in ".gz", or "" for none."""
    suffix = PurePath(name).suffix.lower()
    return suffix if suffix in _OPENERS else ""


def plain_name(name: str | PurePath) -> PurePath:
    """a.conllu for a.conllu.xz"""
    return PurePath(name).with_suffix("") if compression_of(name) else PurePath(name)


@contextmanager
def decompressed(file: BinaryIO, name: str) -> Iterator[BinaryIO]:
    if not (suffix := compression_of(name)):
        yield file
        return
    try:
        with _OPENERS[suffix](file, "rb") as plain:
            yield plain
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if getattr(error, "errno", None):  # the disk's fault, and not the file's
            raise
        problem = f"this is not a whole {suffix} file ({error}); fetch it again, or rename it"
        raise TaggerError(f"{name}: {problem}") from None


@contextmanager
def compressed(file: BinaryIO, name: str | PurePath) -> Iterator[BinaryIO]:
    if not (suffix := compression_of(name)):
        yield file
        return
    with _OPENERS[suffix](file, "wb") as plain:
        yield plain
