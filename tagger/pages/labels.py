"""How words and figures are written, on a page and in the terminal alike."""

import re

import regex

COLUMN_LABELS = {"lemma": "lemma", "upos": "UPOS", "xpos": "XPOS", "feats": "features"}

# Latin, Greek and Cyrillic letters and the usual punctuation take one column each.
_ALL_NARROW = re.compile(r"[\0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027]*")
_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]+")
_NO_WIDTH = regex.compile(r"[\p{Mn}\p{Me}\p{Cf}]+")


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.2%}"


def points(difference: float) -> str:
    """A difference of two shares, in percentage points."""
    return f"{100 * difference:+z.2f}"


def probability(p: float) -> str:
    return "<0.1%" if p < 0.0005 else "100%" if p >= 0.9995 else f"{p:.1%}"


def clipped(word: str, length: int = 40) -> str:
    """A word as a label: on one line, and no longer than this."""
    word = " ".join(word.split())
    return word if len(word) <= length else word[: length - 1] + "…"


def width(text: str) -> int:
    """The columns that it takes in a terminal: two for a Chinese character, none for an accent."""
    if _ALL_NARROW.fullmatch(text):
        return len(text)
    text = _NO_WIDTH.sub("", text)
    return 2 * len(text) - len(_WIDE.sub("", text))
