"""The segmenter of models of format 1 and 2, for a script without spaces such as Chinese.

Each gap between two characters is classified on its own, from the characters round it and the
known words that end at it, start at it or span it. Newer models give the tokeniser a `segment`.
"""

import unicodedata
from collections.abc import Container, Iterator, Mapping

from tagger.text.fitting import score
from tagger.text.patterns import UNSPACED

_LONGEST_WORD = 6


def word_ends(text: str, weights: Mapping[str, int], vocabulary: Container[str]) -> list[int]:
    return [gap for gap, features in _gaps(text, vocabulary) if score(weights, features) > 0]


def _gaps(text: str, vocabulary: Container[str]) -> Iterator[tuple[int, list[str]]]:
    """Each gap beside an unspaced character, with the names of its features."""
    kinds = "".join(map(_kind, text))
    padded, padded_kinds = f"  {text}  ", f"  {kinds}  "
    known: dict[int, set[str]] = {}
    for start in range(len(text)):
        for end in range(start + 1, min(start + _LONGEST_WORD, len(text)) + 1):
            if text[start:end] in vocabulary:
                known.setdefault(start, set()).add(f"starts{end - start}")
                known.setdefault(end, set()).add(f"ends{end - start}")
                for inside in range(start + 1, end):
                    known.setdefault(inside, set()).add(f"in{end - start}")
        words = sorted(known.pop(start, ()))
        if start and kinds[start] != "m" and not kinds[start - 1 : start + 1].islower():
            a, b, c, d = tuple(padded[start : start + 4])
            near = [f"a{a}", f"b{b}", f"c{c}", f"d{d}", f"A{a}{b}", f"B{b}{c}", f"C{c}{d}"]
            shapes = [f"k{padded_kinds[start : start + 4]}", f"K{kinds[start - 1 : start + 1]}"]
            together = "+" + "".join(name[0] + name[-1] for name in words)
            yield start, ["bias", *near, *shapes, *words, together]


def _kind(character: str) -> str:
    """Upper case for the unspaced scripts: N for a numeral, else the script's initial."""
    if unicodedata.category(character).startswith("M"):
        return "m"
    if UNSPACED.match(character):
        return "N" if character.isnumeric() else unicodedata.name(character, "U")[0]
    return "d" if character.isdigit() else "l" if character.isalpha() else "p"
