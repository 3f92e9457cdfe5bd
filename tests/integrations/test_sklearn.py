import inspect
import pickle
from itertools import chain

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score

import tagger
from tagger.integrations.sklearn import TaggerEstimator


@pytest.fixture(scope="module")
def corpus(pytestconfig):
    return tagger.read_corpus(pytestconfig.rootpath / "data" / "sample.tsv")


@pytest.fixture(scope="module")
def columns(corpus):
    return [sentence.words for sentence in corpus], [sentence.tags for sentence in corpus]


def test_the_defaults_are_those_of_train():
    defaults = {name: p.default for name, p in inspect.signature(tagger.train).parameters.items()}
    assert TaggerEstimator().get_params().items() <= defaults.items()


def test_a_clone_has_the_parameters_but_not_the_model(toy_corpus):
    fitted = TaggerEstimator(smoothing="add-k", k=0.1).fit(toy_corpus)
    assert pickle.loads(pickle.dumps(fitted)).predict([["the", "cat"], []]) == [["DT", "NN"], []]
    copy = clone(fitted)
    assert copy.get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        copy.predict([["the"]])


def test_cross_val_score_equals_training_and_evaluating_each_fold(corpus, columns):
    halves = corpus[:21], corpus[21:]
    expected = []
    for test, train in (halves, halves[::-1]):
        found = tagger.train(train, preset="counts").tag_sents(s.words for s in test)
        gold = [pair for sentence in test for pair in zip(*sentence, strict=True)]
        expected.append(np.mean([a == b for a, b in zip(chain(*found), gold, strict=True)]))
    estimator = TaggerEstimator(preset="counts")
    as_nltk = [list(zip(*sentence, strict=True)) for sentence in corpus]
    for data in (columns, [corpus], [as_nltk]):
        assert cross_val_score(estimator, *data, cv=2) == pytest.approx(expected)


def test_grid_search_finds_the_better_smoothing_and_refits(columns):
    grid = [{"smoothing": ["add-k"], "k": np.array([0.01, 100])}, {"smoothing": ["spelling"]}]
    search = GridSearchCV(TaggerEstimator(preset="counts"), grid, cv=2).fit(*columns)
    assert search.cv_results_["rank_test_score"].tolist() == [2, 3, 1]
    assert search.best_estimator_.model_.describe()["sentences"] == 42
    assert search.predict([["The", "library"]]) == [["DT", "NN"]]


def test_sentences_of_two_words_in_arrays_are_not_taken_for_pairs():
    X, y = np.array([["a", "cat"], ["a", "dog"]]), np.array([["DT", "NN"], ["DT", "NN"]])
    fitted = TaggerEstimator(preset="counts").fit(X, y)
    assert fitted.predict(X) == y.tolist()


def test_untagged_tokens_are_not_scored(toy_corpus):
    fitted = TaggerEstimator(preset="counts").fit(toy_corpus)
    assert fitted.score([["the", "cat", "sleeps"]], [["DT", None, "VBD"]]) == 0.5
    with pytest.raises(ValueError, match="inconsistent numbers"):
        fitted.score([["the"]], [["DT"], ["DT"]])


def test_cross_val_predict_gives_each_sentence_the_tags_of_its_fold(corpus, columns):
    folds = KFold(2, shuffle=True, random_state=0)
    expected = {}
    for train, test in folds.split(corpus):
        model = tagger.train(corpus.select(train), preset="counts")
        expected |= {i: [tag for _, tag in model.tag(corpus[i].words)] for i in test}
    as_nltk = [list(zip(*sentence, strict=True)) for sentence in corpus]
    for data in (columns, [corpus], [as_nltk]):
        found = cross_val_predict(TaggerEstimator(preset="counts"), *data, cv=folds)
        assert dict(enumerate(found)) == expected


def test_cross_val_predict_when_each_fold_has_sentences_of_one_length():
    X = [["a", "cat"], ["a", "cat"], ["cat"], ["a", "cat", "a"]]
    y = [["DT", "NN"], ["DT", "NN"], ["NN"], ["DT", "NN", "DT"]]
    assert list(cross_val_predict(TaggerEstimator(smoothing="none"), X, y, cv=4)) == y


@pytest.mark.parametrize("seed", [None, 0.5, np.random.RandomState(0)])
def test_a_seed_that_is_no_whole_number_gets_a_clear_message(toy_corpus, seed):
    with pytest.raises(tagger.TaggerError, match=r"seed .* whole number"):
        TaggerEstimator(seed=seed).fit(toy_corpus)
