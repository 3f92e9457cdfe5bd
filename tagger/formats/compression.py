"""Files that are compressed, as their suffix says."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, BinaryIO, cast

from tagger.system.errors import TaggerError

_WRITERS: dict[str, Any] = {
    # With no name or time in its header, the same text gives the same bytes.
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
}
_DECOMPRESSORS = {".bz2": bz2.BZ2Decompressor, ".xz": lzma.LZMADecompressor}


def compression_of(name: str | PurePath) -> str:
    """Its suffix, as in ".gz", or "" for none."""
    suffix = PurePath(name).suffix.lower()
    return suffix if suffix in _WRITERS else ""


def plain_name(name: str | PurePath) -> PurePath:
    """a.conllu for a.conllu.xz"""
    return PurePath(name).with_suffix("") if compression_of(name) else PurePath(name)


@contextmanager
def decompressed(file: BinaryIO, name: str) -> Iterator[BinaryIO]:
    """All of the file's content, or an error."""
    if not (suffix := compression_of(name)):
        yield file
        return
    try:
        with io.BufferedReader(cast(io.RawIOBase, file)) as buffered:
            if not buffered.peek(1):  # which the gzip module would take for an empty text
                raise EOFError("it is empty")
            if suffix == ".gz":
                yield cast(BinaryIO, gzip.GzipFile(fileobj=buffered))
            else:
                yield cast(BinaryIO, _AllStreams(buffered, _DECOMPRESSORS[suffix]))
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
    with _WRITERS[suffix](file, "wb") as plain:
        yield plain


class _AllStreams:
    """Reads compressed streams that follow one another, perhaps with zero bytes between them.

    BZ2File and LZMAFile end without an error at padding, or at a later stream that starts badly.
    """

    def __init__(self, file: BinaryIO, new_decompressor: Callable[[], Any]) -> None:
        self._file, self._new_decompressor = file, new_decompressor
        self._decompressor = new_decompressor()

    def read(self, size: int) -> bytes:
        while True:
            data = b""
            if self._decompressor.eof:
                data = self._decompressor.unused_data
                while not (data := data.lstrip(b"\0")):
                    if not (data := self._file.read(size)):
                        return b""
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input and not (data := self._file.read(size)):
                raise EOFError("it is cut short")
            if plain := self._decompressor.decompress(data, size):
                return bytes(plain)
