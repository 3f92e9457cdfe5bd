"""What plain_words.py must know of a model's conventions, by character and by a word's hash."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain, compress, product
from typing import NamedTuple

import numpy as np

from tagger.jit import Ints
from tagger.text.conventions import LONGEST_ENTRY, Conventions
from tagger.text.keys import fold_case, key_of
from tagger.text.patterns import CLOSING_MARKS, OPENING_MARKS
from tagger.text.shapes import shape_of_word
from tagger.text.split_points import LONGEST_RUN, hyphen_between
from tagger.text.words import first_letter

# The columns of `PlainWords.characters`
KIND, FOLDED = 0, 1
IS_CLITIC = 2  # It is cut off with the apostrophe before it: the s of "Ann's".
FOLLOWS_ELISION = 3  # A word starts with it after an apostrophe: the e of "l'eau".
HYPHEN_AFTER = 4  # Four columns, by whether the words on the left (+2) and right (+1) have capitals
_COLUMNS = 8

# Kinds of character, a bit for each. A respelt letter is another letter in a key.
LOWER, UPPER, RESPELT, DIGIT, HYPHEN, APOSTROPHE, POINT, OPENING, CLOSING, OTHER = (
    1 << bit for bit in range(10)
)
# What becomes of a hyphen. These too are bits, so that hyphens that disagree are UNSURE.
KEPT, SPLIT, UNSURE = 1, 2, 3

# What may be true of a word, by its hash. A collision only sends another word to Python.
IS_IN_CORPUS, IS_LISTED, MAY_TAKE_STOP, IS_TAIL, ENDS_A_TAIL = (1 << bit for bit in range(5))
MAY_END_A_COMPOUND, IS_SEVERAL_WORDS, HAS_HYPHEN_RULE = (1 << bit for bit in range(5, 8))
HASHES = 2**20
WEIGHTS = np.array([pow(48271, place + 1, 2**31 - 1) for place in range(LONGEST_ENTRY)])

MARKS_END = 0x2030
_LETTERS_END = 0x530  # of Latin, Greek and Cyrillic, which take at most two bytes
_UNKNOWN = "ꝗ" * LONGEST_ENTRY  # a word of which no corpus or rule knows


class PlainWords(NamedTuple):
    characters: Ints  # a row for each code point; the last stands for all the others
    flags: Ints  # by the hash of a case-folded word
    shapes: Ints  # [lower case, capitalised or in capitals; letters] of an unknown word


def plain_words(
    conventions: Conventions, vocabulary: Mapping[str, int], marks_in_words: Collection[str]
) -> PlainWords:
    """`marks_in_words` are never peeled off, since a user's word has them, as "Yahoo!" has."""
    characters = _characters(conventions, marks_in_words)
    casings = _UNKNOWN, _UNKNOWN.capitalize(), _UNKNOWN.upper()
    sizes = [1, *range(1, LONGEST_ENTRY + 1)]
    shapes = [[shape_of_word(word[:size], vocabulary, ()) for size in sizes] for word in casings]
    flags = _flags(conventions, vocabulary, characters)
    return PlainWords(characters, flags, np.array(shapes, np.uint8))


def _flags(conventions: Conventions, vocabulary: Iterable[str], characters: Ints) -> Ints:
    lists, flags = conventions.lists, np.zeros(HASHES, np.uint8)

    def mark(words: Iterable[str], flag: int) -> None:
        codes = np.array(list(words), f"U{LONGEST_ENTRY}").view(np.uint32)
        folded = characters[:, FOLDED].take(codes, mode="clip").reshape(-1, LONGEST_ENTRY)
        flags[folded @ WEIGHTS % HASHES] |= flag

    mark(vocabulary, IS_IN_CORPUS)
    mark([*conventions.starters, *conventions.cues], IS_LISTED)
    mark([*conventions.fused, *conventions.contractions], IS_LISTED | IS_SEVERAL_WORDS)
    mark((word for word in (*conventions.unsplit, *lists.elided) if not word.isalpha()), IS_LISTED)
    mark(lists.labels | lists.units | lists.pronouns | lists.before_ordinals, IS_LISTED)
    numerals = ("".join(each) for size in (2, 3, 4) for each in product("ivx", repeat=size))
    mark([*numerals, *(word[:-1] for word in conventions.abbreviations)], MAY_TAKE_STOP)
    mark(lists.links | lists.titles | lists.abbreviations | lists.capitalised, MAY_TAKE_STOP)
    mark((end[-2:] for end in lists.compound_ends), MAY_END_A_COMPOUND)
    tails = [*conventions.tails, *conventions.endings]
    mark(tails, IS_TAIL)
    mark({tail[start:] for tail in tails for start in range(len(tail))}, ENDS_A_TAIL)
    rules = chain(conventions.joints, conventions.tails, conventions.enclitics)
    runs = (run for rule in rules if "-" in rule for run in rule.split("-") if run != "A")
    mark((run[:LONGEST_RUN] for run in runs), HAS_HYPHEN_RULE)
    return flags


def _characters(conventions: Conventions, marks_in_words: Collection[str]) -> Ints:
    kinds = dict.fromkeys("0123456789", DIGIT) | {"-": HYPHEN}
    kinds |= dict.fromkeys(OPENING_MARKS, OPENING)
    kinds |= {mark: kinds.get(mark, 0) | CLOSING for mark in CLOSING_MARKS + "…"}
    kinds |= dict.fromkeys("'’´", APOSTROPHE) | dict.fromkeys(".,", POINT)
    for mark in kinds.keys() - set("0123456789-"):
        if not set(key_of(mark)).isdisjoint(marks_in_words):
            del kinds[mark]
    respelt = "".join(conventions.respellings)
    letters = [
        letter
        for letter in filter(str.isalpha, map(chr, range(_LETTERS_END)))
        if key_of(letter) == letter and len(fold_case(letter)) == 1 and letter != letter.swapcase()
    ]
    for letter in letters:
        case = UPPER if letter.isupper() else LOWER
        kinds[letter] = RESPELT if letter.lower() in respelt else case
    characters = np.zeros((MARKS_END + 1, _COLUMNS), np.int16)
    characters[:, KIND] = OTHER
    # All digits fold to 0, as in `Conventions.abbreviations`.
    characters[list(map(ord, kinds)), :IS_CLITIC] = [
        (kind, ord("0" if kind == DIGIT else fold_case(key_of(each))[0]))
        for each, kind in kinds.items()
    ]

    def rows_of(folded_letters: Iterable[str]) -> Ints:
        return np.flatnonzero(np.isin(characters[:, FOLDED], list(map(ord, folded_letters))))

    characters[rows_of(_sure_clitics(conventions)), IS_CLITIC] = True
    if _has_sure_elision(conventions):
        initials = [
            ord(each) for each in letters if first_letter(each) in conventions.elision_before
        ]
        characters[initials, FOLLOWS_ELISION] = True
    characters[:, HYPHEN_AFTER:] = UNSURE
    if _has_usual_clitics(conventions) and "-" not in marks_in_words:
        characters[:, HYPHEN_AFTER:] = _hyphen_after("", conventions)
        for letter in set("".join(conventions.joints)):
            characters[rows_of(letter), HYPHEN_AFTER:] = _hyphen_after(letter, conventions)
    return characters


def _sure_clitics(conventions: Conventions) -> list[str]:
    """The letters that, with an apostrophe, are cut from any plain word."""
    cuts_words = conventions.tails or conventions.endings or conventions.segmenter
    if cuts_words or conventions.proclitics or conventions.elision_before:
        return []
    if not _has_usual_clitics(conventions):
        return []
    for context, is_cut in _apostrophe_corrections(conventions).items():
        if not (is_cut and "|'" in context):
            return []
    endings = [enclitic[-2:] for enclitic in conventions.enclitics]  # "n't" rules out "'t".
    is_sure = (each[:-1] == "'" and endings.count(each) == 1 for each in conventions.enclitics)
    return [enclitic[-1] for enclitic in compress(conventions.enclitics, is_sure)]


def _has_sure_elision(conventions: Conventions) -> bool:
    """Whether the word after an elision is always cut as if it stood alone."""
    if not "a" <= conventions.elision_before[:1] <= "z":  # shortcuts.py starts a word with it.
        return False
    may_join = "'|A" in conventions.junctions or conventions.lists.clipped_endings
    return _has_usual_clitics(conventions) and not (
        may_join or _apostrophe_corrections(conventions)
    )


def _has_usual_clitics(conventions: Conventions) -> bool:
    """Whether each proclitic is letters and an apostrophe, and each enclitic has a mark."""
    is_elided = (each[:-1].isalpha() and each[-1] == "'" for each in conventions.proclitics)
    return all(is_elided) and not any(map(str.isalpha, conventions.enclitics))


def _apostrophe_corrections(conventions: Conventions) -> dict[str, bool]:
    """Those that may apply to an apostrophe inside a word."""
    return {
        context: is_cut
        for context, is_cut in conventions.corrections.items()
        if "'" in context and any(map(str.isalpha, context))
    }


def _hyphen_after(letter: str, conventions: Conventions) -> list[int]:
    """The HYPHEN_AFTER columns, for unknown words of which the first ends in this letter."""
    split = UNSURE if "-|A" in conventions.junctions else SPLIT
    return [
        split if hyphen_between(left + letter, right).is_split(conventions.joints) else KEPT
        for left, right in product([_UNKNOWN, _UNKNOWN.capitalize()], repeat=2)
    ]
