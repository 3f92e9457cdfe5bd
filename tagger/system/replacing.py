"""The one rule for what our output may replace. `atomic.py` does the writing.

| output                   | may replace                                |
|--------------------------|--------------------------------------------|
| a model                  | a model                                    |
| a report or a page       | an earlier one of its kind                 |
| tagged text, by -o FILE  | anything but a model                       |
| a result in a folder     | our own untouched result of the same input |

`overwrite` lifts these limits. Nothing ever replaces an input.

The shell turns `-o *.conllu`, with the name forgotten, into an output that is the user's first
corpus. That is why naming a file is not always enough.
"""

import codecs
import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from tagger.system.errors import TaggerError

StrPath = str | os.PathLike[str]
Inputs = Iterable[StrPath | None]  # the files that are read; "-" is standard input

PAGE = b"<!doctype html"


def check_output(path: StrPath | None, inputs: Inputs = (), *, overwrite: bool = False) -> None:
    """Refuse a name for tagged text or a table. Like the other checks, call it before the work."""
    if (file := _file_at_risk(path, inputs)) and not overwrite and is_model(file):
        raise _would_be_lost(file, "is a model")


def check_model_output(
    path: StrPath | None, inputs: Inputs = (), *, overwrite: bool = False
) -> None:
    if (file := _file_at_risk(path, inputs)) and not overwrite and not is_model(file):
        raise _would_be_lost(file, "is not a model")


def check_report_output(
    path: StrPath | None,
    inputs: Inputs = (),
    *,
    begins: bytes | tuple[bytes, ...] = PAGE,
    overwrite: bool = False,
) -> None:
    """`begins` is how every report of this kind begins, in lower case."""
    if (file := _file_at_risk(path, inputs)) and not overwrite:
        start = _first_bytes(file).removeprefix(codecs.BOM_UTF8).lower()
        if not start.startswith(begins):
            raise _would_be_lost(file, "is not an earlier report")


def may_replace_result(path: Path, recorded: str | None, *, overwrite: bool = False) -> bool:
    """`recorded` is the `digest` of the result that we wrote here for the same input, if any."""
    if overwrite or not os.path.lexists(path):
        return True
    return recorded is not None and path.is_file() and digest(path) == recorded


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_model(path: Path) -> bool:
    """Whether this is a model file of any version. One that is cut short counts too."""
    import zipfile

    start = _first_bytes(path)
    if not start.startswith(b"PK\x03\x04"):
        return False
    try:
        with zipfile.ZipFile(path) as archive, archive.open("metadata.npy") as metadata:
            return b'"hmm-tagger model"' in metadata.read(4096)
    except Exception:  # Damage can raise anything. A zip file names its first member at byte 30.
        return start.startswith(b"metadata.npy", 30)


def _file_at_risk(output: StrPath | None, inputs: Inputs) -> Path | None:
    """The file whose content the output would replace, once it is known to be no input."""
    if output is None:
        return None
    path = Path(output)
    if path.is_dir():
        raise TaggerError(f"{path} is a folder; name a file to write")
    if not path.absolute().parent.is_dir():
        raise TaggerError(f"{path}: there is no folder {path.parent}; make it first")
    if not path.is_file():
        return None
    status = path.stat()
    for source in (os.fspath(each) for each in inputs if each):
        if (other := _status_of(source)) and os.path.samestat(status, other):
            raise TaggerError(f"{path} is an input and would be overwritten; choose another name")
    return path if status.st_size else None


def _status_of(source: str) -> os.stat_result | None:
    try:
        return os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
    except (OSError, ValueError, AttributeError):  # missing or closed; its reader will say so
        return None


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(256)


def _would_be_lost(path: Path, fact: str) -> TaggerError:
    return TaggerError(f"{path} {fact}, and would be lost; choose another name, or add --overwrite")
