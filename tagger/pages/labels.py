"""How words and figures are written, on a page and in the terminal alike."""

from unicodedata import combining, east_asian_width

COLUMN_LABELS = {"lemma": "lemma", "upos": "UPOS", "xpos": "XPOS", "feats": "features"}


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
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
