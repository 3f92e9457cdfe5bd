"""Find the words of a script that is written without spaces, such as Chinese.

Each gap between two characters is classified on its own, from the characters round it and the
known words that end at it, start at it or span it.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby

import numpy as np

from tagger.text.fitting import fit_weights
from tagger.text.patterns import UNSPACED

_LONGEST_WORD = 6
_MOST_GAPS = 200_000
_MOST_WEIGHTS = 20_000
_FOLDS = 10
# For a corpus too small to learn from: cut everywhere but inside a known word.
_DICTIONARY_WEIGHTS = {"bias": 1} | {f"in{size}": -2 for size in range(2, _LONGEST_WORD + 1)}


class Segmenter:
    def __init__(self, weights: Mapping[str, int], vocabulary: Mapping[str, int]) -> None:
        self._weights = weights
        self._vocabulary = vocabulary

    def cuts(self, text: str) -> list[int]:
        weight = self._weights.get
        gaps = _gaps(text, self._vocabulary.__contains__)
        return [gap for gap, names in gaps if sum([weight(name, 0) for name in names]) > 0]


def learn_segmenter(sentences: Sequence[Sequence[str]], counts: Counter[str]) -> dict[str, int]:
    """Weights by feature name, or none if the corpus is in a script with spaces."""
    unspaced = sum(n for key, n in counts.items() if not key.isascii() and UNSPACED.search(key))
    if 10 * unspaced <= counts.total():
        return {}
    numbers: dict[str, int] = {}
    rows, answers = [], []
    for names, is_cut in _examples(sentences, counts):
        rows.append([numbers.setdefault(name, len(numbers)) for name in names])
        answers.append(is_cut)
        if len(rows) == _MOST_GAPS:
            break
    if min(sum(answers), len(answers) - sum(answers)) < 200:
        return dict(_DICTIONARY_WEIGHTS)
    width = max(map(len, rows))
    features = np.array([row + [-1] * (width - len(row)) for row in rows])
    kept, weights = fit_weights(features, np.array(answers), c=1.0, most=_MOST_WEIGHTS)
    names = list(numbers)
    return {names[number]: int(weight) for number, weight in zip(kept, weights, strict=True)}


def _examples(
    sentences: Sequence[Sequence[str]], counts: Counter[str]
) -> Iterator[tuple[list[str], bool]]:
    # A word counts as known only if another part of the corpus has it. Otherwise every word
    # would be known, and the classifier would learn nothing about new ones.
    size = len(sentences) // _FOLDS + 1
    for first in range(0, len(sentences), size):
        fold = sentences[first : first + size]
        elsewhere = counts - Counter(word for sentence in fold for word in sentence)
        for sentence in fold:
            for is_word, group in groupby(sentence, key=lambda word: word[:1].isalnum()):
                if is_word:
                    words = list(group)
                    cuts = set(accumulate(map(len, words)))
                    for gap, names in _gaps("".join(words), elsewhere.__contains__):
                        yield names, gap in cuts


def _gaps(text: str, is_known: Callable[[str], bool]) -> Iterator[tuple[int, list[str]]]:
    """Each gap beside an unspaced character, with the names of its features."""
    kinds = "".join(map(_kind, text))
    padded, padded_kinds = f"  {text}  ", f"  {kinds}  "
    known: dict[int, set[str]] = {}
    for start in range(len(text)):
        for end in range(start + 1, min(start + _LONGEST_WORD, len(text)) + 1):
            if is_known(text[start:end]):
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
