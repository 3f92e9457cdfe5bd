"""Calls that cost little, however many arrays they pass.

An ordinary call works out the type of each array in each tuple, and unpacks it. For the decoder's
hundred arrays that takes longer than tagging a sentence, and seconds to compile. A `Pinned` tuple
is typed and unpacked once, and then passed by its address.
"""

import ctypes
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.datamodel import default_manager
from numba.core.typing.templates import AttributeTemplate

Value = TypeVar("Value")
Result = TypeVar("Result")

_ARRAY_FIELDS = ("meminfo", "parent", "nitems", "itemsize", "data", "shape", "strides")


def unchecked(function: Callable[..., Result], *arguments: Any) -> Callable[..., Result]:
    """A kernel compiled for the types of these arguments, which later calls must keep to.

    A pinned argument of another type is refused. Any other would be misread.
    """
    dispatcher: Any = function
    return cast(Callable[..., Result], dispatcher.compile(tuple(map(numba.typeof, arguments))))


class Pinned(Generic[Value]):
    """A named tuple of arrays, numbers and tuples. A kernel reads its fields by name.

    A field that itself holds named tuples stays pinned, so a kernel cannot unpack it.
    """

    def __init__(self, value: Value) -> None:
        self.value = value
        self._numba_type_ = _PinnedType(numba.typeof(value))  # where `numba.typeof` looks
        self._struct = _as_struct(value)

    def address(self, expected_checksum: int) -> int:
        if expected_checksum != self._numba_type_.checksum:
            raise TypeError(f"this kernel was not compiled for {self._numba_type_}")
        return ctypes.addressof(self._struct)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pinned, (self.value,)  # A copy's arrays lie elsewhere.


def _as_struct(value: Any) -> Any:
    """The value as compiled code holds it, which is as C would."""
    if isinstance(value, np.ndarray):
        _check_array_layout()
        words = 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
        return (ctypes.c_ssize_t * len(words))(*words)
    if isinstance(value, tuple):
        parts = [_as_struct(each) for each in value]
        fields = [(str(i), type(part)) for i, part in enumerate(parts)]
        return type("Struct", (ctypes.Structure,), {"_fields_": fields})(*parts)
    return np.ctypeslib.as_ctypes_type(np.dtype(str(numba.typeof(value))))(value)


@cache
def _check_array_layout() -> None:
    if default_manager[types.float64[:]]._fields != _ARRAY_FIELDS:
        raise RuntimeError(f"Numba {numba.__version__} lays arrays out anew; use an older one")


class _PinnedType(types.Type):  # type: ignore[misc]
    def __init__(self, of: Any) -> None:
        super().__init__(f"Pinned({of})")
        self.of, self.checksum = of, zlib.crc32(self.name.encode())


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _PinnedType

    def generic_resolve(self, kind: _PinnedType, name: str) -> Any:
        field = kind.of[kind.of.fields.index(name)]
        return _PinnedType(field) if _holds_named_tuples(field) else field


def _holds_named_tuples(kind: Any) -> bool:
    named = types.BaseNamedTuple
    return isinstance(kind, named) and any(isinstance(each, named) for each in kind)


def _read_field(context: Any, builder: Any, kind: _PinnedType, address: Any, name: str) -> Any:
    index, struct = kind.of.fields.index(name), context.get_value_type(kind.of)
    path = [ir.IntType(32)(0), ir.IntType(32)(index)]
    field = builder.gep(address, path, source_etype=struct)
    if _holds_named_tuples(kind.of[index]):
        return field
    value = builder.load(field, typ=context.get_value_type(kind.of[index]))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _unbox(kind: _PinnedType, pinned: Any, call: Any) -> Any:
    """What a kernel does with a pinned argument: it calls `address`."""
    python = call.pyapi
    checksum = python.long_from_longlong(ir.IntType(64)(kind.checksum))
    number = python.call_method(pinned, "address", [checksum])
    python.decref(checksum)
    with call.builder.if_then(cgutils.is_null(call.builder, number), likely=False):
        call.builder.ret(python.get_null_object())  # raises the TypeError
    address = python.long_as_voidptr(number)
    python.decref(number)
    return extending.NativeValue(address)


_numba: Any = extending
_numba.register_model(_PinnedType)(extending.models.OpaqueModel)
_numba.infer_getattr(_Fields)
_numba.lower_getattr_generic(_PinnedType)(_read_field)
_numba.unbox(_PinnedType)(_unbox)
