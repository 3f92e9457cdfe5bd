"""Bytes to text, in the encoding that the user named or that a byte-order mark shows."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import webencodings

from tagger.formats.compression import decompressed
from tagger.system.errors import TaggerError

BYTE_ORDER_MARK = "\ufeff"
CHUNK_BYTES = 1 << 16

_STARTS_OF_MARKS = (b"\xff", b"\xfe", b"\xef", b"\xef\xbb")  # A pipe may give no more at first.
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a gzip archive without .gz in its name",
    b"\xfd7zXZ": "an xz archive without .xz in its name",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


def decode_stream(file: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    """Text as it arrives, with its byte-order mark and its line ends as they are."""
    check_encoding(encoding)
    data = file.read(CHUNK_BYTES)
    while data in _STARTS_OF_MARKS and (more := file.read(CHUNK_BYTES)):
        data += more
    _refuse_documents(data, name)
    head, encoding, line = data, marked_encoding(data, encoding), 1
    decoder = codecs.getincrementaldecoder(encoding)()
    while True:
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            raise _undecodable(error, name, line, encoding, head) from None
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            cure = _wide_encoding(head) or "remove it, or for UTF-16 add --encoding utf-16-le"
            raise TaggerError(f"{name}, line {line}: a zero byte is not text; {cure}")
        if text:
            yield text
        if not data:
            return
        line += text.count("\n")
        data = file.read(CHUNK_BYTES)


def marked_encoding(head: bytes, named: str) -> str:
    """A byte-order mark outranks the name, except that UTF-32's begins like UTF-16's."""
    codec = codecs.lookup(named)
    if codec.name.startswith("utf-32"):
        return codec.name
    fallback = webencodings.Encoding(codec.name, codecs.lookup("latin-1"))
    return str(webencodings.decode(head[:4], fallback)[1].name)


def read_text(path: Path, encoding: str) -> str:
    with path.open("rb") as raw, decompressed(raw, str(path)) as file:
        text = "".join(decode_stream(file, str(path), encoding))
    # Files joined end to end have a mark at the start of each.
    return text.removeprefix(BYTE_ORDER_MARK).replace("\n" + BYTE_ORDER_MARK, "\n")


def split_lines(text: str) -> list[str]:
    """Lines with their ends, which are LF, CRLF or CR and nothing else."""
    if any(mark in text for mark in "\v\f\x1c\x1d\x1e\x85\u2028\u2029"):
        return io.StringIO(text, newline="").readlines()
    return text.splitlines(keepends=True)  # which is faster, and makes no copy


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
            raise TaggerError(f"{name}: this is {what}, not plain text; extract its text first")


def _undecodable(
    error: UnicodeError, name: str, line: int, encoding: str, head: bytes
) -> TaggerError:
    what = "the start of the file"
    if isinstance(error, UnicodeDecodeError):
        line += error.object[: error.start].decode(encoding, "replace").count("\n")
        what = f"byte 0x{error.object[error.start]:02x}"
    cure = _wide_encoding(head) or (
        "name the file's encoding, as in --encoding cp1252 for Western European languages, "
        "cp1251 for Russian, gb18030 for simplified Chinese or big5 for traditional"
    )
    return TaggerError(f"{name}, line {line}: {what} is not valid {encoding}; {cure}")


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "the file is UTF-32, so add --encoding utf-32"
    if 4 * head.count(0) > len(head):
        return "if the file is UTF-16, add --encoding utf-16-le or utf-16-be"
    return None
