"""Arguments that a kernel gets again and again, passed by their address.

Numba reads each array of a tuple anew on every call. For the decoder's hundred arrays, that takes
as long as tagging a short sentence, and seconds to compile.
"""

import ctypes
from typing import Any, Generic, TypeVar

import numba
import numpy as np
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate

Value = TypeVar("Value")


class Pinned(Generic[Value]):
    """A named tuple of arrays, numbers and tuples, for an `unchecked` kernel to read by name."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self._struct = _as_struct(value)
        self._address = ctypes.addressof(self._struct)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pinned, (self.value,)  # A copy's arrays lie elsewhere.


def _as_struct(value: Any) -> Any:
    """In C's layout, which is Numba's too."""
    if isinstance(value, np.ndarray):  # as in Numba's _arraystruct.h, with no owner
        words = 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
        return (ctypes.c_ssize_t * len(words))(*words)
    if isinstance(value, tuple):
        parts = [_as_struct(each) for each in value]
        fields = [(str(i), type(part)) for i, part in enumerate(parts)]
        return type("Struct", (ctypes.Structure,), {"_fields_": fields})(*parts)
    return np.ctypeslib.as_ctypes_type(np.dtype(str(numba.typeof(value))))(value)


class _PinnedType(types.Type):  # type: ignore[misc]
    def __init__(self, of: Any) -> None:
        self.of = of
        super().__init__(f"Pinned({of})")


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _PinnedType

    def generic_resolve(self, kind: _PinnedType, name: str) -> Any:
        return kind.of[kind.of.fields.index(name)]


def _field(context: Any, builder: Any, kind: _PinnedType, address: Any, name: str) -> Any:
    struct = builder.bitcast(address, context.get_value_type(kind.of).as_pointer())
    return builder.load(cgutils.gep_inbounds(builder, struct, 0, kind.of.fields.index(name)))


def _unbox(_: _PinnedType, pinned: Any, call: Any) -> Any:
    number = call.pyapi.object_getattr_string(pinned, "_address")
    address = call.pyapi.long_as_voidptr(number)
    call.pyapi.decref(number)
    return extending.NativeValue(address)


_numba: Any = extending
_numba.typeof_impl.register(Pinned)(lambda pinned, _: _PinnedType(numba.typeof(pinned.value)))
_numba.register_model(_PinnedType)(extending.models.OpaqueModel)
_numba.infer_getattr(_Fields)
_numba.lower_getattr_generic(_PinnedType)(_field)
_numba.unbox(_PinnedType)(_unbox)
