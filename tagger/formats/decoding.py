"""Bytes to text, in the one encoding that the user named."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tagger.errors import TaggerError
from tagger.formats.compression import decompressed

BYTE_ORDER_MARK = "\ufeff"
CHUNK_BYTES = 1 << 16

_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a gzip archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


class NotTextError(TaggerError):
    """A file that no encoding would turn into text."""


class Bookmark(NamedTuple):
    """A place from which decoding can go on, even in the middle of a character."""

    byte: int
    state: tuple[bytes, int]


def decode_stream(
    file: BinaryIO, name: str, encoding: str, resume: Bookmark | None = None
) -> Iterator[tuple[str, Bookmark]]:
    """Text as it arrives, line ends untranslated, each chunk with the place where it starts."""
    check_encoding(encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    byte, line = 0, 1
    if resume:
        byte = file.seek(resume.byte)
        decoder.setstate(resume.state)
    while True:
        data = file.read(CHUNK_BYTES)
        if byte == 0:
            _refuse_documents(data, name)
        bookmark = Bookmark(byte, decoder.getstate())
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            raise _undecodable(error, name, line, encoding, data if byte == 0 else b"") from None
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            cure = _wide_encoding(data) or "remove it, or for UTF-16 add --encoding utf-16-le"
            raise TaggerError(f"{name}, line {line}: a zero byte is not text; {cure}")
        if text:
            yield text, bookmark
        if not data:
            return
        byte += len(data)
        line += text.count("\n")


def read_lines(path: Path, encoding: str) -> list[str]:
    with path.open("rb") as packed, decompressed(packed, str(path)) as file:
        text = "".join(chunk for chunk, _ in decode_stream(file, str(path), encoding))
    # Files joined end to end have a mark at the start of each.
    return [line.removeprefix(BYTE_ORDER_MARK) for line in split_lines(text)]


def split_lines(text: str) -> list[str]:
    """Lines with their ends, which are LF, CRLF or CR and nothing else."""
    return io.StringIO(text, newline="").readlines()


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)  # also refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        raise TaggerError(
            f"unknown encoding {encoding!r}; common ones are utf-8, utf-16, cp1252 and latin-1"
        ) from None


def _refuse_documents(head: bytes, name: str) -> None:
    for signature, what in _SIGNATURES.items():
        if head.startswith(signature):
            raise NotTextError(f"{name}: this is {what}, not plain text; extract its text first")


def _undecodable(
    error: UnicodeError, name: str, line: int, encoding: str, head: bytes
) -> TaggerError:
    what = "the start of the file"
    if isinstance(error, UnicodeDecodeError):
        line += error.object[: error.start].decode(encoding, "replace").count("\n")
        what = f"byte 0x{error.object[error.start]:02x}"
    cure = _wide_encoding(head) or (
        "name the file's encoding, as in --encoding cp1252, for this file alone"
    )
    return TaggerError(f"{name}, line {line}: {what} is not valid {encoding}; {cure}")


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "the file is UTF-32, so add --encoding utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "the file is UTF-16, so add --encoding utf-16"
    if 4 * head.count(0) > len(head):
        return "if the file is UTF-16, add --encoding utf-16-le or utf-16-be"
    return None
