"""Split points: the places in a word where corpora disagree about splitting.

One is a symbol inside a word or at its edge ("well-known", "$5"), or the step from a number to its
unit ("5kg"). It is described by contexts, from the most particular to the most general, and the
first for which a rule was learnt decides. In a context, A stands for any letters, 9 for any number
and 0 for one digit.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

from tagger.text.conventions import LONGEST_ENTRY
from tagger.text.keys import fold_case
from tagger.text.patterns import DIGIT

# Stops and inner apostrophes are no split points: abbreviations and clitics account for them.
_POINT = regex.compile(r"[-/&,:@+#%\p{Sc}]\+?|^['.]|'$|(?<=\d)(?=\p{L}++(?:$|[-/.]))")
_LAST_RUN = regex.compile(r"(?r)\p{L}+$")
_FIRST_RUN = regex.compile(r"\p{L}+")
LONGEST_RUN = 12  # letters in a context
_NEVER_SPLIT = {"9/9", "9,9", "9:9", ".9"}
_SPLIT_INSIDE = {"A,A", "A,9", "9,A", "A:A", "A:9", "9:A"}
_KEPT_AT_EDGE = {"#A", "@A", "-9", "+9", "A++", "A#"}


class Surroundings(NamedTuple):
    """From the most particular to the most general; empty where one does not apply."""

    shape: str  # of a whole number: "000-0000"
    left: str  # "e-A"
    right: str  # "A-mail"
    ending: str  # the letter before a hyphen: "…o-A"
    case: str  # of the words round a hyphen: "^Aa-a"
    general: str  # "A-A"


class SplitPoint(NamedTuple):
    start: int
    end: int
    contexts: Surroundings
    default: bool  # whether it is split when no rule applies

    def is_split(self, rules: Mapping[str, bool]) -> bool:
        for context in self.contexts:
            if context in rules:
                return rules[context]
        return self.default


def hyphen_between(left: str, right: str) -> SplitPoint:
    """The split point between two runs of letters, which is by far the commonest."""
    first, second = fold_case(left)[-LONGEST_RUN:], fold_case(right)[:LONGEST_RUN]
    case = "-".join("Aa" if run[0].isupper() else "a" for run in (left, right))
    contexts = Surroundings("", f"{first}-A", f"A-{second}", f"…{first[-1]}-A", f"^{case}", "A-A")
    return SplitPoint(len(left), len(left) + 1, contexts, False)


def split_points(word: str) -> Iterator[SplitPoint]:
    folded = fold_case(word)
    is_number = len(word) <= LONGEST_ENTRY and not any(map(str.isalpha, word))
    for match in _POINT.finditer(word):
        (start, end), symbol = match.span(), match[0]
        before = _LAST_RUN.search(folded, max(start - LONGEST_ENTRY, 0), start)
        after = _FIRST_RUN.match(folded, end, end + LONGEST_RUN)
        left = "" if start == 0 else "9" if word[start - 1].isdigit() else "A"
        right = "" if end == len(word) else "9" if word[end].isdigit() else "A"
        general = left + symbol + right
        if general in _NEVER_SPLIT:
            continue
        if general == "A-A" and before and after:
            point = hyphen_between(word[before.start() : start], word[end : after.end()])
            yield point._replace(start=start, end=end)
            continue
        shape = with_left = with_right = ""
        if is_number and left and right:
            shape = DIGIT.sub("0", word.removesuffix("."))
        if before and left == "A":
            # Before a final apostrophe only one letter matters: "boys'", "goin'".
            with_left = (
                (before[0][-1] if symbol == "'" else before[0][-LONGEST_RUN:]) + symbol + right
            )
        if after and right == "A":
            with_right = left + symbol + after[0]
        default = general in _SPLIT_INSIDE if left and right else general not in _KEPT_AT_EDGE
        yield SplitPoint(
            start, end, Surroundings(shape, with_left, with_right, "", "", general), default
        )
