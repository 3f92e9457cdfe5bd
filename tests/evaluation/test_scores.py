import json
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.api import SeenFlags, batches
from tagger.evaluation import compare, cross_validate, evaluate
from tagger.evaluation.report import Report
from tagger.evaluation.scores import Confusion, TagScore


def tagged(*lines):
    """A word without /TAG is left untagged."""
    tokens = ([token.partition("/") for token in line.split()] for line in lines)
    return [[(word, tag or None) for word, _, tag in line] for line in tokens]


def headlines(*scores):
    return {label: cells for label, *cells in Report(scores).headlines()}


# The toy model gives each of these DT NN VBZ . and the last has two other tags.
GOLD = tagged(
    "the/DT cat/NN sleeps/VBZ ./.",
    "the/DT wombat/NN sleeps/VBZ ./.",
    "a/DT numbat/DT sleeps/VBD ./.",
)


def test_every_figure_of_a_case_small_enough_to_count(toy):
    scores = evaluate(toy, GOLD)
    assert (scores.sentences, scores.tokens, scores.unknown_tokens) == (3, 12, 2)
    assert scores.accuracy == pytest.approx(10 / 12)
    assert scores.interval[0] < scores.accuracy < scores.interval[1]
    assert scores.known_accuracy == pytest.approx(9 / 10)
    assert scores.unknown_accuracy == pytest.approx(1 / 2)
    assert scores.sentence_accuracy == pytest.approx(2 / 3)
    assert scores.sentences_seen_in_training == 1
    assert scores.unseen_accuracy == pytest.approx(6 / 8)
    assert set(scores.confusions) == {Confusion("DT", "NN", 1), Confusion("VBD", "VBZ", 1)}
    assert scores.per_tag[0] == TagScore("DT", 1, 3 / 4, pytest.approx(6 / 7), 4)
    assert TagScore("NN", 2 / 3, 1, pytest.approx(4 / 5), 2) in scores.per_tag
    assert TagScore("VBD", None, 0, 0, 1) in scores.per_tag


def test_a_tag_that_the_corpus_lacks_has_no_recall(toy):
    scores = evaluate(toy, tagged("the/DT cat/NN sleeps/VBD"))
    assert TagScore("VBZ", 0, None, 0, 0) in scores.per_tag


def test_the_baseline_opens_and_closes_quotes_within_each_sentence():
    quoted = tagged("``/OPEN go/V ''/CLOSE now/V")
    scores = evaluate(
        tagger.train(quoted, preset="counts"), tagged('"/OPEN go/V', '"/OPEN go/V "/CLOSE now/V')
    )
    assert scores.baseline_accuracy == 1


def test_the_baseline_ignores_context_and_gives_new_words_the_commonest_tag():
    model = tagger.train(tagged(*["we/P can/M go/V"] * 3, "the/D can/N", "go/V"), preset="counts")
    scores = evaluate(model, tagged("the/D can/N", "we/P can/M swim/V", "they/P"))
    assert scores.predictions.baseline.tolist() == ["D", "M", "P", "M", "V", "V"]
    assert scores.baseline_accuracy == pytest.approx(4 / 6)


def test_what_is_scored_is_what_tagging_gives(sample):
    model = tagger.load()
    found = [tag for sentence in model.tag_sents(s.words for s in sample) for _, tag in sentence]
    pairs = list(zip((tag for sentence in sample for tag in sentence.tags), found, strict=True))
    scores = evaluate(model, sample)
    assert scores.accuracy == pytest.approx(np.mean([gold == tag for gold, tag in pairs]))
    confusions = {(c.gold, c.predicted): c.tokens for c in scores.confusions}
    assert confusions == Counter(pair for pair in pairs if pair[0] != pair[1])


def test_calibration_error_follows_its_definition(counts, sample):
    gaps = Counter()
    for words, tags in sample:
        for token, gold in zip(counts.tag_tokens(words), tags, strict=True):
            gaps[min(int(10 * token.confidence), 9)] += token.confidence - (token.tag == gold)
    scores = evaluate(counts, sample)
    assert len(scores.calibration) == len(gaps) > 3
    expected = sum(map(abs, gaps.values())) / scores.tokens
    assert scores.calibration_error == pytest.approx(expected, abs=1e-5)


def test_scores_do_not_depend_on_the_batches(counts, sample, monkeypatch):
    whole = evaluate(counts, sample)
    monkeypatch.setattr(batches, "BATCH_TOKENS", 50)
    cut = evaluate(counts, sample)
    assert (cut.accuracy, cut.interval, cut.per_tag) == (
        whole.accuracy,
        whole.interval,
        whole.per_tag,
    )
    assert cut.sentences_seen_in_training == 32


def test_untagged_tokens_are_context_but_are_not_scored(toy):
    scores = evaluate(toy, tagged("the wombat/NN sleeps .", "a bird jumped ."))
    assert (scores.sentences, scores.tokens, scores.accuracy) == (1, 1, 1)
    assert scores.sentences_seen_in_training == 0
    assert scores.known_accuracy is None
    assert headlines(scores)["Accuracy on known words"] == ["n/a"]
    assert json.loads(json.dumps(scores.to_json(), allow_nan=False))["known_accuracy"] is None


@pytest.mark.parametrize("corpus", [[], [[]], tagged("the cat")])
def test_a_corpus_without_tags_is_refused(toy, corpus):
    with pytest.raises(TaggerError, match="no tagged words"):
        evaluate(toy, corpus)


def test_a_common_tag_that_the_model_lacks_is_refused_and_listed(counts):
    assert evaluate(counts, tagged(*["the/DT"] * 95, *["the/AT"] * 5)).accuracy == 0.95
    with pytest.raises(TaggerError, match=r"another tagset .* 6% of its tokens \(AT\)"):
        evaluate(counts, tagged(*["the/DT"] * 94, *["the/AT"] * 6))


def test_rare_tags_that_the_model_lacks_are_just_errors(counts):
    scores = evaluate(counts, tagged(*["the/DT"] * 80, *(f"the/RARE{n}" for n in range(20))))
    assert (scores.accuracy, scores.tokens_of_unknown_tags) == (0.8, 20)
    assert headlines(scores)["Tokens of tags the model lacks"] == ["20 (20.0%)"]


def test_a_small_model_with_hundreds_of_tags_is_scored_on_its_own_treebank(ud):
    corpus = tagger.read_corpus(ud("tr_imst-ud-dev"))
    bundles = [
        (words, [f"{tag}|{feats}" for tag, feats in zip(tags, features, strict=True)])
        for (words, tags), features in zip(corpus, corpus.column("feats"), strict=True)
    ]
    model = tagger.train(bundles[:300], smoothing="add-k")
    scores = evaluate(model, bundles[-100:])
    assert len(model.tags) > 150
    assert scores.tokens_of_unknown_tags / scores.tokens > 0.05


def test_a_brown_model_is_refused_on_the_treebank(nltk_corpora):
    brown = tagger.train(tagger.read_corpus("brown:dev")[:500], smoothing="add-k")
    with pytest.raises(TaggerError, match=r"treebank:dev: in another tagset.*NNP"):
        evaluate(brown, tagger.read_corpus("treebank:dev"))


@pytest.mark.parametrize(
    ("checked", "shown", "unseen_accuracy"),
    [
        ([True, True, True], "1 (33.3%)", 6 / 8),
        ([True, True, False], "1 of a sample of 2 (50.0%)", 1),
        ([False, False, False], "not known", None),
    ],
)
def test_a_sampled_text_is_reported_as_a_sample(toy, monkeypatch, checked, shown, unseen_accuracy):
    seen = SeenFlags(np.zeros(3, bool), np.array([checked[0], False, False]), np.array(checked))
    monkeypatch.setattr(tagger.Tagger, "has_seen", lambda *_: seen)
    scores = evaluate(toy, GOLD)
    assert headlines(scores)["Sentences seen in refinement"] == [shown]
    assert scores.unseen_accuracy == unseen_accuracy


def test_the_paired_test_counts_the_sentences_that_changed(toy):
    corpus = tagged(*(f"the/DT {word}/NN sleeps/VBZ ./." for word in ["cat"] * 6 + ["dog"] * 4))
    first = evaluate(toy.with_lexicon({"cat": "DT", "the": "DT", "sleeps": "VBZ"}), corpus)
    second = evaluate(toy, corpus)
    comparison = compare(first, second)
    assert comparison.difference == pytest.approx(6 / 40)
    assert comparison.p_value == pytest.approx(2 / 2**6)
    assert headlines(first, second)["Against the first model"] == ["", "+15.00 points"]
    assert (comparison.only_first_right, comparison.only_second_right) == (0, 6)
    [row] = comparison.differences_by_tag
    assert (row.tag, row.tokens, row.gain) == ("NN", 10, 6)
    assert row.f1_difference == pytest.approx(1 - 2 * 4 / (10 + 4))
    a, b = replace(first, model="a"), replace(second, model="b")
    assert Report([b, a]).verdicts()[0].startswith("b is better than a, by 15.00 points (p = 0.03")
    with pytest.raises(TaggerError, match="same sentences"):
        compare(first, evaluate(toy, GOLD))


def test_each_fold_is_scored_by_a_model_that_has_not_seen_it(sample):
    sizes = []

    def train(corpus):
        sizes.append(len(corpus))
        return tagger.train(corpus, smoothing="add-k")

    scores = cross_validate(train, sample, 3)
    assert sizes == [28, 28, 28]
    assert scores.predictions.words.tolist() == [word for s in sample for word in s.words]
    assert scores.sentences_seen_in_training == 0


def test_a_sentence_that_recurs_in_another_fold_is_still_held_out(sample):
    train = partial(tagger.train, smoothing="add-k")
    twice = [*sample[:9], *sample[:9]]
    scores = cross_validate(train, twice, 6)
    assert scores.sentences_seen_in_training == 0
    assert scores.accuracy < 0.7
    with pytest.raises(TaggerError, match="leaves none to train on"):
        cross_validate(train, twice, 2)


def test_a_score_on_training_data_says_that_it_is_not_held_out(counts, sample):
    [note] = Report([evaluate(counts, sample)]).notes()
    assert note == "Not held out: unsaved was trained on 32 of these sentences."
    assert Report([evaluate(counts, sample[32:])]).notes() == []


@pytest.mark.parametrize("folds", [0, 1, 4])
def test_impossible_folds_are_refused(folds):
    with pytest.raises(TaggerError, match="cannot cut 3 sentences"):
        cross_validate(partial(tagger.train, preset="counts"), GOLD, folds)


def test_a_corpus_of_one_tag_is_scored():
    corpus = tagged("a/X b/X", "c/X")
    report = Report([evaluate(tagger.train(corpus, preset="counts"), corpus)])
    assert report.to_json()["accuracy"] == 1
    assert "confusions" not in report.to_text()
