"""Arguments that a kernel gets again and again, and takes apart only once.

Numba reads each array of a tuple anew on every call. For the decoder's hundred arrays, that takes
as long as tagging a short sentence.
"""

from typing import Any, Generic, TypeVar

import numba
import numpy as np
from numba import extending, types
from numba.core import cgutils

Value = TypeVar("Value")

_MOST_BYTES = 2**14  # An array takes up to 104.


class Pinned(Generic[Value]):
    """A named tuple of arrays and numbers, for an `unchecked` kernel. That sees the tuple."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self._room = np.zeros(_MOST_BYTES // 8, np.int64)  # a flag, and then Numba's own form
        self._address = self._room.ctypes.data

    def __reduce__(self) -> tuple[Any, ...]:
        return Pinned, (self.value,)  # A copy's arrays lie elsewhere.


class _PinnedType(types.NamedTuple):  # type: ignore[misc]
    pass


def _type_of(pinned: Pinned[Any], _: Any) -> Any:
    return _PinnedType([numba.typeof(field) for field in pinned.value], type(pinned.value))


def _unbox(kind: Any, pinned: Any, call: Any) -> Any:
    builder, python = call.builder, call.pyapi
    layout = cgutils.ir.LiteralStructType([cgutils.intp_t, call.context.get_value_type(kind)])
    assert call.context.get_abi_sizeof(layout) <= _MOST_BYTES
    address = python.object_getattr_string(pinned, "_address")
    room = builder.bitcast(python.long_as_voidptr(address), layout.as_pointer())
    python.decref(address)
    flag, native = (cgutils.gep_inbounds(builder, room, 0, field) for field in range(2))
    with cgutils.if_zero(builder, builder.load(flag)):
        value = python.object_getattr_string(pinned, "value")
        builder.store(call.unbox(types.NamedTuple(kind, kind.instance_class), value).value, native)
        builder.store(cgutils.intp_t(1), flag)
        python.decref(value)
    return extending.NativeValue(builder.load(native))


_numba: Any = extending
_numba.typeof_impl.register(Pinned)(_type_of)
_numba.register_model(_PinnedType)(extending.models.TupleModel)
_numba.unbox(_PinnedType)(_unbox)
