"""The markup of tagged text. The other files here test how it looks in a browser."""

import random
import re
from xml.etree import ElementTree

import pytest

import tagger
from tagger.pages.tag_names import colour_of, meaning_of
from tagger.pages.tagged_text import NOTEBOOK_TOKENS, Page, notebook_fragment
from tagger.pages.tokens import passage
from tagger.text.sentences import Sentences


def written(text, tags, confidence=None, **model):
    """Each run of characters other than white space is a token."""
    found = list(re.finditer(r"\S+", text))
    words, starts, ends = (
        [part(m) for m in found] for part in (re.Match.group, re.Match.start, re.Match.end)
    )
    sentences = Sentences(words, words, starts, ends, [len(words)])
    return passage(sentences, tags, confidence, text=text, **model)


def parsed(html):
    return ElementTree.fromstring(f"<div><p>{html}</p></div>")


def tokens(root):
    return [
        ("".join(span.itertext()), span.find("i").get("data-tag")) for span in root.iter("span")
    ]


def test_any_text_and_tags_come_back_as_they_were():
    rng = random.Random(0)
    pieces = ["<", ">", "&", '"', "'", "&amp;", "</span>", "<script>", "é", "字", "ש", "x"]
    gaps = [" ", " ", "  ", "\t", "\n", "\n\n", "\n\n\n  "]
    words, tags = (["".join(rng.choices(pieces, k=3)) for _ in range(300)] for _ in range(2))
    text = "".join(rng.choice(gaps) + word for word in words)
    root = parsed(written(text, tags))
    assert tokens(root) == list(zip(words, tags, strict=True))
    assert "\n\n".join("".join(p.itertext()) for p in root) == text


def test_words_without_a_text_get_a_paragraph_for_each_sentence():
    words = ["12 000", "b", "c"]
    html = passage(Sentences(words, words, [], [], [2, 0, 1]), ["CD", "NN", "VB"], None)
    assert [tokens(p) for p in parsed(html) if len(p)] == [
        [("12 000", "CD"), ("b", "NN")],
        [("c", "VB")],
    ]


def test_a_multiword_token_is_shown_once_with_all_its_tags():
    words = ["de", "le", "pain"]
    sentences = Sentences(words, words, [0, 0, 3], [2, 2, 7], [3])
    html = passage(sentences, ["ADP", "DET", "NOUN"], [1, 0.5, 1], text="du pain")
    assert tokens(parsed(html)) == [("du", "ADP + DET"), ("pain", "NOUN")]
    assert "“le” DET: determiner (50% sure)" in html


def test_a_page_is_the_same_however_its_text_is_cut():
    def page(*passages):
        page = Page()
        return b"".join([page.start(), *(page.add(p.encode()) for p in passages), page.end()])

    whole = page(written("a b\n\nc d", ["DT", "Foo", "DT", "NN"], [0.1, 1, 0.3, 0.2]))
    first = written("a b\n\nc ", ["DT", "Foo", "DT"], [0.1, 1, 0.3])
    assert page(first, written("d", ["NN"], [0.2])) == whole
    assert re.findall(rb'id="doubtful-(\d)"', whole) == [b"1", b"2", b"3", b"4"]


def test_only_tokens_under_the_threshold_are_doubtful():
    root = parsed(written("a b c d", ["NN"] * 4, [0.2, 0.899, 0.9, 1.0]))
    assert ["doubtful" in span.get("class") for span in root[0]] == [True, True, False, False]


def test_a_word_in_a_script_that_the_model_lacks_is_doubtful_however_sure():
    text = "мир ｍｉｒ 1990 مرحبا 世界"
    vocabulary = ["и", "я"] * 500 + ["a"] * 9 + ["و"]
    spans = parsed(written(text, ["X"] * 5, [1] * 5, language="ru", vocabulary=vocabulary))[0]
    assert ["doubtful" in span.get("class") for span in spans] == [False] * 3 + [True] * 2
    assert [span.get("lang") for span in spans] == ["ru"] * 3 + [None] * 2
    assert spans[3].get("title").endswith("(a guess: the model does not know this script)")


def test_a_notebook_shows_the_start_of_a_long_text_and_counts_the_rest():
    size = NOTEBOOK_TOKENS + 1234
    many = [tagger.Token("a", "DT", 2 * i, 2 * i + 1) for i in range(size)]
    for text in ("a " * size, None):
        html = notebook_fragment([many[:3], many[3:]], text)
        assert html.count("<i data-tag") == NOTEBOOK_TOKENS
        assert "a a" not in html.partition("</style>")[2]
        assert "1,234 more tokens" in html
    assert "more tokens" not in notebook_fragment([many[:1]], "a")


def test_a_notebook_shows_the_tokens_of_a_list_that_was_changed(toy):
    tagged = toy.tag_text("the cat")
    tagged += toy.tag_text("a bird")
    assert re.findall(r">(\w+)<i ", tagged._repr_html_()) == ["the", "cat", "a", "bird"]


def test_a_notebook_shows_a_contraction_with_the_tags_of_its_words(tmp_path):
    rows = ["1-2 du _ _", "1 de _ ADP", "2 le _ DET", "3 pain _ NOUN"]
    lines = "".join(f"{row} _ _ _ _ _ _\n".replace(" ", "\t") for row in rows)
    (tmp_path / "a.conllu").write_text(f"# text = du pain\n{lines}\n" * 3)
    model = tagger.train(tagger.read_corpus(tmp_path / "a.conllu"), preset="counts")
    assert '>du<i data-tag="ADP + DET">' in model.tag_text("du pain")._repr_html_()


def test_related_tags_share_a_colour():
    assert colour_of("NOUN") == colour_of("NNS") == colour_of("NN-TL") != colour_of("VBD")
    assert colour_of("Ncms") == colour_of("Ncfp")
    assert colour_of("B-NP") == colour_of("I-NP") != colour_of("B-VP")


def test_stts_tags_take_the_colours_of_their_classes():
    stts = ["ART", "NE", "VVFIN", "VAFIN", "APPRART", "ADJA", "$(", "$."]
    upos = ["DET", "PROPN", "VERB", "AUX", "ADP", "ADJ", "PUNCT", "PUNCT"]
    assert list(map(colour_of, stts)) == list(map(colour_of, upos))


def test_browns_tags_take_the_colours_of_their_classes():
    brown = ["AT", "NP$-TL", "BEZ*", "PPSS+MD", "JJT", "CS", "--", ".-HL"]
    penn = ["DT", "NNP", "MD", "PRP", "JJS", "IN", ":", "."]
    assert list(map(colour_of, brown)) == list(map(colour_of, penn))


@pytest.mark.parametrize("name", ["en-penn", "en-upos"])
def test_every_bundled_tag_has_a_meaning(name):
    assert all(map(meaning_of, tagger.load(name).tags))


def test_browns_tags_have_meanings_made_of_their_parts(nltk_corpora):
    tags = {tag for sentence in tagger.read_corpus("brown:dev") for tag in sentence.tags}
    assert len(tags) > 200
    assert [tag for tag in tags if not meaning_of(tag)] == []
    assert meaning_of("NP$-TL") == "proper noun, singular, possessive, in a title"
    assert meaning_of("PP$") == "possessive before a noun"
    assert meaning_of("NN+Foo") is meaning_of("NN+" * 5000) is None
