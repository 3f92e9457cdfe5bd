import pytest

import tagger
from tagger.text.keys import MARKUP
from tests.text.helpers import from_tokens, grouped


def seen(tokenizer, text):
    """The keys that the tagger sees, sentence by sentence."""
    return [" ".join(s.replace(MARKUP, "").split()) for s in grouped(tokenizer.split(text), "keys")]


SAME = [
    ("I don&#39;t know", "I don't know"),
    ("I don&rsquo;t &quot;know&#x22;", 'I don\'t "know"'),
    ("salt &amp; pepper at a caf&eacute;", "salt & pepper at a café"),
    ("He stood and&nbsp;left.&nbsp;Then&#160;we did.", "He stood and left. Then we did."),
    ("&nbsp;We &nbsp; left&hellip;", "We left..."),
    ("See http://example.org/?a=1&amp;b=2 now", "See http://example.org/?a=1&b=2 now"),
    ("<i>Come home.</i>\n<i>I miss you.</i>", "Come home.\nI miss you."),
    ('<doc id="3">We left.</doc>', "We left."),
    ("<p>We left.</p><p>They stayed.</p>", "We left. They stayed."),
    (
        '"<b>Go</b>," said the <a\nhref="x" title="a > b">vet</a>\'s cat.',
        '"Go," said the vet\'s cat.',
    ),
    ("We<br/>left<!-- not yet --> <?x y?>home", "We left home"),
    ("See No. <b>5</b> and plan <i>B.</i>", "See No. 5 and plan B."),
    ("the good ca-\nt", "the good cat"),
    ("a commit-\r\n  tee met", "a committee met"),
    ("a commit\u00ad\ntee met", "a committee met"),
    ("a well-\nfed cat", "a well-fed cat"),
    ("an e-\nmail and an Anglo-\nSaxon", "an e-mail and an Anglo-Saxon"),
    ("full-\nand half-size", "full- and half-size"),
    ("I like\u200bthe cat", "I like the cat"),
    ("It was _her_ book, not _yours_.", "It was her book, not yours."),
    ('**Don\'t go.** "_Why?_" *She* sighs.', 'Don\'t go. "Why?" She sighs.'),
]


@pytest.mark.parametrize(("marked", "clean"), SAME)
def test_the_tagger_sees_the_clean_text(splitting, marked, clean):
    assert seen(splitting, marked) == seen(splitting, clean)


@pytest.mark.parametrize(("marked", "clean"), SAME)
def test_tags_are_those_of_the_clean_text(marked, clean):
    model = tagger.load()
    keys = iter(model.tokenizer.split(marked).keys)
    tags = [
        [t.tag for t in sentence if next(keys) != MARKUP] for sentence in model.tag_text(marked)
    ]
    assert tags == [[token.tag for token in sentence] for sentence in model.tag_text(clean)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("don&#39;t &amp; and&nbsp;left", ["do", "n&#39;t", "&amp;", "and&nbsp;", "left"]),
        ('<doc id="3">_a_</doc>', ['<doc id="3">', "_", "a", "_", "</doc>"]),
        ("commit-\ntee well-\nfed", ["commit-\ntee", "well", "-", "fed"]),
        ("<b>H</b>ello", ["<b>", "H", "</b>", "ello"]),
    ],
)
def test_tokens_keep_their_characters(splitting, text, words):
    assert splitting.split(text).words == words


@pytest.mark.parametrize(
    "text",
    [
        "a <b and c> d, x<3 and y>2",
        "<Ann Vole> <ann@example.org> <http://example.org> <<Notes>>",
        '<a\n\nhref="x">',
        "AT&T; &nosuchthing; R&D",
        "2*3 * snake_case *.txt http://example.org/a_ ****",
    ],
)
def test_what_only_looks_like_markup(splitting, text):
    assert MARKUP not in splitting.split(text).keys


def test_a_tag_goes_with_the_sentence_that_it_opens_or_closes(splitting):
    text = "<p><i>Go.</i></p> <p>She went. <img src=x>\n\n<hr>\n\nThe end"
    assert grouped(splitting.split(text)) == [
        "<p> <i> Go . </i> </p>",
        "<p> She went . <img src=x>",
        "<hr>",
        "The end",
    ]


def test_a_broken_compound_is_one_word_where_the_corpus_has_it_so():
    tokenizer = from_tokens("a well-known cat is well fed")
    assert tokenizer.split("well-\nknown well-\nfed").keys == ["well-known", "well-fed"]


def test_nothing_is_joined_across_lines_that_are_sentences(plain):
    assert grouped(plain.split_lines('commit-\ntee <a b="c">')) == ["commit -", 'tee <a b="c">']


def test_a_closing_single_quote_is_tagged_as_closing():
    [sentence] = tagger.load("en-penn").tag_text("‘Perhaps not,’ Alice replied.")
    assert [token.tag for token in sentence if token.text in "‘’"] == ["``", "''"]
