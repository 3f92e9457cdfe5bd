import random
from dataclasses import replace

import pytest

import tagger
from tagger.corpora.corpus import Corpus, Origin, TaggedSentence
from tagger.evaluation import evaluate, excerpts
from tagger.evaluation.report import Report
from tests.pages.looks import MARKUP, NARROW, cut_off, lowest_contrast, style


def page_of(corpus, *models, **options):
    return Report([evaluate(m, corpus) for m in models]).to_html(**options)


def cells(page, rows):
    return [row.split() for row in page.locator(rows).all_inner_texts()]


def scrolls_and_says_so(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.get_by_text("Scroll sideways").is_visible()


@pytest.fixture(scope="module")
def many_tags():
    """Scores with 120 tags and thousands of confusions."""
    rng = random.Random(0)
    tags = [f"T{number}+PPSS-TL" for number in range(120)]
    model = tagger.train([[(tag.lower(), tag)] for tag in tags] * 2, smoothing="none")
    words, gold = (rng.choices(tags, [1 / rank for rank in range(1, 121)], k=1500) for _ in "ab")
    return evaluate(model, [[(w.lower(), t)] for w, t in zip(words, gold, strict=True)])


def test_an_error_says_where_it_is_and_quotes_the_text_as_written(show, pets, treebank):
    path = treebank({"bark\tVERB": "bark\tNOUN"})
    page = show(page_of(tagger.read_corpus(path), pets))
    error = page.locator("section li")
    assert error.locator(".origin").inner_text() == "pets.conllu:12 · dog-2"
    assert path.read_text().splitlines()[12 - 1].startswith("3\tbarks\t")
    assert error.locator(".quote").inner_text() == "The dog barks."
    assert str(path.parent) not in page.content()


def test_a_cell_of_the_heat_map_leads_to_its_errors(show, toy):
    gold = [[("the", "DT"), (word, "DT"), ("sleeps", "VBZ")] for word in ("cat", "dog")]
    gold.append([("a", "DT"), ("bird", "NN"), ("jumped", "VBZ")])
    page = show(page_of(gold, toy))
    assert cells(page, ".headlines tr")[1] == ["Accuracy", "66.67%"]
    by_tag = cells(page, ".per-tag tbody tr")
    assert by_tag[0][:4] == ["DT", "5", "100.00%", "60.00%"]
    assert by_tag[-1][:4] == ["VBD", "0", "0.00%", "n/a"]
    assert page.locator(".calibration circle").count() >= 1
    assert [row[:4] for row in cells(page, ".ranking li")] == [
        ["DT", "as", "NN", "2"],
        ["VBZ", "as", "VBD", "1"],
    ]

    assert not scrolls_and_says_so(page)
    assert ["DT", "determiner"] in cells(page, "#glossary tr")

    column = page.locator(".heat-map th[scope=col]").all_inner_texts().index("NN")
    row = page.locator(".heat-map tr", has=page.locator("th[scope=row]", has_text="DT"))
    cell = row.locator("td").nth(column)
    assert cell.inner_text() == "2"
    cell.click()
    assert sorted(page.locator(":target mark").all_inner_texts()) == ["cat", "dog"]
    assert "the cat sleeps" in page.locator(":target").inner_text()
    assert 0 <= page.locator(":target").bounding_box()["y"] < 800


def test_a_long_list_keeps_its_heading_and_the_way_back_in_view(show, toy):
    corpus = [[("the", "DT"), ("cat", "DT")]] * 60
    page = show(Report([evaluate(toy, corpus)], language="en-GB").to_html(), width=390)
    page.locator("section li").nth(40).scroll_into_view_if_needed()
    assert 0 <= page.get_by_text("back to the confusions").bounding_box()["y"] < 50
    assert page.locator(".quote:lang(en-GB)").count() == page.locator(".quote").count()


def test_a_large_report_is_bounded_and_leads_to_all_the_rest(show, many_tags, monkeypatch):
    monkeypatch.setattr(excerpts, "MAX_CONFUSIONS", 490)
    monkeypatch.setattr(excerpts, "MAX_EXAMPLES", 600)
    page = show(Report([many_tags]).to_html("all.csv"))
    assert page.locator(".heat-map th[scope=col]").count() == excerpts.HEAT_MAP_TAGS
    assert page.locator(".per-tag tbody tr").count() == len(many_tags.per_tag) > 100
    assert page.locator("section mark").count() == 600
    on_map = sum(map(int, page.locator(".heat-map a").all_inner_texts()))
    assert f"account for {on_map:,} of the" in page.locator("figcaption").inner_text()

    sections = page.locator("section").evaluate_all("all => all.map(e => '#' + e.id)")
    assert page.locator(".ranking a").evaluate_all("all => all.map(a => a.hash)") == sections
    assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")
    rest = page.locator("section .rest").first.inner_text()
    assert f"of {many_tags.confusions[0].tokens}. All are in all.csv" in rest
    assert page.get_by_text(f"{len(many_tags.confusions) - 490} rarer confusions").is_visible()


def test_two_models_are_compared_by_tag_and_token_on_one_scale(show, toy):
    corpus = [[("the", "DT"), (word, "NN")] for word in ["cat"] * 9 + ["dog"]]
    first, second = (toy.with_lexicon({word: "VBD", "the": "DT"}) for word in ("cat", "dog"))
    page = show(page_of(corpus, replace(first, name="first"), replace(second, name="second")))
    assert page.get_by_text("Paired test").is_visible()
    assert page.get_by_text("second is better than first, by 40.00 points").is_visible()
    assert cells(page, ".differences tbody tr") == [["NN", "10", "1", "9", "+8", "+76.56"]]
    won, lost = page.locator(".only").all()
    won.locator("summary").click()
    assert won.locator("mark").all_inner_texts() == ["cat"] * 9
    assert lost.locator("mark").all_text_contents() == ["dog"]

    # On a scale of its own, each model's only confusion would be the hottest.
    hot, cool = page.locator(".heat-map td:has(a)").all()
    assert style(hot, "backgroundColor") != style(cool, "backgroundColor")
    cool.click()
    assert page.locator(":target mark").all_inner_texts() == ["dog"]


def test_lemmas_features_and_spans_appear_where_they_apply(show, pets, treebank):
    page = show(page_of(tagger.read_corpus(treebank({"\tcat\t": "\tcats\t"})), pets))
    assert ["Lemmas", "87.50%"] in cells(page, ".headlines tr")
    assert ["Features", "100.00%"] in cells(page, ".headlines tr")
    assert "Span" not in page.locator("main").inner_text()

    chunks = [[("the", "B-NP"), ("cat", "I-NP"), ("naps", "B-VP"), (".", "O")]]
    page = show(page_of(chunks, tagger.train(chunks, preset="counts")))
    assert cells(page, ".headlines tr")[1] == ["Span", "F1", "100.00%"]
    assert [row[:2] for row in cells(page, ".per-type tbody tr")] == [["NP", "1"], ["VP", "1"]]
    assert "Lemmas" not in page.locator("main").inner_text()


@pytest.mark.parametrize("window", [{}, *NARROW])
def test_a_comparison_is_readable(show, counts, sample, window):
    page = show(page_of(sample, counts, tagger.train(sample[:8], preset="counts")), **window)
    assert not cut_off(page)
    assert lowest_contrast(page) >= 4.5


@pytest.mark.parametrize("window", NARROW)
def test_a_wide_map_keeps_its_labels_and_no_table_is_clipped(show, many_tags, monkeypatch, window):
    monkeypatch.setattr(excerpts, "MAX_CONFUSIONS", 60)
    monkeypatch.setattr(excerpts, "MAX_EXAMPLES", 60)
    page = show(Report([many_tags]).to_html(), **window)
    assert not cut_off(page)
    assert scrolls_and_says_so(page) == ("media" not in window)
    page.locator(".scrolls").evaluate("e => e.scrollLeft = e.scrollWidth")
    assert 0 <= page.locator(".heat-map th[scope=row]").first.bounding_box()["x"] < 20
    assert page.locator(".per-tag tr").last.is_visible() == ("media" in window)


def test_markup_stays_text(show, markup_model):
    corpus = Corpus(
        [TaggedSentence(MARKUP, MARKUP[1:] + MARKUP[:1])],
        sources=("</title><b>",),
        origins=[Origin("<img>.conllu", range(1, 6), MARKUP[0])],
    )
    steered = markup_model.with_lexicon({MARKUP[0]: MARKUP[1]})
    scores = [evaluate(model, corpus) for model in (markup_model, steered)]
    page = show(Report(scores, lexicon="<b>.txt", language='"><b>').to_html("<b>.csv"))
    assert page.title() == "Evaluation on </title><b>"
    assert set(page.locator("section mark").all_inner_texts()) == set(MARKUP)
    assert f"<img>.conllu:1 · {MARKUP[0]}" in page.locator(".origin").all_text_contents()
    assert page.get_by_text("Tagged with the lexicon <b>.txt").is_visible()
    assert page.locator("script, img, b").count() == 0
