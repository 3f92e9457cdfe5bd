"""Finish new Tokens in one compiled loop, through CPython's stable C interface."""

from typing import Any

from numba import types

from tagger.compiled import locked_kernel

_OBJECT = types.intp  # its id
_item = types.ExternalFunction("PyList_GetItem", _OBJECT(_OBJECT, types.intp))
_set_attributes = types.ExternalFunction("PyObject_GenericSetDict", types.intc(*[_OBJECT] * 3))
_untrack = types.ExternalFunction("PyObject_GC_UnTrack", types.void(_OBJECT))


def seal(tokens: list[Any], attributes: dict[str, Any]) -> None:
    """Give them all this `__dict__`, and hide them from the garbage collector.

    A Token is in no cycle. Python sees that for a plain tuple, but not for a subclass, and would
    spend a third of `tag_text`'s time on looking at kept results.
    """
    _seal(id(tokens), len(tokens), id(attributes))


@locked_kernel
def _seal(tokens: int, count: int, attributes: int) -> None:
    for i in range(count):
        _set_attributes(_item(tokens, i), attributes, 0)
        _untrack(_item(tokens, i))
