"""What `tagger find` found, as a page. It comes in three parts, since workers write the rows."""

from collections.abc import Iterable, Sequence

from tagger.pages.rendering import PAGE_END, fragment, page_start


def table_start(title: str, headings: Sequence[str]) -> str:
    """Of a concordance if the headings have left, match and right; otherwise of a plain table."""
    head = page_start(title, ["tables", "concordance"])
    return head + fragment("concordance", title=title, headings=headings)


def table_rows(
    headings: Sequence[str], rows: Iterable[Sequence[object]], language: str | None = None
) -> str:
    return fragment("concordance_rows", headings=headings, rows=rows, language=language)


def table_end() -> str:
    return f"</table>\n</main>{PAGE_END}"
