"""The one rule for what our output may replace. `atomic.py` does the writing.

| output                                        | may replace an empty file, or              |
|-----------------------------------------------|--------------------------------------------|
| a model                                       | a model                                    |
| a page                                        | a page with our mark                       |
| tagged text, a table or a report              | a file that reads as the same format       |
| a draft for correcting                        | nothing                                    |
| a result from which a bad input was left out  | nothing                                    |

In a folder of results, a file replaces only our own untouched result of the same input.

`overwrite` lifts these limits. Nothing ever replaces an input.

Naming a file is not enough, because the shell turns `-o *.txt`, with the name forgotten, into an
output that is the user's first text.
"""

import codecs
import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tagger.system.errors import TaggerError

StrPath = str | os.PathLike[str]
Inputs = Iterable[StrPath | None]  # the files that are read; "-" is standard input

PAGE_MARK = '<meta name="generator" content="hmm-tagger">'  # in the head of each of our pages
# Pages from before there was a mark all begin so.
_OLD_PAGE_START = (
    '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    '<meta http-equiv="Content-Security-Policy"'
    " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>"
)
_HEAD_BYTES = 1024


class Replaceable(NamedTuple):
    """The files that an output may replace."""

    description: str  # completes "notes.txt is not ..."
    includes: Callable[[Path], bool]


def check_name(path: Path, inputs: Inputs) -> None:
    """Refuse a name under which no output may be written, even with `overwrite`."""
    if path.is_dir():
        raise TaggerError(f"{path} is a folder; name a file to write")
    if not path.absolute().parent.is_dir():
        raise TaggerError(f"{path}: there is no folder {path.parent}; make it first")
    if path.is_file() and _is_among(path, inputs):
        raise TaggerError(f"{path} is an input and would be overwritten; choose another name")


def check_output(
    path: StrPath | None, inputs: Inputs, replaceable: Replaceable, *, overwrite: bool = False
) -> None:
    """Call it before the work, so that none is wasted."""
    if path is None:
        return
    check_name(path := Path(path), inputs)
    if not overwrite and has_content(path) and not replaceable.includes(path):
        raise would_be_lost(path, f"is not {replaceable.description}")


def check_model_output(
    path: StrPath | None, inputs: Inputs = (), *, overwrite: bool = False
) -> None:
    check_output(path, inputs, Replaceable("a model", is_model), overwrite=overwrite)


def check_report_output(
    path: StrPath | None,
    inputs: Inputs = (),
    *,
    begins: bytes | tuple[bytes, ...] | None = None,
    overwrite: bool = False,
) -> None:
    """A report is a page, unless `begins` gives its first bytes, in lower case."""
    if begins is None:
        replaceable = Replaceable("a page that hmm-tagger wrote", is_our_page)
    else:
        replaceable = Replaceable(
            "an earlier report", lambda file: _head(file).lower().startswith(begins)
        )
    check_output(path, inputs, replaceable, overwrite=overwrite)


def may_replace_result(path: Path, recorded: str | None, *, overwrite: bool = False) -> bool:
    """`recorded` is the `digest` of the result that we wrote here for the same input, if any."""
    if overwrite or not os.path.lexists(path):
        return True
    return recorded is not None and path.is_file() and digest(path) == recorded


def has_content(path: Path) -> bool:
    """Whether replacing it would lose anything."""
    return path.is_file() and path.stat().st_size > 0


def would_be_lost(path: Path, fact: str) -> TaggerError:
    return TaggerError(f"{path} {fact}, and would be lost; choose another name, or add --overwrite")


def kept_from_partial(path: Path) -> str:
    """The notice that goes before the list of the inputs that failed."""
    return f"{path} is kept, since the new one would lack some input; --overwrite replaces it"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_our_page(path: Path) -> bool:
    head = _head(path)
    return PAGE_MARK.encode() in head or head.startswith(_OLD_PAGE_START.encode())


def is_model(path: Path) -> bool:
    """Whether this is a model file of any version. One that is cut short counts too."""
    import zipfile

    start = _head(path)
    if not start.startswith(b"PK\x03\x04"):
        return False
    try:
        with zipfile.ZipFile(path) as archive, archive.open("metadata.npy") as metadata:
            return b'"hmm-tagger model"' in metadata.read(4096)
    except Exception:  # Damage can raise anything. A zip file names its first member at byte 30.
        return start.startswith(b"metadata.npy", 30)


def _is_among(path: Path, inputs: Inputs) -> bool:
    status = path.stat()
    others = (_status_of(os.fspath(each)) for each in inputs if each)
    return any(other and os.path.samestat(status, other) for other in others)


def _status_of(source: str) -> os.stat_result | None:
    try:
        return os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
    except (OSError, ValueError, AttributeError):  # missing or closed; its reader will say so
        return None


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
