"""Stochastic gradient descent (AdaGrad) on the log-loss of the three log-linear models.

An outcome's *error* is its probability, less 1 if it is the right one. That is the gradient for
the weights of its features.
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, inlined, int64, kernel, stage
from tagger.jit.hashing import mix
from tagger.lattice.forward_backward import Posteriors
from tagger.lattice.reweighting import reweight
from tagger.morphology.bundles import MOST_ANALYSES, choose_analyses, guess_bundles
from tagger.morphology.candidates import known_lemmas, propose_lemmas
from tagger.morphology.chain import NODES, TOKENS, WINDOW, Chain, fill_lattice, has_rival_lemmas
from tagger.morphology.context import MARGIN, blank, describe_context, describe_pair
from tagger.morphology.forms import Struct, Structs, form_shape
from tagger.morphology.lemmas import describe_fit, describe_lemma, rank_for_bundle, rank_lemmas
from tagger.morphology.stored import NO_BUNDLE, NO_LEMMA
from tagger.morphology.tables import Tables, read_string
from tagger.morphology.weights import MOST_ATTRIBUTES, STEP, index_of
from tagger.morphology.work import WORK
from tagger.words.loglinear import adagrad_rate

NO_ENTRY = -1  # of a token whose state is not known
_NEGLIGIBLE = 0.01  # A gradient under this is skipped, which saves time and leaves weights at 0.
_NEGLIGIBLE_IN_A_SUM = _NEGLIGIBLE / 20  # Many small errors can add up in one attribute.


class Learner(NamedTuple):
    weights: Floats  # in steps of `STEP`
    accumulators: Floats
    rate: float


class Scratch(NamedTuple):
    work: Structs
    ids: Ints  # of bundles
    errors: Floats  # of those bundles
    sums: Floats  # of each attribute
    chain: Chain
    factors: Floats  # for each node
    posteriors: Posteriors
    gold: Ints  # each token's right analysis

    @staticmethod
    def empty(bundles: int) -> "Scratch":
        chain, size = Chain.empty(cached_pairs=1), max(bundles, MOST_ANALYSES)
        work, ids, errors = np.zeros(1, WORK), np.empty(size, "i4"), np.empty(size, "f4")
        posteriors, gold = Posteriors(np.empty(NODES), chain.steps), np.zeros(TOKENS, np.int64)
        sums = np.zeros(MOST_ATTRIBUTES, "f4")
        return Scratch(work, ids, errors, sums, chain, np.empty(NODES), posteriors, gold)


@stage
def _step(learner: Learner, key: Any, gradient: float) -> None:
    i = index_of(learner.weights, key)
    rate = adagrad_rate(learner.accumulators, i, gradient * gradient, learner.rate / STEP)
    learner.weights[i] -= rate * gradient


@stage
def _step_all(learner: Learner, features: Struct, outcome: int, gradient: float) -> None:
    if abs(gradient) > _NEGLIGIBLE:
        for f in range(features.count):
            _step(learner, features.hashes[f] + outcome, gradient)


@stage
def _step_bundles(tables: Tables, learner: Learner, scratch: Scratch, count: int) -> None:
    """Learn from the first `count` bundles of `scratch`."""
    ids, errors, features = scratch.ids, scratch.errors, scratch.work[0].features
    sums = scratch.sums  # The errors of each attribute; 0 between calls.
    for k in range(count):
        bundle = tables.bundles[ids[k]]
        if abs(errors[k]) > _NEGLIGIBLE_IN_A_SUM:
            for j in range(bundle.size):
                sums[bundle.attributes[j]] += errors[k]
        if abs(errors[k]) > _NEGLIGIBLE:
            for f in range(features.whole):
                _step(learner, mix(features.hashes[f], ids[k]), float(errors[k]))
    for k in range(count):
        bundle = tables.bundles[ids[k]]
        for j in range(bundle.size if abs(errors[k]) > _NEGLIGIBLE_IN_A_SUM else 0):
            attribute = int64(bundle.attributes[j])
            _step_all(learner, features, attribute, float(sums[attribute]))
            sums[attribute] = 0


@stage
def _read_entry(tables: Tables, e: int, work: Struct) -> None:
    """Make its word the `work`'s, and its lemma the first candidate."""
    entry = tables.entries[e]
    work.state, work.group = entry.state, tables.states[entry.state].group
    read_string(tables, int64(entry.word), work.word)
    work.word.shape = form_shape(work.word)
    read_string(tables, int64(entry.lemma), work.candidates[0].form)


@kernel
def descend_lemmas(
    tables: Tables, learner: Learner, scratch: Scratch, order: Ints, are_initial: Any
) -> None:
    """One pass over these entries, each as if its word were new."""
    work = scratch.work[0]
    for e in order:
        _read_entry(tables, e, work)
        work.is_initial = are_initial[e]
        _learn_lemma(tables, learner, work, int64(tables.entries[e].bundle))


@inlined
def _learn_lemma(tables: Tables, learner: Learner, work: Struct, bundle: int) -> None:
    gold, folded = work.candidates[0].form.exact, work.candidates[0].form.folded
    propose_lemmas(tables, work)
    is_proposed = False
    for c in range(work.count):
        candidate = work.candidates[c]
        if candidate.form.folded == folded:  # A new word would not have taught its own edit.
            candidate.support -= candidate.support > 0
            candidate.open_support -= candidate.open_support > 0
        has_grounds = candidate.support != 0 or candidate.open_support > 1 or candidate.listing > 0
        is_proposed |= candidate.form.exact == gold and has_grounds
    if is_proposed:
        rank_lemmas(tables, learner.weights, work)
        for c in range(work.count):
            error = float(work.probabilities[c]) - (work.candidates[c].form.exact == gold)
            if abs(error) > _NEGLIGIBLE:
                describe_lemma(tables, work, work.candidates[c])
                _step_all(learner, work.features, 0, error)
        if tables.uses_real_words and bundle != NO_BUNDLE:
            rank_for_bundle(tables, learner.weights, work, bundle)
            for c in range(work.count):
                error = float(work.given_bundle[c]) - (work.candidates[c].form.exact == gold)
                if abs(error) > _NEGLIGIBLE:
                    describe_fit(tables, work, work.candidates[c], bundle)
                    _step_all(learner, work.features, 0, error)


@kernel
def descend_bundles(
    tables: Tables, learner: Learner, scratch: Scratch, order: Ints, shares: Floats
) -> None:
    """One pass over these entries, each weighing as much as its share."""
    work, ids, errors = scratch.work[0], scratch.ids, scratch.errors
    for e in order:
        _read_entry(tables, e, work)
        lemma = work.candidates[0].form
        count = guess_bundles(tables, learner.weights, work, lemma, e, ids, errors)
        if count > 1:
            for k in range(count):
                errors[k] = shares[e] * (errors[k] - (ids[k] == tables.entries[e].bundle))
            _step_bundles(tables, learner, scratch, count)


@kernel
def analyse_entries(
    tables: Tables, weights: Floats, scratch: Scratch, entries: Ints, analysed: Structs
) -> None:
    """The analyses that a use of each entry would have had if the corpus had lacked that use."""
    work = scratch.work[0]
    for e in entries:
        _read_entry(tables, e, work)
        known_lemmas(tables, work, e)
        if not work.count:
            _read_entry(tables, e, work)
            work.count, work.probabilities[0], work.is_known = 1, 1, False
        choose_analyses(tables, weights, work, e, scratch.ids, scratch.errors, analysed[e])


@kernel
def descend_chain(
    tables: Tables,
    learner: Learner,
    scratch: Scratch,
    order: Ints,
    offsets: Ints,
    entries: Ints,
    analysed: Structs,
) -> None:
    """One pass over these sentences. Sentence s has the entries[offsets[s]:offsets[s + 1]]."""
    chain, gold = scratch.chain, scratch.gold
    for s in order:
        for start in range(offsets[s], offsets[s + 1], WINDOW):
            stop = MARGIN + min(WINDOW, offsets[s + 1] - start)
            for i in range(MARGIN, stop):
                e = entries[start + i - MARGIN]
                if e == NO_ENTRY:
                    blank(chain.tokens[i])
                    gold[i] = 0
                else:
                    chain.tokens[i] = analysed[e]
                    gold[i] = _find_gold(tables, chain.tokens[i], tables.entries[e])
            gold[stop] = 0
            fill_lattice(tables, learner.weights, chain, stop, scratch.work[0].features)
            for node in range(chain.lattice.nodes[stop + 1]):
                scratch.factors[node] = 1  # The steps have the nodes' scores in them already.
            reweight(chain.lattice, 0, stop, scratch.factors, scratch.posteriors)
            for i in range(MARGIN, stop + 1):
                _learn_step(tables, learner, scratch, i)


@stage
def _find_gold(tables: Tables, token: Struct, entry: Struct) -> int:
    """Which analysis is right. If none is, or the corpus does not tell, the token keeps one."""
    lemma = np.int32(tables.strings[entry.lemma].folded)
    gold = matches = 0
    for k in range(token.count - 1, -1, -1):
        has_lemma = entry.lemma == NO_LEMMA or not token.homographs[k]
        has_lemma = has_lemma or token.homographs[k] == lemma
        if has_lemma and entry.bundle in (np.int32(NO_BUNDLE), token.bundles[k]):
            gold, matches = k, matches + 1
    if matches == 1:
        return gold
    token.bundles[0], token.count = token.bundles[gold], 1
    return 0


@inlined
def _learn_step(tables: Tables, learner: Learner, scratch: Scratch, i: int) -> None:
    """Learn from the step into token i: its pairs by ξ, and its context by γ."""
    tokens, lattice, features = (
        scratch.chain.tokens,
        scratch.chain.lattice,
        scratch.work[0].features,
    )
    before, token, gold, (gamma, steps) = tokens[i - 1], tokens[i], scratch.gold, scratch.posteriors
    source, target = int64(lattice.nodes[i - 1]), int64(lattice.nodes[i])
    for j in range(before.count):
        for k in range(token.count):
            xi = gamma[source + j] * steps[int64(lattice.edges[i - 1]) + j * token.count + k]
            error = xi - (j == gold[i - 1] and k == gold[i])
            if abs(error) > _NEGLIGIBLE:
                describe_pair(tables.bundles, before, j, token, k, features)
                _step_all(learner, features, 0, error)
    if 1 - gamma[target + gold[i]] > _NEGLIGIBLE:
        describe_context(tokens, i, tables.uses_phrases, features)
        for k in range(token.count):
            error = gamma[target + k] - (k == gold[i])
            scratch.ids[k], scratch.errors[k] = token.bundles[k], error
            if has_rival_lemmas(token):
                _step_all(learner, features, int64(token.homographs[k]), error)
        _step_bundles(tables, learner, scratch, int64(token.count))
