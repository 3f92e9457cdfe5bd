import pytest

from tagger.pages.concordance import table_end, table_rows, table_start
from tests.pages.looks import MARKUP, NARROW, boxes, cut_off, lowest_contrast

HEADINGS = ["file", "sentence", "left", "match", "right"]
ROWS = [["a.txt", i, "We saw " * i, word, "x" * 30 * i] for i, word in enumerate(MARKUP)]


@pytest.mark.parametrize("window", [{}, *NARROW])
def test_matches_line_up_and_markup_stays_text(show, window):
    page = show(
        table_start("<b>", HEADINGS) + table_rows(HEADINGS, ROWS, "en") + table_end(), **window
    )
    assert page.locator("td.match").all_inner_texts() == MARKUP
    assert page.locator("script, img, b").count() == 0
    assert not cut_off(page)
    assert lowest_contrast(page) >= 4.5
    if not window:
        assert len({box["left"] for box in boxes(page, "td.match")}) == 1
