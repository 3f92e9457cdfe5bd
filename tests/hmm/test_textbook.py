import numpy as np
import pytest

from tagger import HMM, TaggerError
from tagger.hmm import Parameters, rank_models
from tagger.hmm.forward_backward import forward, likelihood_from_alpha
from tagger.hmm.n_best import n_best
from tagger.hmm.parameters import prepare
from tagger.hmm.viterbi import delta_table
from tests.hmm.cases import CASES, TEXTBOOK, XY, assert_close, textbook


@pytest.mark.parametrize("name", ["boxes", "mood"])
def test_every_worked_value(name):
    hmm, observed, expected = textbook(name), CASES[name]["observed"], dict(CASES[name]["expected"])
    best = [(entry["path"], entry["probability"]) for entry in expected.pop("best_paths")]
    assert [(path, pytest.approx(np.exp(p))) for path, p in hmm.n_best(observed, 3)] == best
    assert hmm.viterbi(observed) == hmm.n_best(observed, 1)[0]
    assert hmm.posterior_decode(observed) == expected.pop("posterior_path")
    assert_close(np.exp(hmm.log_likelihood(observed, using="backward")), expected["likelihood"])

    stepped = hmm.baum_welch([observed], iterations=1).model
    for table, values in expected.pop("after_one_baum_welch_step").items():
        assert_close(getattr(stepped, table), values)

    computed = {
        "likelihood": np.exp(hmm.log_likelihood(observed)),
        "alpha": np.exp(hmm.forward(observed)),
        "beta": np.exp(hmm.backward(observed)),
        "delta": np.exp(hmm.viterbi_tables(observed)[0]),
        "filtered": hmm.filter(observed),
        "gamma": hmm.posteriors(observed),
        "xi": hmm.pair_posteriors(observed),
    }
    for quantity, values in expected.items():
        assert_close(computed[quantity], values)


def test_rows_that_do_not_sum_to_one_are_refused():
    with pytest.raises(TaggerError, match=r"transitions row 1 \('cloudy'\) sums to 0\.875, not 1"):
        textbook("seaweed")


def test_the_recursions_take_rows_that_do_not_sum_to_one():
    case, expected = CASES["seaweed"], CASES["seaweed"]["expected"]
    model = prepare(Parameters(*(np.array(case[name]) for name in Parameters._fields)))
    observed = np.array([case["symbols"].index(symbol) for symbol in case["observed"]])
    assert_close(np.exp(forward(model, observed)), expected["alpha"])
    assert_close(np.exp(likelihood_from_alpha(forward(model, observed))), expected["likelihood"])
    assert_close(np.exp(delta_table(model, observed)), expected["delta"])
    for (path, score), best in zip(n_best(model, observed, 3), expected["best_paths"], strict=True):
        assert [case["states"][i] for i in path] == best["path"]
        assert_close(np.exp(score), best["probability"])


def test_online_filtering_from_a_given_belief():
    case = TEXTBOOK["filtering"]
    hmm = HMM([1, 0], case["transitions"], case["emissions"], case["states"], case["symbols"])
    before = hmm.belief(case["belief"])
    later = before.advance()
    assert_close(
        later.observe(case["observed"]).probabilities, case["expected"]["after_observation"]
    )
    assert_close(later.probabilities, case["expected"]["after_time_step"])
    assert_close(before.probabilities, case["belief"])


def test_posterior_decoding_can_give_an_impossible_path():
    hmm = HMM([0.4, 0.3, 0.3], [[1, 0, 0], [0, 0, 1], [0, 0, 1]], [[1], [1], [1]], "ABC", "x")
    assert hmm.viterbi("xx").path == ["A", "A"]
    assert hmm.posterior_decode("xx") == ["A", "C"]


def test_models_are_ranked_by_likelihood():
    models = {"strict": XY, "fair": HMM([1], [[1]], [[0.5, 0.5]], symbols="yx")}
    assert rank_models(models, iter("yx")) == [("fair", np.log(0.25)), ("strict", -np.inf)]
    assert rank_models(models.values(), "xx") == [(0, np.log(0.5)), (1, np.log(0.25))]
    with pytest.raises(TaggerError, match=r"model 'boxes': .* 'x'"):
        rank_models({**models, "boxes": textbook("boxes")}, "x")
    with pytest.raises(TaggerError, match=r"model 1 is a Fit; .*\.model"):
        rank_models([XY, XY.baum_welch(["xy"], 1)], "x")
