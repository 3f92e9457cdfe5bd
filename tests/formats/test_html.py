import random
from xml.etree import ElementTree

from tagger.formats.html import NOTEBOOK_TOKENS, colour_of, notebook_html, sentences_html


def read_back(html):
    root = ElementTree.fromstring(f"<div>{html}</div>")
    return [[(ruby.text, ruby.find("rt").text) for ruby in p] for p in root.findall("p")]


def test_any_words_and_tags_come_back_as_text():
    rng = random.Random(0)
    pieces = ["<", ">", "&", '"', "'", "&amp;", "</ruby>", "<script>", "é", "字", "x"]

    def text():
        return "".join(rng.choices(pieces, k=rng.randint(1, 4)))

    sentences = [[(text(), text()) for _ in range(rng.randint(0, 5))] for _ in range(100)]
    words, tags = zip(*(pair for sentence in sentences for pair in sentence), strict=True)
    assert read_back(sentences_html(words, tags, list(map(len, sentences)), None)) == sentences


def test_a_sentence_is_written_the_same_in_any_batch():
    words, tags, confidence = ["a", "b", "c"], ["DT", "Foo", "Bar"], [1.0, 0.3, 0.95]
    first = sentences_html(words[:1], tags[:1], [1], confidence[:1])
    second = sentences_html(words[1:], tags[1:], [2], confidence[1:])
    assert sentences_html(words, tags, [1, 2], confidence) == first + second


def test_only_tokens_under_the_threshold_are_doubtful():
    html = sentences_html(list("abcd"), ["NN"] * 4, [4], [0.2, 0.899, 0.9, 1.0])
    marks = ["doubtful" in ruby.get("class") for ruby in ElementTree.fromstring(html)]
    assert marks == [True, True, False, False]


def test_related_tags_share_a_colour():
    assert colour_of("NOUN") == colour_of("NNS") == colour_of("NN-TL") != colour_of("VBD")
    assert colour_of("Ncms") == colour_of("Ncfp")


def test_a_notebook_shows_the_start_of_a_long_text_and_counts_the_rest():
    size = NOTEBOOK_TOKENS + 1234
    html = notebook_html(["a"] * size, ["DT"] * size, [3, size - 3], [1.0] * size)
    assert html.count("<ruby") == NOTEBOOK_TOKENS
    assert "1,234 more tokens" in html
    assert "more tokens" not in notebook_html(["a"], ["DT"], [1], None)


def test_browns_tags_take_the_colours_of_their_classes():
    brown = ["AT", "NP$-TL", "BEZ*", "PPSS+MD", "JJT", "CS", "--", ".-HL"]
    penn = ["DT", "NNP", "MD", "PRP", "JJS", "IN", ":", "."]
    assert list(map(colour_of, brown)) == list(map(colour_of, penn))
