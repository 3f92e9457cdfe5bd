"""From the user's names for states and symbols to the numbers that the recursions use."""

import itertools
import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Ints
from tagger.system.errors import TaggerError

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


def show(value: object) -> str:
    """A value as it stands in a message: short, and on one line."""
    return " ".join(map(str.strip, _brief.repr(_plain(value)).splitlines()))


def _plain(name: Any) -> Any:
    return name.item() if isinstance(name, np.number | np.bool_ | np.character) else name


def as_sequence(items: Any, what: str) -> Sequence[Any]:
    """Any ordered iterable, in a form that can be read twice."""
    if isinstance(items, list | tuple | str):
        return items
    if isinstance(items, np.ndarray):
        items = items.tolist()
    if isinstance(items, set | frozenset | Mapping) or not isinstance(items, Iterable):
        raise TaggerError(f"{what} is {show(items)}, which is not a sequence; pass a list")
    return list(items)


def as_sequences(sequences: Any, what: str) -> list[Any]:
    """Many sequences, each of which can be read twice. Arrays stay arrays."""
    if isinstance(sequences, str):
        raise TaggerError(f"{what} is one string, not a list of sequences; put it in a list")
    if not (isinstance(sequences, np.ndarray) and sequences.ndim > 1):
        sequences = as_sequence(sequences, what)
    return [as_steps(steps, what, s) for s, steps in enumerate(sequences)]


def as_steps(steps: Any, what: str, s: int | None = None) -> Any:
    if type(steps) is np.ndarray and steps.ndim and steps.shape[1:] in ((), (1,)):
        return steps.ravel()  # One column is how hmmlearn and scikit-learn hold a sequence.
    return as_sequence(steps, what if s is None else f"{what}[{s}]")


class Sequences(NamedTuple):
    """Sequences laid end to end: number s is codes[bounds[s]:bounds[s + 1]]."""

    codes: Ints
    bounds: Ints
    alphabet: "Alphabet"
    what: str | None  # the argument that held the sequences, or None for a single sequence

    @property
    def longest(self) -> int:
        return int((self.bounds[1:] - self.bounds[:-1]).max(initial=0))

    def sequence(self, s: int) -> Ints:
        return self.codes[self.bounds[s] : self.bounds[s + 1]]

    def describe(self, s: int) -> str:
        return _describe(self.what, s)

    def name_at(self, s: int, t: int) -> str:
        return show(self.alphabet.names[self.sequence(s)[t]])


def _describe(what: str | None, s: int) -> str:
    return "the sequence" if what is None else f"{what}[{s}]"


class Alphabet:
    """Distinct names, numbered in order. They match as dict keys do: 1, 1.0 and True are one."""

    def __init__(self, names: Iterable[Hashable], kind: str) -> None:
        self.kind = kind
        self.names: tuple[Any, ...] = tuple(map(_plain, as_sequence(names, f"{kind}s")))
        self._codes: dict[Any, int] = {}
        for code, name in enumerate(self.names):
            _require_name(name, kind)
            if (first := self._codes.setdefault(name, code)) != code:
                raise TaggerError(
                    f"{kind}s {first} and {code} are equal ({show(self.names[first])} and"
                    f" {show(name)}); give each {kind} its own name"
                )
        if not self.names:
            raise TaggerError(f"there are no {kind}s; a model needs at least one")
        self._objects = np.fromiter(self.names, dtype=object)
        self._names_are_codes = self.names == tuple(range(len(self.names)))

    @classmethod
    def found_in(cls, sequences: Sequence[Iterable[Hashable]], kind: str) -> "Alphabet":
        """The names that occur, in order of first appearance."""
        try:
            names = list(dict.fromkeys(itertools.chain.from_iterable(sequences)))
        except TypeError:
            for name in itertools.chain.from_iterable(sequences):
                _require_name(name, kind)
            raise
        return cls(names, kind)

    @classmethod
    def named_or_numbered(cls, given: int | Iterable[Hashable], kind: str) -> "Alphabet":
        return cls(range(given) if isinstance(given, int | np.integer) else given, kind)

    def __len__(self) -> int:
        return len(self.names)

    def decode(self, codes: Ints) -> list[Any]:
        names: list[Any] = self._objects[codes].tolist()
        return names

    def encode(self, sequence: Iterable[Hashable]) -> Sequences:
        return self._encode([as_steps(sequence, "the sequence")], None)

    def encode_many(self, sequences: Iterable[Any], what: str = "sequences") -> Sequences:
        return self._encode(as_sequences(sequences, what), what)

    def _encode(self, sequences: list[Any], what: str | None) -> Sequences:
        bounds = np.array([0, *itertools.accumulate(map(len, sequences))], dtype=np.intp)
        if self._names_are_codes and bounds[-1] and all(map(_is_integer_array, sequences)):
            codes = np.concatenate(sequences, dtype=np.intp, casting="unsafe")
            if codes.min() >= 0 and codes.max() < len(self):
                return Sequences(codes, bounds, self, what)
        names = itertools.chain.from_iterable(sequences)
        try:
            codes = np.fromiter(map(self._codes.__getitem__, names), np.intp, bounds[-1])
        except (KeyError, TypeError):
            raise self._stranger_in(sequences, what) from None
        return Sequences(codes, bounds, self, what)

    def __contains__(self, name: object) -> bool:
        return _is_hashable(name) and name in self._codes

    def _stranger_in(self, sequences: list[Any], what: str | None) -> TaggerError:
        s, t, name = next(
            (s, t, name)
            for s, sequence in enumerate(sequences)
            for t, name in enumerate(sequence)
            if name not in self
        )
        cure = f"use one of {show(list(self.names))}"
        if isinstance(sequences[s], str) and sequences[s] in self:
            cure = f"{show(sequences[s])} is one {self.kind}, so put it in a list"
        return TaggerError(
            f"{_describe(what, s)} has {show(name)} at index {t}, which is not a {self.kind}"
            f" of this model; {cure}"
        )


def _is_integer_array(sequence: object) -> bool:
    return isinstance(sequence, np.ndarray) and sequence.dtype.kind in "iu"


def _is_hashable(name: object) -> bool:
    try:
        hash(name)
    except TypeError:
        return False
    return True


def _require_name(name: object, kind: str) -> None:
    if not _is_hashable(name) or name != name:
        raise TaggerError(
            f"{show(name)} cannot be a {kind}: it must be hashable and equal to itself;"
            " use a string, a number or a tuple"
        )
