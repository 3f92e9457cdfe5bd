"""The two loops that touch a Python object for every token, compiled on CPython's stable C API.

In Python, making these objects and collecting them takes half as long as decoding.
A kernel knows an object by its id.
"""

from typing import Any

import numpy as np
from numba import types

from tagger.jit import Ints, helper, locked_kernel
from tagger.model.decoding import Decoding
from tagger.words.hashing import mix

_RECENT = np.dtype([("pair", np.intp), ("word", np.intp), ("state", np.intp)])
_MOST_RECENT = 2**13


def _c_function(name: str, result: Any, arguments: int) -> Any:
    return types.ExternalFunction(name, result(*[types.intp] * arguments))


_new_list = _c_function("PyList_New", types.intp, 1)
_new_tuple = _c_function("PyTuple_New", types.intp, 1)
_item = _c_function("PyList_GetItem", types.intp, 2)
_put_in_list = _c_function("PyList_SetItem", types.intc, 3)
_put_in_tuple = _c_function("PyTuple_SetItem", types.intc, 3)
_type_of = _c_function("PyObject_Type", types.intp, 1)
_compare = _c_function("PyUnicode_Compare", types.intc, 2)
_set_attributes = _c_function("PyObject_GenericSetDict", types.intc, 3)
_hold = _c_function("Py_IncRef", types.void, 1)
_release = _c_function("Py_DecRef", types.void, 1)
_untrack = _c_function("PyObject_GC_UnTrack", types.void, 1)
_clear_error = _c_function("PyErr_Clear", types.void, 0)


class Pairs:
    """Collects sentences of (word, tag) pairs. A pair that comes again soon is the same tuple."""

    def __init__(self, state_tags: list[str]) -> None:
        self.sentences: list[Any] = []  # It keeps alive all that `_recent` points to.
        self._tags, self._recent = state_tags, np.zeros(0, _RECENT)

    def add(self, words: list[str], lengths: list[int], decoding: Decoding) -> None:
        """Sentences laid end to end, in a list that nothing else can change."""
        if len(self._recent) < min(len(words), _MOST_RECENT):
            self._recent = np.zeros(min(1 << len(words).bit_length(), _MOST_RECENT), _RECENT)
        tagged, sizes = [None] * len(lengths), np.array(lengths, np.int64)
        ids = id(words), id(self._tags), id(tagged), id(str)
        if not _pair_up(*ids, sizes, decoding.in_lexicon, decoding.states, self._recent):
            raise MemoryError
        self.sentences += tagged


@locked_kernel
def _pair_up(
    words: int,
    tags: int,
    tagged: int,
    plain: int,
    lengths: Ints,
    in_lexicon: Ints,
    states: Ints,
    recent: Any,
) -> bool:
    token = 0
    for sentence in range(len(lengths)):
        pairs = _new_list(lengths[sentence])
        if not pairs:
            return _failed()
        _put_in_list(tagged, sentence, pairs)
        for i in range(lengths[sentence]):
            word, state = _item(words, token), states[token]
            last = recent[mix(in_lexicon[token] << 16, state) & (len(recent) - 1)]
            # A subclass of str may carry more than its text, even a cycle, so it gets its own pair.
            is_plain = word == last.word or _is_a(word, plain)
            if is_plain and last.pair and last.state == state and not _compare(word, last.word):
                pair = last.pair
                _hold(pair)
            else:
                pair = _pair_of(word, _item(tags, state))
                if not pair:
                    return _failed()
                if is_plain:
                    _untrack(pair)
                    last.pair, last.word, last.state = pair, word, state
            _put_in_list(pairs, i, pair)
            token += 1
    return True


@helper
def _is_a(instance: int, kind: int) -> Any:
    found = _type_of(instance)
    _release(found)
    return found == kind


@helper
def _pair_of(word: int, tag: int) -> Any:
    pair = _new_tuple(2)
    if pair:
        _hold(word)
        _hold(tag)
        _put_in_tuple(pair, 0, word)
        _put_in_tuple(pair, 1, tag)
    return pair


@helper
def _failed() -> bool:
    _clear_error()
    return False


def seal(tokens: list[Any], attributes: dict[str, Any]) -> None:
    """Give all these Tokens one `__dict__`, and hide them from the garbage collector.

    A Token is in no cycle. Python sees that for a plain tuple, but not for a subclass.
    """
    _seal(id(tokens), len(tokens), id(attributes))


@locked_kernel
def _seal(tokens: int, count: int, attributes: int) -> None:
    for i in range(count):
        _set_attributes(_item(tokens, i), attributes, 0)
        _untrack(_item(tokens, i))
