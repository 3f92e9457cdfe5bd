"""The coloured page, as a format of `tagger tag`. The package `pages` draws it."""

from collections.abc import Sequence

from tagger.formats.format import Format, Joiner, Style, Written
from tagger.formats.passage import Tagged


class _Page(Joiner):
    def __init__(self, title: str) -> None:
        from tagger.pages.tagged_text import Page  # Other formats need not wait for Jinja to load.

        self._page = Page(title)

    def start(self) -> bytes:
        return self._page.start()

    def heading(self, style: Style, first: Written) -> bytes:
        return self._page.heading(style.file) if style.names_files else b""

    def add(self, written: Written) -> bytes:
        return self._page.add(written.body)

    def end(self) -> bytes:
        return self._page.end()


class Html(Format):
    name = "html"
    suffixes = (".html", ".htm")
    joiner = _Page
    needs_confidence = True

    @classmethod
    def fields(cls, asked: Sequence[str], available: Sequence[str], source: Format) -> list[str]:
        return list(available)

    @classmethod
    def write(cls, tagged: Tagged, style: Style, source: Format) -> Written:
        from tagger.pages import tokens

        passage = tagged.passage
        assert tagged.confidence is not None
        shown = tokens.passage(
            passage.sentences,
            tagged.tag_list(),
            tagged.confidence.tolist(),
            text=passage.text,
            columns=tagged.fields,
            language=tagged.model_language,
            vocabulary=tagged.vocabulary,
        )
        return Written(shown.encode(errors="replace"))
