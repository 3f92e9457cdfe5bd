"""The pages in a real browser. `show` also fails a page that asks the network for anything."""

import random
from itertools import pairwise

import pytest

import tagger
from tagger.cli import main
from tagger.corpora.corpus import Corpus, TaggedSentence
from tagger.evaluation import evaluate
from tagger.evaluation.explanation import explain
from tagger.evaluation.report import Report
from tagger.evaluation.report_page import HEAT_MAP_TAGS, MAX_EXAMPLES, report_page
from tagger.evaluation.trellis_page import trellis_page
from tagger.formats.html import DOUBTFUL_BELOW
from tagger.formats.tag_names import TAG_NAMES

MARKUP = ["<script>alert(1)</script>", '"><img>', "&amp;", "</svg><b>", "{{7*7}}"]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def style(element, name):
    return element.evaluate(f"e => getComputedStyle(e).{name}")


@pytest.fixture
def tagged_page(show, tmp_path):
    def tagged_page(model, text, *options):
        source, saved, out = (tmp_path / name for name in ("in.txt", "m.tagger", "out.html"))
        source.write_text(text, encoding="utf-8")
        model.save(saved)
        arguments = ["tag", source, "-m", saved, "--format", "html", "-o", out, *options]
        assert main(list(map(str, arguments))) == 0
        return show(out.read_text(encoding="utf-8"))

    return tagged_page


@pytest.fixture(scope="module")
def markup_model():
    """Its words and its tags are all markup."""
    return tagger.train([list(zip(MARKUP, MARKUP, strict=True))] * 3, preset="counts")


def test_tagged_text_is_coloured_named_and_marked_where_doubtful(tagged_page, counts):
    text = "The library opens at nine. Zorbs blick the café."
    tokens = [token for s in counts.tag_text(text, confidence=True) for token in s]
    page = tagged_page(counts, text)
    shown = page.locator("ruby").all()
    assert [ruby.inner_text().split() for ruby in shown] == [list(token[:2]) for token in tokens]
    assert shown[1].get_attribute("title").startswith("NN: noun, singular or mass (")
    assert len({style(ruby, "backgroundColor") for ruby in shown[:4]}) == 4
    dashed = [style(ruby, "outlineStyle") == "dashed" for ruby in shown]
    assert dashed == [token.confidence < DOUBTFUL_BELOW for token in tokens]
    assert set(dashed) == {True, False}
    assert page.get_by_text("adjective").is_visible()


@pytest.mark.parametrize("name", ["en-penn", "en-upos"])
def test_every_bundled_tag_is_spelled_out(name):
    assert set(tagger.load(name).tags) <= TAG_NAMES.keys()


def test_the_legend_is_hidden_where_colours_do_not_mean_its_classes(tagged_page):
    model = tagger.train([[("kedi", "Ncs"), ("uyur", "Vm3")]], preset="counts")
    page = tagged_page(model, "kedi uyur")
    assert not page.get_by_text("adjective").is_visible()
    assert page.get_by_text("under 90% sure").is_visible()


def test_a_long_word_does_not_widen_the_page(tagged_page, counts):
    assert not scrolls_sideways(tagged_page(counts, "The " + "x" * 2000 + " opens."))


def test_a_notebook_shows_the_same_and_restyles_nothing_else(show, tagged_page, counts):
    def looks(page):
        rubies = page.locator(".hmm-tagger ruby").all()
        return [(r.inner_text(), r.get_attribute("title"), style(r, "background")) for r in rubies]

    text = "Zorbs water the tomatoes."
    expected = looks(tagged_page(counts, text))
    fragment = counts.tag_text(text, confidence=True)._repr_html_()
    page = show(f'<meta charset="utf-8"><ruby id="other" class="noun">cell</ruby>{fragment}')
    assert len(expected) == 5
    assert looks(page) == expected
    assert style(page.locator("#other"), "backgroundColor") == "rgba(0, 0, 0, 0)"


def test_a_cell_of_the_heat_map_leads_to_its_errors(show, toy):
    gold = [[("the", "DT"), (word, "DT"), ("sleeps", "VBZ")] for word in ("cat", "dog")]
    gold.append([("a", "DT"), ("bird", "NN"), ("jumped", "VBZ")])
    page = show(report_page(Report([evaluate(toy, gold)])))
    assert page.locator(".headlines tr").nth(1).inner_text().split() == ["Accuracy", "66.67%"]
    assert page.locator(".per-tag tr").nth(1).inner_text().split()[:4] == [
        "DT", "5", "100.00%", "60.00%",
    ]  # fmt: skip
    assert page.locator(".calibration circle").count() >= 1

    column = page.locator(".heat-map th[scope=col]").all_inner_texts().index("NN")
    row = page.locator(".heat-map tr", has=page.locator("th[scope=row]", has_text="DT"))
    cell = row.locator("td").nth(column)
    assert cell.inner_text() == "2"
    cell.click()
    assert sorted(page.locator(":target mark").all_inner_texts()) == ["cat", "dog"]
    assert "the cat sleeps" in page.locator(":target").inner_text()
    assert 0 <= page.locator(":target").bounding_box()["y"] < 800


def test_a_report_on_hundreds_of_tags_stays_readable_and_bounded(show):
    rng = random.Random(0)
    tags = [f"T{number}-TL" for number in range(400)]
    model = tagger.train([[(tag.lower(), tag)] for tag in tags] * 2, smoothing="none")
    weights = [1 / rank for rank in range(1, 401)]
    words, gold = (rng.choices(tags, weights, k=8000) for _ in range(2))
    scores = evaluate(model, [[(w.lower(), t)] for w, t in zip(words, gold, strict=True)])
    page = show(report_page(Report([scores])))
    assert page.locator(".heat-map th[scope=col]").count() == HEAT_MAP_TAGS
    assert page.locator(".heat-map").bounding_box()["width"] < 1024
    assert page.locator(".per-tag tr").count() == 1 + len(scores.per_tag) > 300
    assert page.locator("mark").count() == MAX_EXAMPLES
    on_map = sum(map(int, page.locator(".heat-map a").all_inner_texts()))
    assert f"account for {on_map:,} of the" in page.locator("main").inner_text()
    has_errors = "a => a.hash.split('-').length < 3 || document.querySelector(a.hash + ' mark')"
    assert page.evaluate(f"[...document.links].every({has_errors})")
    page.set_viewport_size({"width": 380, "height": 700})
    assert not scrolls_sideways(page)


def test_each_compared_model_has_its_own_errors(show, toy, toy_corpus):
    models = [toy, toy.with_lexicon({"cat": "VBD", "the": "DT", "sleeps": "VBZ"})]
    page = show(report_page(Report([evaluate(model, toy_corpus) for model in models])))
    assert page.get_by_text("No errors.").count() == 1
    assert page.get_by_text("Paired test").is_visible()
    page.locator(".heat-map a").click()
    assert page.locator(":target mark").all_inner_texts() == ["cat"]


def test_the_trellis_joins_the_chosen_tags_and_nothing_overlaps(show, counts):
    [sentence] = explain(counts, "Zorbs water internationalisation blicks.", n_best=10)
    page = show(trellis_page([sentence], "counts"))
    chosen = page.locator(".node.chosen .tag").all_text_contents()
    assert chosen == [word.tag for word in sentence.words]
    nodes = [frame.bounding_box() for frame in page.locator(".node.chosen .frame").all()]
    edges = [edge.bounding_box() for edge in page.locator(".edge.chosen").all()]
    edges.sort(key=lambda box: box["x"])
    for left, edge, right in zip(nodes[:-1], edges, nodes[1:], strict=True):
        gap = left["x"] + left["width"], right["x"]
        assert (edge["x"], edge["x"] + edge["width"]) == pytest.approx(gap, abs=10)
        heights = [node["y"] + node["height"] / 2 for node in (left, right)]
        assert edge["y"] + edge["height"] / 2 == pytest.approx(sum(heights) / 2, abs=2)
    assert page.locator(".edge:not(.chosen)").count() > 0
    assert page.locator(".paths tr").count() == 1 + 10
    for line in (".word", ".evidence"):
        boxes = [text.bounding_box() for text in page.locator(line).all()]
        assert all(a["x"] + a["width"] < b["x"] for a, b in pairwise(boxes))


def test_markup_stays_text_in_tagged_text(tagged_page, markup_model):
    page = tagged_page(markup_model, " ".join(MARKUP), "--input", "tokens")
    assert page.locator("ruby").all_text_contents() == [word + word for word in MARKUP]
    assert page.locator("script, img, b").count() == 0


def test_markup_stays_text_in_a_report(show, markup_model):
    corpus = Corpus([TaggedSentence(MARKUP, MARKUP[1:] + MARKUP[:1])], sources=("</title><b>",))
    page = show(report_page(Report([evaluate(markup_model, corpus)])))
    assert page.title() == "Evaluation on </title><b>"
    assert sorted(page.locator("mark").all_inner_texts()) == sorted(MARKUP)
    assert page.locator(".heat-map th[scope=row]").all_inner_texts() == sorted(MARKUP)
    assert page.locator("script, img, b").count() == 0


def test_markup_stays_text_in_a_trellis(show, markup_model):
    explanations = explain(markup_model, " ".join(MARKUP))
    page = show(trellis_page(explanations, "<b>"))
    assert "".join(page.locator(".word").all_text_contents()) == "".join(MARKUP)
    assert set(page.locator(".tag").all_text_contents()) <= set(MARKUP)
    assert page.locator("script, img, b").count() == 0
