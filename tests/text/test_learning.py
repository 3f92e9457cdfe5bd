import json
from itertools import accumulate, product

import pytest

from tagger.corpora.corpus import read_corpus
from tagger.text.conventions import FIXED_SPACES, Conventions
from tagger.text.learning import learn_conventions
from tagger.text.lists import default_lists
from tagger.text.sentences import running_text
from tagger.text.tails import ACUTE
from tests.text.helpers import as_written, from_tokens, from_written, grouped, tokenizer_for


def test_nothing_to_learn_from_gives_the_default():
    default = Conventions(
        default_lists(), has_later_rules=True, digit_spaces=FIXED_SPACES, respellings={ACUTE: ""}
    )
    assert learn_conventions([]) == learn_conventions([[], [""]], [None, None]) == default


def test_slips_in_the_corpus_set_no_rule():
    slips = ["it|s late", "it|s here", "it|s fine", "we|re in", "two plumber|s", "got it. now"]
    tokenizer = from_written(*slips, *["its tail", "we were", "take it|."] * 3, *["can|not"] * 3)
    text = "its plumbers were there but cannot fix it."
    assert grouped(tokenizer.split(text)) == ["its plumbers were there but can not fix it ."]


def test_units_are_learnt_from_running_text():
    tokenizer = from_written("5|kg 3|km 8|pm 9|am 2|ft", "4th 5th 6th")
    assert grouped(tokenizer.split("7oz on the 19th")) == ["7 oz on the 19th"]


def test_ordinals_with_a_stop_are_learnt():
    german = from_tokens("am 3. Mai", "am 7. Juni", "im Jahr 1990 .")
    assert grouped(german.split("am 9. Juli 2001. Gut")) == ["am 9. Juli 2001 .", "Gut"]


def test_suffixes_that_split_off_are_found_on_new_words():
    stems = ["".join(letters) for letters in product("bkmt", "ae", "lr")]
    tokenizer = from_written(*(f"{stem}da+ki {stem}eski" for stem in stems))
    assert grouped(tokenizer.split("okuldaki upeski")) == ["okulda ki upeski"]


def test_a_rare_clitic_is_learnt_where_the_text_shows_it_touching():
    tokenizer = from_written(*["il m'|aime à five o'clock"] * 2, *["un mot " * 49 + "fin"] * 100)
    assert grouped(tokenizer.split("m'accuse tweeno'clock")) == ["m' accuse tweeno'clock"]


def test_sentences_with_and_without_running_text_mix():
    words, written = as_written("it is|n't")
    conventions = learn_conventions([["a", "-", "b"], words], [None, written])
    assert conventions.enclitics == ("n't",) and conventions.joints["A-A"]


def test_addresses_and_numbers_are_not_stored():
    line = "Call 555|-|0173 or 555-0199 or write to quentin-z@example.org|."
    stored = json.dumps(from_written(*[line] * 600).conventions.to_json())
    assert not any(private in stored for private in ("555", "0173", "quentin", "example"))


def learnt_from(corpus):
    return tokenizer_for([sentence.words for sentence in corpus], corpus.written)


def f1(gold, found):
    return 2 * len(gold & found) / (len(gold) + len(found))


@pytest.mark.parametrize(
    ("train", "test", "words", "sentences"),
    [
        ("en_ewt-ud-train", "en_ewt-ud-dev", 0.991, 0.88),
    ],
)
def test_real_treebanks(ud, train, test, words, sentences):
    tokenizer = learnt_from(read_corpus(ud(train)))
    assert len(json.dumps(tokenizer.conventions.to_json())) < 600_000
    written = read_corpus(ud(test)).written
    text, offsets = running_text(written)
    placed = list(zip(written, offsets, strict=True))
    batch = tokenizer.split(text)
    gold_words = {(at + start, at + end) for shown, at in placed for start, end in shown.spans}
    assert f1(gold_words, set(zip(batch.starts, batch.ends, strict=True))) > words
    bounds = zip(accumulate(batch.lengths), batch.lengths, strict=True)
    found = {(batch.starts[end - length], batch.ends[end - 1]) for end, length in bounds}
    assert f1({(at, at + len(shown.text)) for shown, at in placed}, found) > sentences


CONTESTED = "I don't owe the well-known boys' club $3.50 for its 'fine' work."


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("brown:dev", "I don't owe the well-known boys' club $3.50 for its ' fine ' work ."),
        (
            "treebank:train",
            "I do n't owe the well-known boys ' club $ 3.50 for its ` fine ' work .",
        ),
    ],
)
def test_conventions_of_nltk_corpora(nltk_corpora, name, expected):
    assert grouped(learnt_from(read_corpus(name)).split(CONTESTED), "keys") == [expected]


def test_conventions_of_ewt(ud):
    corpus = read_corpus(ud("en_ewt-ud-dev"))
    tokenizer = learnt_from(corpus)
    expected = "I do n't owe the well - known boys ' club $ 3.50 for its ' fine ' work ."
    assert grouped(tokenizer.split(CONTESTED)) == [expected]
    assert learnt_from(corpus).conventions == tokenizer.conventions
