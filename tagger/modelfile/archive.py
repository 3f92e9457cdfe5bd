"""The model file: a NumPy .npz archive of plain arrays, the first of which is JSON.

Nothing is ever unpickled. The same parameters always give the same bytes.
"""

import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tagger.model.parameters import Parameters
from tagger.modelfile import version1, version2, version3
from tagger.modelfile.checks import Arrays
from tagger.system.atomic import atomic_write
from tagger.system.errors import ModelFileError, TaggerError

FORMAT, VERSION = "hmm-tagger model", 3
READERS = {1: version1.read, 2: version2.read, 3: version3.read}
MAX_UNPACKED_BYTES = 2 * 10**9

_METADATA = "metadata.npy"
_NOT_A_MODEL = "is not an hmm-tagger model; `tagger train` makes one"


def write(parameters: Parameters, path: str | os.PathLike[str]) -> None:
    metadata, arrays = version3.contents(parameters)
    if (size := sum(array.nbytes for array in arrays.values())) > MAX_UNPACKED_BYTES:
        raise ModelFileError(f"{path}: the model {_too_large(size)}; use the preset `fast`")
    text = json.dumps({"format": FORMAT, "version": VERSION, **metadata})
    with atomic_write(path) as file:
        arrays = {"metadata": np.frombuffer(text.encode(), np.uint8), **version3.with_codes(arrays)}
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read(path: Path) -> Parameters:
    with _naming(path), path.open("rb") as file:
        arrays = _unpack(file)
        metadata = _metadata(arrays)
        try:
            return READERS[metadata["version"]](metadata, arrays)
        except TaggerError as error:
            raise TaggerError(f"is not a valid model ({error}); train it again") from None


def read_metadata(path: Path) -> dict[str, Any]:
    """What the file says of itself, unchecked, without the time that its arrays take."""
    with _naming(path), path.open("rb") as file:
        return _metadata(_unpack(file, only=_METADATA))


def checksum(path: Path) -> str:
    """Made from the checksums in the archive's own index, so it takes no time."""
    with zipfile.ZipFile(path) as archive:
        return sha256(repr([each.CRC for each in archive.filelist]).encode()).hexdigest()[:16]


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except TaggerError as error:
        raise ModelFileError(f"{path} {error}") from None


def _too_large(size: int) -> str:
    return f"unpacks to {size / 1e9:.1f} GB, past the limit of {MAX_UNPACKED_BYTES / 1e9:.0f} GB"


def _unpack(file: BinaryIO, only: str | None = None) -> Arrays:
    magic = file.read(4)
    if magic[:1] == b"\x80":
        raise TaggerError("is a Python pickle, which is never opened; train with `tagger train`")
    if not b"PK\x03\x04".startswith(magic):
        raise TaggerError(_NOT_A_MODEL)
    if not zipfile.is_zipfile(file):
        raise TaggerError("is cut short; copy or download it again")
    try:
        with zipfile.ZipFile(file) as archive:
            # A code in a table of numbers is one byte, and stands for four.
            size = sum(m.file_size * (4 if ".codes" in m.filename else 1) for m in archive.filelist)
            if size > MAX_UNPACKED_BYTES:
                raise TaggerError(f"{_too_large(size)}; is it a model file?")
            if _METADATA not in archive.namelist():
                raise TaggerError(_NOT_A_MODEL)
            names = [only] if only else archive.namelist()
            return {name.removesuffix(".npy"): _array(archive, name) for name in names}
    except TaggerError:
        raise
    # zipfile reports a damaged header in whichever way it happens to stumble.
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise TaggerError(f"is damaged ({error}); copy or download it again") from None


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """The checksum is verified before anything is parsed, and no header's size is trusted."""
    content = archive.read(name)
    header = io.BytesIO(content)
    np.lib.format.read_magic(header)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(header)
    if dtype.hasobject:
        raise TaggerError("holds pickled objects, which are never opened")
    if math.prod(shape) * dtype.itemsize != len(content) - header.tell():
        raise ValueError(f"{name} is not of its stated size")
    array = np.frombuffer(content, dtype, offset=header.tell())
    return array.reshape(shape, order="F" if is_fortran else "C").copy(order="C")


def _metadata(arrays: Arrays) -> dict[str, Any]:
    try:
        metadata = json.loads(arrays["metadata"].tobytes())
    except (ValueError, RecursionError):
        raise TaggerError(_NOT_A_MODEL) from None
    if not isinstance(metadata, dict) or metadata.get("format") != FORMAT:
        raise TaggerError(_NOT_A_MODEL)
    version = metadata.get("version")
    if not isinstance(version, int) or version not in READERS:
        raise TaggerError(
            f"has format version {version!r}, and this release reads up to version {VERSION}; "
            "upgrade hmm-tagger"
        )
    return metadata
