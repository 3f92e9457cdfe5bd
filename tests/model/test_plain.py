"""The export of A, B and π, against counting by hand and against the tagger itself."""

import csv
import io
import math
from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger.cli import main
from tagger.model.record import Detail
from tagger.model.settings import NO_PRUNING
from tests import language


def test_the_matrices_of_a_toy_are_its_counts_plus_k(toy_corpus):
    model = tagger.train(toy_corpus, smoothing="add-k", k=1)
    hmm = model.to_hmm()
    assert hmm.states == (".", "DT", "NN", "VBD", "VBZ", "</s>")
    assert hmm.start[:5] == pytest.approx(np.array([1, 4, 1, 1, 1]) / 8)
    assert hmm.transitions[2] == pytest.approx(np.array([1, 1, 1, 3, 2, 1]) / 9)
    assert hmm.emissions[1, hmm.symbols.index("the")] == pytest.approx(3 / 13)
    assert hmm.emissions[1, hmm.symbols.index("<unk>")] == pytest.approx(1 / 13)
    assert model.observations(["the", "wombat", "yak"]) == ["the", "<unk>", "<unk>", "</s>"]


def test_the_likelihood_without_smoothing_is_a_product_of_frequencies(toy_corpus):
    model = tagger.train(toy_corpus, smoothing="none")
    expected = math.log(2 / 3 * 1 / 3 * 1 / 3)  # the; cat; VBZ after NN
    assert model.log_likelihood(["the", "cat", "sleeps", "."]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "options", [{"smoothing": "none"}, {"smoothing": "add-k", "k": 0.1}, {"smoothing": "add-k"}]
)
def test_the_general_hmm_agrees_with_a_textbook_tagger_on_the_treebank(nltk_corpora, options):
    model = tagger.train(tagger.read_corpus("treebank:train"), **options)
    hmm, unknown = model.to_hmm(), 0
    test = [sentence.words for sentence in tagger.read_corpus("treebank:test")]
    for words in test:
        observed = model.observations(words)
        unknown += observed.count("<unk>")
        assert hmm.viterbi(observed).path == [*(tag for _, tag in model.tag(words)), "</s>"]
        likelihood = hmm.log_likelihood(observed)
        assert model.log_likelihood(words) == pytest.approx(likelihood, abs=1e-6)
    assert unknown > 500

    # The decoder's own forward pass has b(w | t) / P(w).
    decoder = replace(model, pruning=NO_PRUNING).decoder
    for words in test[:20]:
        record = decoder.decode(words, [len(words)], detail=Detail.EMISSIONS).record
        symbols = [hmm.symbols.index(symbol) for symbol in model.observations(words)[:-1]]
        scale = np.log(decoder.state_prior @ hmm.emissions[:-1, symbols]).sum()
        assert record.log_likelihoods + scale == pytest.approx(model.log_likelihood(words), 1e-5)


def test_any_model_exports_a_working_hmm(invented):
    hmm, right = invented.to_hmm(), []
    for sentence in language.sentences(100, seed=3):
        words, tags = zip(*sentence, strict=True)
        path, _ = hmm.viterbi(invented.observations(words))
        right += [found == tag for found, tag in zip(path, tags, strict=False)]
        assert invented.log_likelihood(words) == pytest.approx(
            hmm.log_likelihood(invented.observations(words))
        )
    assert np.mean(right) > 0.8


def test_words_and_tags_that_look_like_our_symbols_stay_apart():
    model = tagger.train([[("<unk>", "</s>"), ("</s>", "X")]], smoothing="add-k")
    assert len(set(model.observations(["<unk>", "</s>", "new"]))) == 4
    assert len(set(model.to_hmm().states)) == 3


def test_info_prints_labelled_matrices_that_a_spreadsheet_will_not_run(tmp_path, capsys):
    model = tagger.train([[("=SUM(A1)", "X"), ("a,b", ",")]], smoothing="add-k")
    model.save(tmp_path / "m")

    def matrix(name):
        assert main(["info", "-m", str(tmp_path / "m"), "--matrix", name]) == 0
        header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
        return header[1:], [row[0] for row in rows], np.array([row[1:] for row in rows], float)

    hmm, states = model.to_hmm(), [",", "X", "</s>"]
    assert matrix("A") == (states, states, pytest.approx(hmm.transitions))
    words = ["'=SUM(A1)", "a,b", "<unk>", "</s>"]
    assert matrix("B") == (states, words, pytest.approx(hmm.emissions.T))
    assert matrix("pi") == (["probability"], states, pytest.approx(hmm.start[:, None]))
    assert main(["info", "--matrix", "C"]) == 1
