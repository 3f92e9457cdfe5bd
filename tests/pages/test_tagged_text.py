import re
from html import escape

import pytest

import tagger
from tagger.cli import main
from tagger.pages.tokens import DOUBTFUL_BELOW
from tests.pages.looks import (
    MARKUP,
    NARROW,
    boxes,
    cut_off,
    lowest_contrast,
    style,
)

TYPED = """“Don't pay $5.50,” she said.  The library (a well-known one) opens at nine.

    Zorbs blick the café,
    and we water a zorb."""
TOKEN = ".text span"

# The page's characters from left to right, by their places in the text.
ORDER_ON_SCREEN = """paragraph => {
    const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT), found = [];
    let line = 0;
    while (walker.nextNode()) [...walker.currentNode.data].forEach((character, i) => {
        const range = new Range();
        range.setStart(walker.currentNode, i);
        range.setEnd(walker.currentNode, i + 1);
        const box = range.getBoundingClientRect();
        line += character == '\\n';
        if (character.trim()) found.push([line, box.left + box.right, found.length]);
    });
    return found.sort((a, b) => a[0] - b[0] || a[1] - b[1]).map(each => each[2]);
}"""


@pytest.fixture
def tagged_page(show, tmp_path):
    def tagged_page(model, text, *options, **window):
        source, saved, out = (tmp_path / name for name in ("in.txt", "m.tagger", "out.html"))
        source.write_text(text, encoding="utf-8")
        if not isinstance(model, str):
            model.save(saved)
            model = saved
        arguments = ["tag", source, "-m", model, "--format", "html", "-o", out, *options]
        assert main(list(map(str, arguments))) == 0
        return show(out.read_text(encoding="utf-8"), **window)

    return tagged_page


def tokens_of(model, text):
    return [token for sentence in model.tag_text(text, confidence=True) for token in sentence]


def details_shown(page):
    """What the bar at the foot of the window says."""
    token = page.locator(f"{TOKEN}:focus-within")
    assert style(token, "position", "::after") == "fixed"
    return style(token, "content", "::after")


def test_tokens_are_coloured_and_have_their_tags_under_them(tagged_page, counts):
    text = "The library opens at nine. Zorbs blick the café."
    tokens = tokens_of(counts, text)
    page = tagged_page(counts, text)
    shown = page.locator(TOKEN).all()
    assert page.locator(TOKEN).all_inner_texts() == [token.text for token in tokens]
    drawn = [style(each.locator("i"), "content", "::before") for each in shown]
    assert drawn == [f'"{token.tag}"' for token in tokens]
    assert len({style(each, "backgroundColor") for each in shown[:4]}) == 4
    dashed = [style(each, "outlineStyle") == "dashed" for each in shown]
    assert dashed == [token.confidence < DOUBTFUL_BELOW for token in tokens]
    assert set(dashed) == {True, False}


def test_copying_and_finding_see_the_text_as_it_was_typed(tagged_page):
    page = tagged_page("en-upos", TYPED)
    page.evaluate("getSelection().selectAllChildren(document.querySelector('article'))")
    assert page.evaluate("getSelection().toString()").rstrip() == TYPED
    for phrase in ["Don't pay $5.50", "well-known one)", "opens at nine", "Do n't"]:
        page.evaluate("getSelection().removeAllRanges()")
        assert page.evaluate("phrase => find(phrase)", phrase) == (phrase in TYPED)


def test_spacing_and_paragraphs_are_as_typed(tagged_page):
    page = tagged_page("en-upos", TYPED)
    box = dict(zip(page.locator(TOKEN).all_inner_texts(), boxes(page, TOKEN), strict=True))
    assert box["n't"]["left"] == pytest.approx(box["Do"]["right"], abs=0.5)
    assert box["5.50"]["left"] == pytest.approx(box["$"]["right"], abs=0.5)
    assert box["pay"]["left"] > box["n't"]["right"] + 4
    assert box["and"]["left"] == box["Zorbs"]["left"] > box["“"]["left"]
    line = box["and"]["top"] - box["Zorbs"]["top"]
    assert box["Zorbs"]["top"] - box["nine"]["top"] > 1.2 * line > 0


def test_words_without_spaces_are_set_apart_and_wrap(tagged_page):
    model = tagger.train([[("猫", "NOUN"), ("睡", "VERB")]], preset="counts")
    page = tagged_page(model, "猫睡" * 30, width=390)
    first, second = boxes(page, TOKEN)[:2]
    assert second["left"] > first["right"] + 2
    assert not cut_off(page)


def test_mixed_directions_are_in_the_order_of_plain_text(show, tagged_page):
    paragraphs = [
        "ذهب الولد إلى المدرسة صباحا\nThe boy went to school.",
        "He wrote مرحبا بالعالم الجميل on it, and שלום, עולם too.",
        "اشتريت Microsoft Windows 10 من المتجر (big shop) أمس.",
        "In عام 2020 30 يوما we left, and said “שלום עולם” (مرحبا بك).",
        "הם ניצחו 3-1, ועוד 50% בשנים 1990-1995, ב-$5.50 או 2+2.",
        "فازوا 3-1 و 50% في 1990-1995 ثم 12:30 مساء",
    ]
    plain = '<p style="white-space: pre; unicode-bidi: plaintext">'
    page = show('<meta charset="utf-8">' + "".join(plain + escape(p) for p in paragraphs))
    expected = [p.evaluate(ORDER_ON_SCREEN) for p in page.locator("p").all()]
    assert all(order != sorted(order) for order in expected)

    page = tagged_page("en-upos", "\n\n".join(paragraphs))
    assert [p.evaluate(ORDER_ON_SCREEN) for p in page.locator(".text p").all()] == expected
    # Each token is one box, so its tag is under it.
    words = page.locator(TOKEN, has_not_text=re.compile(r"\d\D"))
    assert words.evaluate_all("all => all.every(e => e.getClientRects().length == 1)")


def test_a_tap_or_the_keyboard_shows_a_tags_meaning_and_confidence(tagged_page, counts):
    tokens = tokens_of(counts, "The library opens.")
    page = tagged_page(counts, "The library opens.", width=390)
    page.locator(TOKEN).nth(1).tap()
    sure = int(100 * tokens[1].confidence)
    assert re.search(rf"“library” NN: noun.* \({sure}% sure\)", details_shown(page))
    page.keyboard.press("Shift+Tab")
    assert "DT: determiner" in details_shown(page)


def test_the_details_leave_the_word_in_view_and_can_be_closed(tagged_page, pets):
    page = tagged_page(pets, "The cats slept. " * 80, width=390)
    lowest = max(i for i, box in enumerate(boxes(page, TOKEN)) if box["bottom"] < 800)
    word = page.locator(TOKEN).nth(lowest)
    close = page.get_by_role("button", name="Close")
    for closing in close.tap, lambda: page.keyboard.press("Escape"):
        word.tap()
        bar = float(style(word, "height", "::after").removesuffix("px"))
        assert boxes(page, TOKEN)[lowest]["bottom"] < 800 - bar < 750
        closing()
        assert page.locator(f"{TOKEN}:focus-within").count() == 0
        assert not close.is_visible()


def test_a_token_shows_its_lemma_and_other_columns(tagged_page, pets):
    page = tagged_page(pets, "The cats slept.")
    page.get_by_text("cats", exact=True).tap()
    assert "lemma cat · UPOS NOUN · XPOS NNS · features Number=Plur" in details_shown(page)


def test_the_english_model_doubts_an_arabic_word(tagged_page):
    page = tagged_page("en-upos", "He wrote مرحبا on it.")
    page.locator(".text .doubtful", has_text="مرحبا").tap()
    assert "does not know this script" in details_shown(page)


def test_doubtful_words_are_counted_and_can_be_stepped_through(tagged_page, counts):
    doubtful = [t.text for t in tokens_of(counts, TYPED) if t.confidence < DOUBTFUL_BELOW]
    page = tagged_page(counts, TYPED, width=390)
    count = page.get_by_text(f"Under 90% sure: {len(doubtful)}")
    assert count.bounding_box()["y"] < boxes(page, TOKEN)[0]["top"]
    visited = []
    for _ in doubtful:
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        visited.append(page.locator(":focus").inner_text())
    assert len(visited) > 3
    assert visited == doubtful
    last = page.get_by_text("That was the last doubtful word.")
    assert style(last, "clipPath") != "none"
    page.set_viewport_size({"width": 390, "height": 200})
    page.keyboard.press("Tab")
    place = page.evaluate("document.querySelector('.text').lastChild.scrollIntoView(), scrollY")
    page.keyboard.press("Enter")
    assert (style(last, "clipPath"), page.evaluate("scrollY")) == ("none", place)
    page.set_viewport_size({"width": 390, "height": 800})

    page.locator(".text .doubtful").first.tap()
    page.get_by_role("link", name="Next doubtful word").tap()
    assert page.locator(":focus").get_attribute("id") == "doubtful-2"


def test_the_glossary_has_the_tags_used_even_if_one_is_odd(tagged_page):
    model = tagger.train([[("a", "AT"), ("cat", "NP-TL"), ("uyur", "Vm3"), ("no", "RB")]])
    page = tagged_page(model, "a cat uyur\n\na cat")
    rows = [re.split(r"\s*\t", row) for row in page.locator("#glossary tr").all_inner_texts()]
    assert rows == [
        ["NP-TL", "proper noun, singular, in a title", "2"],
        ["AT", "article", "2"],
        ["These colours stand for no word class."],
        ["Vm3", "1"],
    ]


@pytest.mark.parametrize("window", [{}, *NARROW])
def test_nothing_is_faint_overlapping_or_cut_off(tagged_page, window):
    text = f"{TYPED} I, if it is I, tilt {'x' * 300} or {'1+' * 60}1."
    page = tagged_page("en-upos", text, **window)
    assert not cut_off(page)
    assert page.locator(f"{TOKEN}:not(.bare)").evaluate_all(
        "all => all.every(e => "
        "parseFloat(getComputedStyle(e.querySelector('i'), '::before').width) <= e.offsetWidth)"
    )
    assert lowest_contrast(page) >= 4.5


def test_a_notebook_shows_the_same_and_restyles_nothing_else(show, tagged_page, counts):
    def looks(page):
        tokens = page.locator(f".hmm-tagger {TOKEN}").all()
        return [(t.get_attribute("title"), style(t, "background")) for t in tokens]

    text = "Zorbs water\nthe tomatoes."
    expected = looks(tagged_page(counts, text))
    fragment = counts.tag_text(text, confidence=True)._repr_html_()
    other = '<p class="text"><span id="other" class="noun">cell</span></p>'
    page = show(f'<meta charset="utf-8">{other}{fragment}')
    assert len(expected) == 5
    assert looks(page) == expected
    assert page.locator(".hmm-tagger .text").inner_text() == text
    assert style(page.locator("#other"), "backgroundColor") == "rgba(0, 0, 0, 0)"


def test_markup_stays_text(tagged_page, markup_model):
    page = tagged_page(markup_model, " ".join(MARKUP), "--input", "tokens")
    assert page.locator(TOKEN).all_text_contents() == MARKUP
    assert [tag.get_attribute("data-tag") for tag in page.locator(".text i").all()] == MARKUP
    assert sorted(page.locator("#glossary .chip").all_text_contents()) == sorted(MARKUP)
    assert page.locator("script, img, b").count() == 0
