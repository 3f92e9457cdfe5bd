"""Plain-text tables for the terminal."""

from collections.abc import Sequence

from tagger.pages.labels import width


def table(rows: Sequence[Sequence[str]], *, left: int = 1) -> str:
    """The first `left` columns are flush left, and the rest flush right."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - width(cell))
        return cell + gap if column < left else gap + cell

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)
