"""The model file: a NumPy .npz archive of plain arrays, one of which is JSON.

Nothing is ever unpickled. The same parameters always give the same bytes.
"""

import io
import json
import math
import os
import zipfile
import zlib
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tagger.atomic import atomic_write
from tagger.errors import ModelFileError, TaggerError
from tagger.model.lexicon import Lexicon
from tagger.model.parameters import Parameters
from tagger.model.settings import Smoothing
from tagger.model.transitions import TransitionCounts
from tagger.modelfile.checks import ARRAYS, check_arrays, check_metadata
from tagger.text.conventions import Conventions
from tagger.words.guesser import SpellingModel

FORMAT, VERSION = "hmm-tagger model", 1
MAX_UNPACKED_BYTES = 2 * 10**9

# Training rounds these to a few bits, so the upper half of each float32 is all that is stored.
_HALVED = ("lexicon.substates", "spelling.weights", "transitions.blocks")

Arrays = dict[str, NDArray[Any]]
_NOT_A_MODEL = "is not an hmm-tagger model; `tagger train` makes one"


def arrays_of(parameters: Parameters) -> Arrays:
    metadata = {
        "format": FORMAT,
        "version": VERSION,
        "tags": parameters.tags,
        "tagset": parameters.tagset,
        "smoothing": asdict(parameters.smoothing),
        "history": parameters.history,
        "conventions": parameters.conventions.to_json(),
        "words": parameters.lexicon.words,
    }
    arrays: Arrays = {"metadata": np.frombuffer(json.dumps(metadata).encode(), np.uint8)}
    for name, (dtype, _) in ARRAYS.items():
        part, _, member = name.rpartition(".")
        owner = getattr(parameters, part) if part else parameters
        arrays[name] = np.ascontiguousarray(getattr(owner, member), dtype)
    for name in _HALVED:
        arrays[name] = (arrays[name].view("<u4") >> 16).astype("<u2")
    return arrays


def write(parameters: Parameters, path: str | os.PathLike[str]) -> None:
    arrays = arrays_of(parameters)
    if (size := sum(array.nbytes for array in arrays.values())) > MAX_UNPACKED_BYTES:
        raise ModelFileError(f"{path}: the model {_too_large(size)}; use the preset `fast`")
    with atomic_write(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read(path: Path) -> Parameters:
    with path.open("rb") as file:
        try:
            return _parameters(_unpack(file))
        except TaggerError as error:
            raise ModelFileError(f"{path} {error}") from None


def _too_large(size: int) -> str:
    return f"unpacks to {size / 1e9:.1f} GB, past the limit of {MAX_UNPACKED_BYTES / 1e9:.0f} GB"


def _unpack(file: BinaryIO) -> Arrays:
    magic = file.read(4)
    if magic[:1] == b"\x80":
        raise TaggerError("is a Python pickle, which is never opened; train with `tagger train`")
    if not b"PK\x03\x04".startswith(magic):
        raise TaggerError(_NOT_A_MODEL)
    if not zipfile.is_zipfile(file):
        raise TaggerError("is cut short; copy or download it again")
    try:
        with zipfile.ZipFile(file) as archive:
            if (
                size := sum(member.file_size for member in archive.infolist())
            ) > MAX_UNPACKED_BYTES:
                raise TaggerError(f"{_too_large(size)}; is it a model file?")
            if "metadata.npy" not in archive.namelist():
                raise TaggerError(_NOT_A_MODEL)
            return {name.removesuffix(".npy"): _array(archive, name) for name in archive.namelist()}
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
    shape, _, dtype = np.lib.format.read_array_header_1_0(header)
    if dtype.hasobject:
        raise TaggerError("holds pickled objects, which are never opened")
    if math.prod(shape) * dtype.itemsize != len(content) - header.tell():
        raise ValueError(f"{name} is not of its stated size")
    return np.frombuffer(content, dtype, offset=header.tell()).reshape(shape).copy()


def _parameters(arrays: Arrays) -> Parameters:
    try:
        metadata = json.loads(arrays["metadata"].tobytes())
    except (ValueError, RecursionError):
        raise TaggerError(_NOT_A_MODEL) from None
    if not isinstance(metadata, dict) or metadata.get("format") != FORMAT:
        raise TaggerError(_NOT_A_MODEL)
    if metadata.get("version") != VERSION:
        raise TaggerError(
            f"has format version {metadata.get('version')!r}, and this release reads version "
            f"{VERSION}; upgrade hmm-tagger"
        )

    for name in _HALVED:
        if name in arrays and arrays[name].dtype == "<u2":
            arrays[name] = np.left_shift(arrays[name], 16, dtype="<u4").view("<f4")

    def part(kind: Any, name: str, **others: Any) -> Any:
        names = (member.name for member in fields(kind) if member.name not in others)
        return kind(**{member: arrays[f"{name}.{member}"] for member in names}, **others)

    try:
        check_metadata(metadata)
        check_arrays(arrays, len(metadata["tags"]), len(metadata["words"]))
        conventions = Conventions.from_json(metadata.get("conventions"))
    except TaggerError as error:
        raise TaggerError(f"is not a valid model ({error}); train it again") from None
    return Parameters(
        tuple(metadata["tags"]),
        metadata.get("tagset"),
        part(Lexicon, "lexicon", words=metadata["words"]),
        part(SpellingModel, "spelling"),
        part(TransitionCounts, "transitions"),
        Smoothing(**metadata["smoothing"]),
        conventions,
        metadata["history"],
        arrays["labeled_sentences"],
        arrays["unlabeled_sentences"],
    )
