"""Corrections: the gaps at which a corpus cuts otherwise than the other rules would.

A chunk is read as runs of letters, runs of digits and single marks. A gap between two of them has
contexts such as "us|$", "km|²" or "A|- ", and the first for which a correction was learnt decides.
In a context A stands for Latin letters, Б for others, 9 for digits and a space for the word's edge.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate, pairwise, product

import regex

from tagger.text.keys import fold_case, plain_spelling
from tagger.text.markup import MAY_HAVE_MARKUP
from tagger.text.patterns import ADDRESS, CHARACTER, CLOSING_MARKS, HANDLE, OPENING_MARKS
from tagger.text.sentences import WrittenSentence

_RUN = regex.compile(
    rf"(?P<A>\p{{Latin}}[\p{{L}}\p{{M}}]*+)|(?P<Б>[\p{{L}}\p{{M}}]++)|(?P<digits>\d++)"
    rf"|(?P<emoji>(?=\p{{Extended_Pictographic}}){CHARACTER.pattern})|{CHARACTER.pattern}",
    regex.DOTALL,
)
_KINDS = {"A": "A", "Б": "Б", "digits": "9", "emoji": "☺"}
_WORDS = frozenset("AБ9")
_CLASSES = {"A": r"[\p{L}\p{M}]", "Б": r"[\p{L}\p{M}]", "9": r"\d", "☺": r"[^\x00-\x7f]"}
_EDGE = " "
_LEFT_ALONE = regex.compile(f"{ADDRESS} | {HANDLE}", regex.VERBOSE)
_LONGEST_RUN = 4  # letters that a context may spell out
_LEAST_GAIN = 2.5
_MOST_CORRECTIONS = 200


class Corrections:
    def __init__(self, table: Mapping[str, bool]) -> None:
        self._table = table
        self._contexts = regex.compile("|".join(sorted(map(_pattern, table))) or "(?!)")

    def may_apply(self, chunk: str) -> bool:
        """A quick test, for the characters that stand nearest the gap in some context."""
        if not self._table or all(map(str.isalpha, chunk.split("-"))):
            return False  # No gap in "well-known" may be corrected.
        return bool(self._contexts.search(chunk))

    def apply(self, chunk: str, cuts: set[int]) -> set[int]:
        changes = set()
        for gap, contexts in _gaps(chunk):
            is_cut = next((self._table[each] for each in contexts if each in self._table), None)
            if is_cut is not None and is_cut != (gap in cuts):
                changes.add(gap)
        return cuts ^ changes if changes and not _LEFT_ALONE.search(chunk) else cuts


def _pattern(context: str) -> str:
    """Matches one character on each side of the gap, and a second beyond a mark."""
    left, _, right = context.partition("|")
    left = left[-1:] if left[-1:].isalnum() else left[-2:]
    right = right[:1] if right[:1].isalnum() else right[:2]
    before = "".join(_CLASSES.get(kind) or regex.escape(kind) for kind in left.lstrip(_EDGE))
    after = "".join(_CLASSES.get(kind) or regex.escape(kind) for kind in right.rstrip(_EDGE))
    ends_word = left[-1:].isalnum() and right[-1:] == _EDGE
    return f"(?i:{before}{after})" + (r"(?!\w)" if ends_word else "")


def _gaps(chunk: str) -> Iterator[tuple[int, list[str]]]:
    """Each gap that may be corrected, with its contexts from the most particular."""
    runs = list(_RUN.finditer(chunk))
    kinds = [_EDGE, *(_KINDS.get(run.lastgroup or "", run[0][0]) for run in runs), _EDGE]
    for i in range(1, len(runs)):
        before, left, right, after = kinds[i - 1 : i + 3]
        if not _may_be_corrected(before, left, right, after):
            continue
        # A word and the marks round it are cut separately, so neither is a context of the other.
        if before in OPENING_MARKS or (left in CLOSING_MARKS and right not in _WORDS):
            before = _EDGE
        if after in CLOSING_MARKS or (right in OPENING_MARKS and left not in _WORDS):
            after = _EDGE
        contexts = [f"{before}{left}|{right}{after}", f"{left}|{right}{after}"]
        contexts += f"{before}{left}|{right}", f"{left}|{right}"
        first, second = fold_case(runs[i - 1][0]), fold_case(runs[i][0])
        if second.isalpha() and len(second) <= _LONGEST_RUN:
            contexts.insert(0, f"{left}|{second}")
        if first.isalpha() and len(first) <= _LONGEST_RUN:
            contexts.insert(0, f"{first}|{right}")
        yield runs[i].start(), contexts


def _may_be_corrected(before: str, left: str, right: str, after: str) -> bool:
    """Ordinary punctuation is left to the rules for stops, and hyphens to split_points.py."""
    closes = left in _WORDS and right in CLOSING_MARKS
    opens = left in OPENING_MARKS and right in _WORDS
    follows_hyphen = left in "-/" and {before, right} <= _WORDS
    precedes_hyphen = right in "-/" and {left, after} <= _WORDS
    is_nameable = "|" not in (before, left, right, after)  # A context marks its gap with one.
    return is_nameable and not (closes or opens or follows_hyphen or precedes_hyphen)


def learn_corrections(
    texts: Iterable[WrittenSentence], split: Callable[[str], list[str]]
) -> dict[str, bool]:
    """Take the context that mends the most cuts, again and again, as Brill's tagger takes rules.

    `split` is the tokeniser to be corrected.
    """
    weights: list[float] = []  # for each gap, as the next two are
    answers, is_right = [], []
    gaps_in: defaultdict[str, list[int]] = defaultdict(list)
    for tokens, count in Counter(_chunks(texts)).items():
        chunk = "".join(tokens)
        if (gaps := list(_gaps(chunk))) and not _LEFT_ALONE.search(chunk):
            wanted, given = (set(accumulate(map(len, each))) for each in (tokens, split(chunk)))
            alike = Counter(contexts[0] for _, contexts in gaps)
            for gap, contexts in gaps:
                for context in contexts:
                    gaps_in[context].append(len(weights))
                # Many different chunks say more than one chunk many times, or one long chunk.
                weights.append(math.sqrt(count) / alike[contexts[0]])
                answers.append(gap in wanted)
                is_right.append((gap in wanted) == (gap in given))

    def gain(context: str, is_cut: bool) -> float:
        changed = [g for g in gaps_in[context] if is_right[g] != (answers[g] == is_cut)]
        mended = sum(weights[g] for g in changed if not is_right[g])
        broken = sum(weights[g] for g in changed if is_right[g])
        return mended - 2 * broken

    corrections: dict[str, bool] = {}
    candidates = list(product(gaps_in, [False, True]))
    while len(corrections) < _MOST_CORRECTIONS:
        candidates = [each for each in candidates if gain(*each) >= _LEAST_GAIN]
        if not candidates:
            break
        context, is_cut = max(candidates, key=lambda each: gain(*each))
        corrections[context] = is_cut
        for g in gaps_in[context]:
            is_right[g] = answers[g] == is_cut
    return corrections


def _chunks(texts: Iterable[WrittenSentence]) -> Iterator[tuple[str, ...]]:
    """The tokens of each chunk that is more than a plain word, in their plain spelling."""
    for written in texts:
        spans = list(dict.fromkeys(written.spans))  # The words of a contraction share one.
        tokens: list[str] = []
        for (start, end), (next_start, _) in pairwise([*spans, (-1, -1)]):
            tokens.append(written.text[start:end])
            if end != next_start:
                chunk = "".join(tokens)
                if not chunk.isalpha() and not MAY_HAVE_MARKUP.search(chunk):
                    yield tuple(map(plain_spelling, tokens))
                tokens = []
