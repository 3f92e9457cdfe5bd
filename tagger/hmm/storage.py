"""Models as JSON. Floats are written in full, so a model comes back bit for bit."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from tagger.hmm.alphabet import show
from tagger.hmm.histories import Histories
from tagger.hmm.parameters import Parameters
from tagger.system.errors import TaggerError

_FORMAT = "tagger.HMM"
_VERSION = 1


def to_json(parameters: Parameters, histories: Histories) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "order": histories.order,
        "states": _write_name(histories.states.names),
        "symbols": _write_name(histories.symbols.names),
        **{name: table.tolist() for name, table in parameters._asdict().items()},
    }


def from_json(data: object) -> dict[str, Any]:
    """The arguments for `HMM`, which checks them."""
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise TaggerError(
            f'not a saved HMM, which has "format": "{_FORMAT}"; use one from HMM.save'
        )
    if data.get("version") != _VERSION:
        raise TaggerError(
            f"this HMM has format version {show(data.get('version'))}, and only {_VERSION} can be"
            " read; upgrade hmm-tagger"
        )
    fields = ("order", "states", "symbols", *Parameters._fields)
    for field in fields:
        if data.get(field) is None:
            raise TaggerError(f'this HMM has no "{field}"; add it, or save the model again')
    arguments = {field: data[field] for field in fields}
    return arguments | {field: _read_name(data[field]) for field in ("states", "symbols")}


def _write_name(name: Any) -> Any:
    """Tuples become lists. Other types that JSON lacks become {type: value}."""
    match name:
        case float() if math.isinf(name):
            return {"float": str(name)}
        case None | str() | int() | float():
            return name
        case bytes():
            return {"bytes": name.decode("latin-1")}
        case _ if isinstance(name, np.integer | np.float16 | np.float32 | np.bool_):
            return _write_name(name.item())
        case tuple():
            return [_write_name(part) for part in name]
        case frozenset():
            return {"frozenset": sorted(map(_write_name, name), key=repr)}
    raise TaggerError(
        f"{show(name)} cannot be saved as JSON; name states and symbols with strings, numbers,"
        " bytes, None, or tuples or frozensets of these"
    )


def _read_name(value: Any) -> Hashable:
    match value:
        case list():
            return tuple(map(_read_name, value))
        case {"float": "inf" | "-inf" as text}:
            return float(text)
        case {"bytes": str(text)} if all(ord(letter) < 256 for letter in text):
            return text.encode("latin-1")
        case {"frozenset": list(parts)}:
            return frozenset(map(_read_name, parts))
        case None | str() | int() | float():
            return value
    raise TaggerError(f"{show(value)} is not the name of a state or symbol; use a string")
