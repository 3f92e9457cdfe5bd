"""Plain-text tables for the terminal."""

from collections.abc import Sequence
from unicodedata import combining, east_asian_width


def table(rows: Sequence[Sequence[str]], *, left: int = 1) -> str:
    """The first `left` columns are flush left, and the rest flush right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - _width(cell))
        return cell + gap if column < left else gap + cell

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.2%}"


def points(difference: float) -> str:
    """A difference of two shares, in percentage points."""
    return f"{100 * difference:+z.2f}"


def clipped(word: str, length: int = 40) -> str:
    """A word as a label: on one line, and no longer than this."""
    word = " ".join(word.split())
    return word if len(word) <= length else word[: length - 1] + "…"


def _width(cell: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in cell)
