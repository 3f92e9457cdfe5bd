"""The edits that turn the lexicon's words into their lemmas."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from tagger.morphology.edits import INFIX_REACH, LONGEST_BEGINNING, LONGEST_INFIX, OPEN_CUT
from tagger.morphology.stored import BEGINNING, DOUBLED_ENDING, ENDING, GROUPS, INFIX, OPEN_ENDING

Edit = tuple[int, int, str, str]  # group, what it replaces, letters cut, letters added

_LEAST_LEMMAS = 3  # for a beginning or an infix, which is tried with every edit of the ending
_SHORTEST_STEM = 3  # that is looked for past the first letter
_LONGEST_ADDITION = 6
# A new word of a closed class is seldom a new lemma, and often a known one that has lost its last
# letters before an apostrophe. Edits that restore those count as rare, so they must give a
# known word.
_CLOSED_GROUPS = ("ADP", "AUX", "CCONJ", "DET", "PRON", "SCONJ")
_LONGEST_CLIP = 2
_CLIP_SUPPORT = 2


def learn_edits(pairs: Iterable[tuple[int, str, str]]) -> dict[Edit, int]:
    """The edits in each group's words and lemmas, in lower case, and how many lemmas take each.

    Where several endings that start alike are replaced alike, the edit is left open to any other
    such ending: no corpus of Turkish has every chain of suffixes.
    """
    lemmas: dict[Edit, set[str]] = defaultdict(set)
    clipped: set[Edit] = set()
    for group, word, lemma in set(pairs):
        start, lemma_start, size = _stem(word, lemma)
        cut, added = word[start + size :], lemma[lemma_start + size :]
        # "stopped" to "stop" cuts the second of a doubled letter, whichever letter that is.
        if size and cut[:1] == word[start + size - 1]:
            lemmas[group, DOUBLED_ENDING, cut[1:], added[:_LONGEST_ADDITION]].add(lemma)
        elif size and (cut or added):
            lemmas[group, ENDING, cut, added[:_LONGEST_ADDITION]].add(lemma)
        if size and (parts := _infix(cut, added)):
            lemmas[group, INFIX, *parts[:2]].add(lemma)
            if any(parts[2:]):
                lemmas[group, ENDING, *parts[2:]].add(lemma)
        if start or lemma_start:
            lemmas[group, BEGINNING, word[:start], lemma[:lemma_start]].add(lemma)

        if GROUPS[group] in _CLOSED_GROUPS and word == lemma:
            for length in range(max(len(word) - _LONGEST_CLIP, _SHORTEST_STEM), len(word)):
                clipped.add((group, ENDING, "", word[length:]))

    alike = defaultdict(list)
    for edit in lemmas:
        group, kind, cut, added = edit
        if kind == ENDING and len(cut) > OPEN_CUT:
            alike[group, OPEN_ENDING, cut[:OPEN_CUT], added].append(edit)
    for open_edit, edits in alike.items():
        if len(edits) > 1:
            lemmas[open_edit] = set().union(*map(lemmas.__getitem__, edits))
    support = {edit: len(lemmas[edit]) for edit in lemmas}
    support |= {edit: max(support.get(edit, 0), _CLIP_SUPPORT) for edit in clipped}
    return {
        edit: support[edit]
        for edit in sorted(support)
        if edit[1] < BEGINNING or support[edit] >= _LEAST_LEMMAS
    }


def _infix(cut: str, added: str) -> tuple[str, str, str, str] | None:
    """The letters cut and added before a run that both have, and those after it."""
    for i, j in sorted(product(range(LONGEST_INFIX + 1), repeat=2), key=lambda ij: (sum(ij), ij)):
        size = shared_length(cut[i:], added[j:])
        is_whole = (i + size, j + size) == (len(cut), len(added))
        if 0 < size <= (INFIX_REACH if i else 1) and (is_whole or (i, j) in ((1, 1), (0, 1))):
            return cut[:i], added[:j], cut[i + size :], added[j + size :][:_LONGEST_ADDITION]
    return None


def _stem(word: str, lemma: str) -> tuple[int, int, int]:
    """Where the longest shared run starts in the word and in the lemma, and its length."""
    best = 0, 0, shared_length(word, lemma)
    if best[2] < min(len(word), len(lemma)) - 1:
        for start in range(LONGEST_BEGINNING + 1):
            for lemma_start in range(LONGEST_BEGINNING + 1):
                size = shared_length(word[start:], lemma[lemma_start:])
                if size > best[2] and size >= _SHORTEST_STEM:
                    best = start, lemma_start, size
    return best


def shared_length(first: str, second: str) -> int:
    """How many letters the two start with alike."""
    size = 0
    for a, b in zip(first, second, strict=False):
        if a != b:
            break
        size += 1
    return size
