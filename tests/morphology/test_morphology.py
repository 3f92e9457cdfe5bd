import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.morphology.analyser import Analyser, analyse_in_advance
from tagger.morphology.chain import WINDOW
from tagger.system.errors import ModelFileError
from tagger.text.packed import pack
from tests.modelfile.test_archive import rewrite
from tests.morphology import inflected

CORPUS = inflected.corpus(600, seed=1)


@pytest.fixture(scope="module")
def model():
    return tagger.train(CORPUS, preset="fast")


def rows_of(model, words, fixed=None):
    return [(t.text, t.lemma, t.upos, t.xpos, t.feats) for t in model.tag_tokens(words, fixed)]


def with_new_stems(count):
    chance = random.Random(2)
    return [inflected.rows(chance, inflected.NEW) for _ in range(count)]


def words_of(rows):
    return [row[0] for row in rows]


def test_new_words_get_their_lemmas_by_rule_and_their_features_by_agreement(model):
    assert model.columns == ("lemma", "upos", "xpos", "feats")
    for rows in with_new_stems(200):
        assert rows[2][0] not in model.vocabulary
        assert rows_of(model, words_of(rows)) == rows


def test_the_columns_of_a_token_agree_whatever_its_tag(model):
    met = {
        bundle
        for columns in CORPUS.columns
        for bundle in zip(columns["upos"], columns["xpos"], columns["feats"], strict=True)
    }
    chance = random.Random(3)
    for rows in with_new_stems(100):
        words = chance.sample(words_of(rows), len(rows))
        for token in model.tag_tokens(words, chance.choices(model.tags, k=len(words))):
            assert token.upos == token.tag
            assert (token.upos, token.xpos, None if token.feats == "_" else token.feats) in met


def test_the_tags_are_those_of_a_model_without_the_columns(model):
    plain = tagger.train(replace(CORPUS, columns=None), preset="fast")
    sentences = [words_of(rows)[::-1] for rows in with_new_stems(50)]
    assert plain.tag_sents(sentences) == model.tag_sents(sentences)
    token = plain.tag_tokens(["ta"])[0]
    assert (token.lemma, token.upos, token.xpos, token.feats) == (None, "DET", None, None)


def test_tagging_does_not_pay_for_them(model, monkeypatch):
    monkeypatch.delattr(Analyser, "analyse")
    assert model.tag(["ta"]) == model.tag_sents([["ta"]])[0] == [("ta", "DET")]
    [[token]] = model.tag_text("ta")
    with pytest.raises(AttributeError, match="analyse"):
        token.lemma  # noqa: B018


def test_the_tagset_says_which_column_is_the_tag():
    sentences = [s._replace(tags=c["xpos"]) for s, c in zip(CORPUS, CORPUS.columns, strict=True)]
    model = tagger.train(replace(CORPUS, sentences=sentences, tagset="xpos"), preset="fast")
    for rows in with_new_stems(20):
        assert rows_of(model, words_of(rows)) == rows
        assert [tag for _, tag in model.tag(words_of(rows))] == [row[3] for row in rows]


def test_a_lemma_column_of_a_table_is_learnt(tmp_path):
    table = "word\ttag\tlemma\n" + "".join(
        "".join("\t".join(row) + "\n" for row in zip(*s, c["lemma"], strict=True)) + "\n"
        for s, c in zip(CORPUS, CORPUS.columns, strict=True)
    )
    (tmp_path / "a.tsv").write_text(table)
    model = tagger.train(tagger.read_corpus(tmp_path / "a.tsv"), preset="fast")
    for rows in with_new_stems(20):
        tokens = model.tag_tokens(words_of(rows))
        assert [(t.lemma, t.feats) for t in tokens] == [(row[1], None) for row in rows]


def test_a_lexicon_or_a_fixed_tag_steers_the_lemma():
    model, words = tagger.load(), ["We", "saw", "and", "left"]
    assert [t.lemma for t in model.tag_tokens(words)][1::2] == ["see", "leave"]
    assert model.tag_tokens(words, [None, "NN", None, None])[1].lemma == "saw"
    assert model.with_lexicon({"left": "JJ"}).tag_tokens(words)[3].lemma == "left"


@pytest.mark.parametrize("word", ["McAllisters", "Zoë", "DeVries", "1,204.50", "0071", "3/4"])
def test_a_name_or_a_number_keeps_its_spelling(word):
    tag = "NNP" if word[0].isalpha() else "CD"
    assert tagger.load().tag_tokens(["Ask", word], [None, tag])[1].lemma == word


def test_any_word_in_a_sentence_of_any_length_gets_a_lemma(model):
    chance = random.Random(4)
    odd = ["_", "ek", "ge", "get", "İ", "🐐ek", "a" * 5000 + "ek", "ß" * 70, "\ud800", "a b", ""]
    words = chance.choices(odd + inflected.NEW, k=3 * WINDOW + 7)
    tokens = model.tag_tokens(words)
    assert [token.text for token in tokens] == words
    assert all(token.lemma and token.feats for token in tokens)


@pytest.mark.parametrize("is_in_advance", [False, True])
def test_neither_a_full_cache_nor_analysing_in_advance_changes_anything(model, is_in_advance):
    words = [word for rows in with_new_stems(2000) for word in words_of(rows)]
    lengths = [len(rows) for rows in with_new_stems(2000)]
    arguments = pack(words), pack(words), model.decode(words, lengths).states, lengths
    morphology = model.parameters.morphology
    lemmas, bundles = Analyser(morphology).analyse(*arguments)
    tables = analyse_in_advance(morphology) if is_in_advance else None
    again = Analyser(morphology, tables, cached_words=2 * WINDOW).analyse(*arguments)
    assert (again[0].strings, again[1].tolist()) == (lemmas.strings, bundles.tolist())


def test_threads_files_and_pickles_give_the_same(model, tmp_path):
    sentences = [words_of(rows)[::-1] for rows in with_new_stems(100)]
    expected = [rows_of(model, words) for words in sentences]
    model.save(tmp_path / "model")
    for copy in tagger.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(rows_of, [copy] * 100, sentences)) == expected
    token = pickle.loads(pickle.dumps(model.tag_tokens(sentences[0])[1]))
    assert (token.text, token.lemma, token.upos, token.xpos, token.feats) == expected[0][1]


@pytest.mark.parametrize("name", ["groups", "bundles", "entries", "edits"])
def test_a_file_with_an_index_out_of_range_is_refused(model, tmp_path, name):
    def change(arrays, _):
        array = arrays[f"morphology.{name}"]
        array.put(0, np.iinfo(array.dtype).max)

    model.save(tmp_path / "model")
    rewrite(tmp_path / "model", change)
    with pytest.raises(ModelFileError, match=f"{name}: index out of range"):
        tagger.load(tmp_path / "model")


def test_an_update_teaches_an_irregular_word(model):
    rows = [("ta", "ta", "DET", "D", "_"), ("mizek", "moz", "NOUN", "NP", "Number=Plur")]
    assert rows_of(model, words_of(rows)) != rows
    assert rows_of(tagger.update(model, inflected.corpus_of([rows])), words_of(rows)) == rows


def test_a_column_that_the_model_lacks_is_named(toy):
    sentences = toy.tokenizer.split("the cat")
    with pytest.raises(TaggerError, match="has no lemma"):
        toy.annotate(sentences, toy.decode(sentences.keys, sentences.lengths), ["lemma"])


@pytest.mark.parametrize(
    ("treebank", "part", "lemmas", "features"),
    [
        ("en_ewt", None, 0.975, 0.964),
        ("tr_imst", "train", 0.920, 0.885),
        ("fr_gsd", "dev", 0.974, 0.935),
        ("ru_gsd", "dev", 0.898, 0.800),
    ],
)
def test_accuracy(ud, treebank, part, lemmas, features):
    if part:
        model = tagger.train(tagger.read_corpus(ud(f"{treebank}-ud-{part}")))
    else:
        model = tagger.load("en-upos")
    scores = tagger.evaluate(model, tagger.read_corpus(ud(f"{treebank}-ud-test")))
    assert scores.lemma_accuracy >= lemmas
    assert scores.feats_accuracy >= features
