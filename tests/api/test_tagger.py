import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tests import language


@pytest.fixture(scope="module")
def english():
    return tagger.load()


def tags_of(model, text, **options):
    return " ".join(tag for _, tag in model.tag(text.split(" "), **options))


@pytest.mark.parametrize("preset", ["counts", "fast", "accurate"])
def test_an_unknown_word_takes_its_tag_from_context(toy_corpus, preset):
    model = tagger.train(toy_corpus, preset=preset)
    assert tags_of(model, "the wombat sleeps .") == "DT NN VBZ ."


def test_empty_in_empty_out(toy):
    assert toy.tag([]) == toy.tag_sents([]) == toy.tag_text("") == toy.tag_text(" \t\n") == []
    assert toy.tag_sents([["cat"], []]) == [[("cat", "NN")], []]
    assert toy.tag_sents([[], []]) == list(toy.tag_texts(["", " "])) == [[], []]
    assert toy.tag_tokens([]) == []
    assert toy.n_best([], 2) == [([], 1.0)]


@pytest.mark.parametrize("call", [lambda m: m.tag("cat"), lambda m: m.tag_sents(["the cat"])])
def test_a_string_is_not_a_sentence(toy, call):
    with pytest.raises(TypeError, match="tag_text"):
        call(toy)


@pytest.mark.parametrize("token", [None, 3, b"cat", ("cat", "NN"), ["cat"]])
def test_a_token_must_be_a_string(toy, token):
    with pytest.raises(TypeError, match="a token must be a string"):
        toy.tag(["the", token])


def test_any_string_is_a_token_and_comes_back_as_it_was(english):
    odd = ["", " ", "\0", "a\0b", "a", "b", "\ud800", "İ", "ß", "ﬁ", "\u00ad", "😀", "a" * 200_000]
    for words in (odd, odd[::-1], [""], ["", ""], ["\0"]):
        (tagged,) = english.tag_sents([words])
        assert [word for word, _ in tagged] == words
        assert tagged == english.tag(words)


def test_a_sentence_is_tagged_the_same_whatever_is_tagged_with_it(invented):
    sentences = language.untagged(language.sentences(300, seed=2))
    words = [word for sentence in sentences for word in sentence]
    together = invented.decode(words, list(map(len, sentences)), confidence=True)
    alone = [token for sentence in sentences for token in invented.tag_tokens(sentence)]
    assert together.tags == [token.tag for token in alone]
    assert together.confidence.tolist() == [token.confidence for token in alone]
    assert invented.tag_sents(map(iter, sentences)) == [invented.tag(s) for s in sentences]


def test_a_generator_may_fill_one_list_again_and_again(toy):
    def refilled(words):
        for sentence in sentences:
            words[:] = sentence
            yield words

    sentences = [["the", "cat"], ["a", "dog", "walked"], [], ["a\0b"]]
    assert toy.tag_sents(refilled([])) == list(map(toy.tag, sentences))


def test_batches_keep_the_sentences_in_order(invented, monkeypatch):
    sentences = [[], *language.untagged(language.sentences(50, seed=2)), []]
    expected = invented.tag_sents(sentences)
    monkeypatch.setattr("tagger.api.batches.BATCH_TOKENS", 20)
    assert invented.tag_sents(sentences) == expected


@pytest.mark.parametrize("seed", range(10))
def test_records_are_tagged_as_if_one_by_one(english, seed):
    chance = random.Random(seed)
    pieces = [
        "Dr.",
        "It",
        "rains",
        "don't",
        '"',
        ".",
        "?",
        "1.",
        "-",
        "#",
        ":",
        "é",
        "\ufeff",
        "😀",
    ]
    gaps = ["", " ", " ", " ", "\n", "\r", "\n\n"]
    records = [
        "".join(chance.choice(gaps) + chance.choice(pieces) for _ in range(chance.randrange(8)))
        + chance.choice(gaps)
        for _ in range(60)
    ]
    expected = [english.tag_text(record, confidence=True) for record in records]
    assert list(english.tag_texts(records, confidence=True)) == expected


def test_records_are_read_lazily(toy):
    numbers = itertools.count()
    results = toy.tag_texts(f"the cat {number}" for number in numbers)
    assert next(results)[0][2].text == "0"
    assert next(numbers) == 1


@pytest.mark.parametrize("recase", [str.title, str.upper, str.lower])
def test_ordinary_words_keep_their_tags_in_any_casing(english, recase):
    text = "The old farmer sells fresh vegetables at the market"
    assert tags_of(english, recase(text)) == "DT JJ NN VBZ JJ NNS IN DT NN"


def test_a_new_word_in_a_headline_is_ordinary_if_it_begins_with_an_ordinary_one(english):
    assert not {"waterers", "Waterers", "Zqorx"} & english.vocabulary.keys()
    tags = tags_of(english, "The Old Man Sells Waterers To Zqorx")
    assert tags == "DT JJ NN VBZ NNS IN NNP"


def test_a_run_of_names_is_not_a_headline(english):
    assert tags_of(english, "George Walker Bush") == "NNP NNP NNP"


def test_typographic_spellings_are_tagged_like_plain_ones(english):
    plain = 'She said " I do n\'t like the café " ( twice ) .'
    fancy = "She said “ I do n’t like the cafe\u0301 ” -LRB- twice -RRB- ."
    assert tags_of(english, fancy) == tags_of(english, plain)
    assert tags_of(english, plain).split()[2::7] == ["``", "''"]


def test_turkish_capitals_find_their_lower_case_forms():
    corpus = [[("ışık", "NOUN")], [("istanbul", "PROPN")]] * 3 + [[("git", "VERB")]] * 6
    model = tagger.train(corpus, preset="counts")
    assert [model.evidence(word).source for word in ("Işık", "İstanbul")] == ["another casing"] * 2
    assert [tags_of(model, word) for word in ("Işık", "İstanbul")] == ["NOUN", "PROPN"]


def test_a_corpus_in_lower_case_serves_text_in_any_case(invented):
    sentences = language.sentences(300, seed=6)
    capitalised = [[(s[0][0].title(), s[0][1]), *s[1:]] for s in sentences]
    assert (
        language.accuracy(invented, capitalised) >= language.accuracy(invented, sentences) - 0.002
    )


def test_a_sentence_of_a_million_tokens(invented):
    sentence = [
        word for words in language.untagged(language.sentences(10, seed=3)) for word in words
    ]
    period, repeats = len(sentence), 1_000_000 // len(sentence) + 1
    long = invented.decode(sentence * repeats, [period * repeats], confidence=True)
    short = invented.decode(sentence * 3, [period * 3], confidence=True)
    assert long.tags[period:-period] == short.tags[period:-period] * (repeats - 2)
    expected = np.tile(short.confidence[period:-period], repeats - 2)
    np.testing.assert_allclose(long.confidence[period:-period], expected, atol=1e-3)


def test_alternatives_are_ranked_and_sum_to_one(english):
    doubtful = 0
    for sentence in language.untagged(language.sentences(30, seed=4)):
        for token in english.tag_tokens(sentence):
            probabilities = [probability for _, probability in token.alternatives]
            assert probabilities == sorted(probabilities, reverse=True)
            assert sum(probabilities) == pytest.approx(1)
            assert dict(token.alternatives)[token.tag] == token.confidence
            doubtful += token.confidence < 0.9
    assert doubtful > 5


def test_the_first_of_the_n_best_is_the_tagging(english):
    for sentence in language.untagged(language.sentences(30, seed=4)):
        paths, probabilities = zip(*english.n_best(sentence, 4), strict=True)
        assert paths[0] == [tag for _, tag in english.tag(sentence)]
        assert list(probabilities) == sorted(probabilities, reverse=True)
        assert 0 < sum(probabilities) <= 1 + 1e-9


def test_a_fixed_tag_steers_its_neighbours(english):
    assert tags_of(english, "They can fish .") == "PRP MD VB ."
    steered = tags_of(english, "They can fish .", fixed=[None, "VBP", None, None])
    assert steered in ("PRP VBP NN .", "PRP VBP NNS .")
    assert tags_of(english.with_lexicon({"can": ["VBP"]}), "They can fish .") == steered


def test_any_tag_can_be_forced_on_any_word(english):
    for tag in english.tags:
        token = english.tag_tokens(["the", "the", "end"], fixed=[None, tag, None])[1]
        assert (token.tag, token.confidence) == (tag, 1)


@pytest.mark.parametrize(
    ("fixed", "message"),
    [(["XX", None], "no tag 'XX'"), ([[], None], "at least one"), (["DT"], "each of 2 words")],
)
def test_bad_constraints_are_refused(toy, fixed, message):
    with pytest.raises(TaggerError, match=message):
        toy.tag(["the", "cat"], fixed=fixed)


def test_one_model_serves_threads_and_other_processes(invented):
    texts = [language.untagged(language.sentences(200, seed)) for seed in range(8)]
    fresh = pickle.loads(pickle.dumps(invented))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.tag_sents, texts)) == list(map(invented.tag_sents, texts))
