"""How a corpus cuts text into words and sentences. This is data, stored in the model file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from tagger.system.errors import TaggerError
from tagger.text.lists import NAMES, WordLists, default_lists

LONGEST_ENTRY = 40  # characters
FIXED_SPACES = "\u00a0\u2007\u2009\u202f"  # no-break and thin
LARGEST_WEIGHT = 127
WEIGHT_SCALE = 16  # weights are log-odds times this, rounded


@dataclass(frozen=True)
class Conventions:
    """The default splits punctuation off words and leaves the words whole.

    Entries are case-folded keys, except for `abbreviations` and `starters`, where case matters.
    """

    lists: WordLists = field(default_factory=WordLists)

    # False in formats 1 and 2. If true, "l'ing." and "d. h." are abbreviations, and a dash leads
    # on from speech to its speaker.
    has_later_rules: bool = False

    # Words
    enclitics: tuple[str, ...] = ()  # split off the end of a word: "n't", "'s"
    proclitics: tuple[str, ...] = ()  # split off its start: "l'"
    abbreviations: tuple[str, ...] = ()  # "Dr."; a 0 stands for any digit
    splits_final_stop: bool = False  # whether "etc." gives up its stop to end a sentence
    # If so, ' is looked up as ", which the model knows as opening and as closing.
    has_straight_quotes: bool = False
    joints: Mapping[str, bool] = field(default_factory=dict)  # rules for split_points.py
    corrections: Mapping[str, bool] = field(default_factory=dict)  # see gaps.py; true means cut
    unsplit: tuple[str, ...] = ()  # words that the rules would cut wrongly: "rendez-vous"
    elision_before: str = ""  # any word's apostrophe ends it before these letters: "anch'io"
    digit_spaces: str = ""  # spaces that may stand inside a number: "25 000"
    respellings: Mapping[str, str] = field(default_factory=dict)  # in unknown keys: "ё" as "е"
    fused: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # "cannot": ("can", "not")
    tails: Mapping[str, str] = field(default_factory=dict)  # "selo": "+se+lo"; see tails.py
    tail_weights: Mapping[str, int] = field(default_factory=dict)
    is_unspaced: bool = False  # whether the corpus is in a script without spaces

    # Multiword tokens; see multiwords.py
    junctions: tuple[str, ...] = ()  # where words that touch are one token: "A|'A" for "it's"
    contractions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # "du": ("de", "le")
    contraction_weights: Mapping[str, int] = field(default_factory=dict)  # "des" may be one word

    # Sentences
    starters: tuple[str, ...] = ()  # capitalised mostly because they open a sentence: "The"
    cues: tuple[str, ...] = ()  # the words that the sentence-end classifier tells apart
    end_features: tuple[int, ...] = ()  # its hashed features; see sentence_ends.py
    end_weights: tuple[int, ...] = ()

    # Only in models of format 1 and 2
    endings: Mapping[str, int] = field(default_factory=dict)  # letters to cut off an unknown word
    segmenter: Mapping[str, int] = field(default_factory=dict)  # weights; see unspaced.py

    def to_json(self) -> dict[str, Any]:
        return {entry.name: _as_json(getattr(self, entry.name)) for entry in fields(self)}

    @classmethod
    def from_json(cls, data: Any) -> "Conventions":
        """Check every value, since a model file may come from anywhere."""
        if not isinstance(data, dict) or not _VERSION_1 <= data.keys() <= _CHECKS.keys():
            raise _damaged("list of fields")
        for name, value in data.items():
            if not _CHECKS[name](value):
                raise _damaged(name)
        if len(data["end_features"]) != len(data["end_weights"]):
            raise _damaged("end_weights")
        if any(cut >= len(ending) for ending, cut in data["endings"].items()):
            raise _damaged("endings")
        values = {name: _from_json(value) for name, value in data.items()}
        if "lists" in data:
            values["lists"] = WordLists(**{k: frozenset(v) for k, v in data["lists"].items()})
        else:  # Formats 1 and 2 store none.
            values["lists"] = default_lists()
        return cls(**values)


def _damaged(part: str) -> TaggerError:
    return TaggerError(f"the tokeniser's conventions are damaged ({part}); train the model again")


def _as_json(value: Any) -> Any:
    if isinstance(value, WordLists):
        return value.to_json()
    if isinstance(value, Mapping):
        return {key: _as_json(item) for key, item in value.items()}
    return list(value) if isinstance(value, tuple) else value


def _from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _from_json(item) for key, item in value.items()}
    return tuple(value) if isinstance(value, list) else value


Check = Callable[[Any], bool]


def _is_entry(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_ENTRY


def _is_short_text(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= LONGEST_ENTRY


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def _integer(least: int, most: int) -> Check:
    return lambda value: type(value) is int and least <= value <= most


def _list_of(is_item: Check, least: int = 0) -> Check:
    return lambda value: type(value) is list and len(value) >= least and all(map(is_item, value))


def _table_of(is_item: Check) -> Check:
    return lambda value: (
        type(value) is dict and all(map(_is_entry, value)) and all(map(is_item, value.values()))
    )


_CHECKS: dict[str, Check] = {
    "lists": lambda value: _table_of(_list_of(_is_entry))(value) and value.keys() <= NAMES,
    "has_later_rules": _is_flag,
    "enclitics": _list_of(_is_entry),
    "proclitics": _list_of(_is_entry),
    "abbreviations": _list_of(_is_entry),
    "splits_final_stop": _is_flag,
    "has_straight_quotes": _is_flag,
    "joints": _table_of(_is_flag),
    "corrections": _table_of(_is_flag),
    "unsplit": _list_of(_is_entry),
    "elision_before": _is_short_text,
    "digit_spaces": lambda value: _is_short_text(value) and set(value) <= set(" " + FIXED_SPACES),
    "respellings": _table_of(_is_short_text),
    "tails": _table_of(lambda value: _is_entry(value) and all(value.split("+")[1:] or [""])),
    "tail_weights": _table_of(_integer(-LARGEST_WEIGHT, LARGEST_WEIGHT)),
    "fused": _table_of(_list_of(_is_entry, least=2)),
    "endings": _table_of(_integer(0, LONGEST_ENTRY)),
    "is_unspaced": _is_flag,
    "segmenter": _table_of(_integer(-LARGEST_WEIGHT, LARGEST_WEIGHT)),
    "junctions": _list_of(_is_entry),
    "contractions": _table_of(_list_of(_is_entry, least=2)),
    "contraction_weights": _table_of(_integer(-LARGEST_WEIGHT, LARGEST_WEIGHT)),
    "starters": _list_of(_is_entry),
    "cues": _list_of(_is_entry),
    "end_features": _list_of(_integer(0, 2**32 - 1)),
    "end_weights": _list_of(_integer(-LARGEST_WEIGHT, LARGEST_WEIGHT)),
}
# The fields that every model file has. Any other must have a default that changes nothing.
_VERSION_1 = frozenset(
    ["enclitics", "proclitics", "abbreviations", "splits_final_stop", "joints", "fused",
     "endings", "segmenter", "starters", "cues", "end_features", "end_weights"]
)  # fmt: skip
