from itertools import pairwise

import pytest

from tagger.evaluation.explanation import explain
from tagger.pages.trellis import trellis_page
from tests.pages.looks import (
    MARKUP,
    NARROW,
    boxes,
    cut_off,
    lowest_contrast,
    overlap,
    style,
)

LONG = f"WWWWWWWWWWWW MMMMMMMMMMMM {'m' * 60} " + "zorbs water the blicks and " * 7 + "go."
# Where each path starts and ends in the window.
ENDS = """all => all.map(path => [0, path.getTotalLength()].map(length => {
    const point = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
    return [point.x, point.y];
}))"""


def middle(box):
    return (box["top"] + box["bottom"]) / 2


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [("Zorbs water blicks.", "right", "left"), ("שלום עולם יפה.", "left", "right")],
)
def test_the_thick_line_joins_the_chosen_tags_in_reading_order(show, counts, text, near, far):
    [sentence] = explain(counts, text, n_best=10)
    page = show(trellis_page([sentence], "counts"))
    assert page.locator(".node.chosen .tag").all_inner_texts() == [w.tag for w in sentence.words]
    leaving = page.locator(".outgoing .chosen").evaluate_all(ENDS)
    arriving = page.locator(".incoming .chosen").evaluate_all(ENDS)
    nodes = pairwise(boxes(page, ".node.chosen"))
    for (source, target), first, second in zip(nodes, leaving, arriving, strict=True):
        assert first[0] == pytest.approx([source[near], middle(source)], abs=1)
        assert first[1] == pytest.approx(second[0], abs=1)
        assert second[1] == pytest.approx([target[far], middle(target)], abs=1)
    assert page.locator(".paths tr").count() == 10


@pytest.mark.parametrize("window", [{}, *NARROW])
def test_it_wraps_and_can_be_read_from_afar(show, counts, window):
    page = show(trellis_page(explain(counts, LONG), "counts"), **window)
    assert page.locator(".word").count() > 35
    assert not cut_off(page)
    assert not overlap(boxes(page, ".word, .evidence, .node"))
    assert page.locator(".word, .node").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth + 1)"
    )
    assert lowest_contrast(page) >= 4.5
    if not window:
        sizes = [style(page.locator(s).first, "fontSize") for s in (".evidence", ".posterior")]
        assert min(float(size.removesuffix("px")) for size in sizes) >= 16

    # The key speaks of the lines' shapes, which are the same in both colour schemes.
    assert "thick line is the chosen path, and the dashed ones" in page.locator("main").inner_text()
    chosen, other = page.locator(".edge.chosen").first, page.locator(".edge:not(.chosen)").first
    assert (style(chosen, "strokeWidth"), style(other, "strokeWidth")) == ("6px", "2px")
    assert style(chosen, "strokeDasharray") == "none" != style(other, "strokeDasharray")


def test_a_later_path_shows_where_it_differs(show, counts):
    [sentence] = explain(counts, "Zorbs water blicks.", n_best=2)
    (best, _), (second, _) = sentence.paths
    steps = zip(sentence.words, best, second, strict=True)
    expected = [f"{word.text} {tag}" for word, usual, tag in steps if tag != usual]
    page = show(trellis_page([sentence], "counts"))
    assert page.locator(".paths tr").last.locator(".step").all_inner_texts() == expected


def test_lemmas_and_features_are_shown(show, pets):
    page = show(trellis_page(explain(pets, "The cats slept."), "pets"), width=390)
    rows = [row.split() for row in page.locator(".columns tr").all_inner_texts()]
    assert rows[0] == ["word", "lemma", "UPOS", "XPOS", "features"]
    assert rows[2] == ["cats", "cat", "NOUN", "NNS", "Number=Plur"]
    assert not cut_off(page)


def test_a_glossary_explains_the_tags_and_the_words_have_their_language(show, pets):
    page = show(trellis_page(explain(pets, "The cats slept."), "pets", "en-GB"), width=390)
    rows = [row.split(None, 1) for row in page.locator("#glossary tr").all_inner_texts()]
    assert {"NOUN": "noun", "VBD": "verb, past tense"}.items() <= dict(rows).items()
    assert page.locator(".word:lang(en-GB)").count() == 4


def test_a_headline_shows_the_true_evidence(show, counts):
    page = show(trellis_page(explain(counts, "THE LIBRARY , AND THE 25 TOMATOES"), "counts"))
    sources = [text.split(" (")[0] for text in page.locator(".evidence").all_inner_texts()]
    assert (sources[1], sources[2], sources[5]) == ("another casing", "counts", "spelling")


def test_markup_stays_text(show, markup_model):
    page = show(trellis_page(explain(markup_model, " ".join(MARKUP)), "<b>"))
    assert "".join(page.locator(".word").all_text_contents()) == "".join(MARKUP)
    assert page.locator("script, img, b").count() == 0
