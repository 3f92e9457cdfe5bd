"""Stochastic gradient descent (AdaGrad) on the log-loss of the three log-linear models."""

from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Floats, Ints, helper, kernel, stage
from tagger.morphology.bundles import (
    MOST_ANALYSES,
    choose_analyses,
    guess_bundles,
)
from tagger.morphology.candidates import known_lemmas, propose_lemmas, read_string
from tagger.morphology.chain import (
    MARGIN,
    WINDOW,
    blank,
    describe_context,
    describe_pair,
    has_rival_lemmas,
    pair_score,
    score_in_context,
)
from tagger.morphology.forms import Record, Records
from tagger.morphology.lemmas import describe_lemma, rank_lemmas
from tagger.morphology.stored import NO_BUNDLE, NO_LEMMA
from tagger.morphology.tables import Tables
from tagger.morphology.weights import STEP, index_of, list_attributes, softmax
from tagger.words.hashing import mix

_NEGLIGIBLE = 0.01  # A gradient under this is skipped, which saves time and leaves weights at 0.

TRELLIS = np.dtype(
    [
        ("gold", "i8"),  # which of the token's analyses
        ("alpha", "f4", MOST_ANALYSES),
        ("beta", "f4", MOST_ANALYSES),
        ("ids", "i4", MOST_ANALYSES),
        ("errors", "f4", MOST_ANALYSES),
        ("steps", "f4", MOST_ANALYSES * MOST_ANALYSES),  # from each analysis before
    ],
    align=True,
)


class Learner(NamedTuple):
    weights: Floats
    squares: Floats  # the sum of each weight's squared gradients
    rate: float


@helper
def _step(learner: Learner, key: Any, gradient: float) -> None:
    i = index_of(learner.weights, key)
    learner.squares[i] += gradient * gradient
    learner.weights[i] -= learner.rate / STEP * gradient / np.sqrt(learner.squares[i])


@stage
def _step_all(learner: Learner, features: Record, attribute: int, gradient: float) -> None:
    if abs(gradient) > _NEGLIGIBLE:
        for f in range(features.count):
            _step(learner, features.hashes[f] + attribute, gradient)


@stage
def _step_bundles(
    learner: Learner, bundles: Records, ids: Ints, errors: Floats, count: int, features: Record
) -> None:
    """`errors` are the bundles' probabilities, less 1 for the right one. Both arrays are spoilt."""
    kept = 0
    for k in range(count):
        if abs(errors[k]) > _NEGLIGIBLE / 20:
            ids[kept], errors[kept] = ids[k], errors[k]
            kept += 1
    listed = list_attributes(bundles, ids, kept, features)
    for j in range(listed):
        features.sums[features.attributes[j]] = features.uses[features.attributes[j]] = 0
    for k in range(kept):
        bundle = bundles[ids[k]]
        for j in range(bundle.size):
            features.sums[bundle.attributes[j]] += errors[k]
        for f in range(features.whole if abs(errors[k]) > _NEGLIGIBLE else 0):
            _step(learner, mix(features.hashes[f], ids[k]), errors[k])
    for j in range(listed):
        _step_all(learner, features, features.attributes[j], features.sums[features.attributes[j]])


@stage
def _read_entry(tables: Tables, e: int, work: Record) -> None:
    """Its lemma becomes the first candidate."""
    entry = tables.entries[e]
    work.state = entry.state
    read_string(tables, entry.word, work.word)
    read_string(tables, entry.lemma, work.candidates[0].form)


@kernel
def descend_lemmas(
    tables: Tables, learner: Learner, order: Ints, are_initial: Any, works: Records
) -> None:
    """One pass over these entries, each as if its word were new."""
    work = works[0]
    for e in order:
        _read_entry(tables, e, work)
        work.is_initial, gold = are_initial[e], work.candidates[0].form.exact
        folded = work.candidates[0].form.folded
        propose_lemmas(tables, work)
        is_proposed = False
        for c in range(work.count):
            candidate = work.candidates[c]
            if candidate.form.folded == folded:  # A new word would not have taught its own edit.
                candidate.support -= candidate.support > 0
                candidate.open_support -= candidate.open_support > 0
            has_edit = candidate.support != 0 or candidate.open_support > 1
            is_proposed |= candidate.form.exact == gold and has_edit
        if is_proposed:
            rank_lemmas(tables, learner.weights, work, work.probabilities)
            for c in range(work.count):
                error = work.probabilities[c] - (work.candidates[c].form.exact == gold)
                if abs(error) > _NEGLIGIBLE:
                    describe_lemma(tables, work, work.candidates[c])
                    _step_all(learner, work.features, 0, error)


@kernel
def descend_bundles(
    tables: Tables,
    learner: Learner,
    order: Ints,
    shares: Floats,
    works: Records,
    ids: Ints,
    errors: Floats,
) -> None:
    """One pass over these entries, each weighing as much as its share."""
    work = works[0]
    for e in order:
        _read_entry(tables, e, work)
        lemma = work.candidates[0].form
        count = guess_bundles(tables, learner.weights, work, lemma, e, ids, errors)
        if count > 1:
            for k in range(count):
                errors[k] = shares[e] * (errors[k] - (ids[k] == tables.entries[e].bundle))
            _step_bundles(learner, tables.bundles, ids, errors, count, work.features)


@kernel
def analyse_entries(
    tables: Tables,
    weights: Floats,
    entries: Ints,
    works: Records,
    ids: Ints,
    probabilities: Floats,
    tokens: Records,
) -> None:
    """The analyses that a use of each entry would have had if the corpus had lacked that use."""
    work = works[0]
    for e in entries:
        _read_entry(tables, e, work)
        known_lemmas(tables, work, e)
        if not work.count:
            _read_entry(tables, e, work)
            work.count, work.probabilities[0], work.is_known = 1, 1, False
        choose_analyses(tables, weights, work, e, ids, probabilities, tokens[e])


@kernel
def descend_chain(
    tables: Tables,
    learner: Learner,
    order: Ints,
    offsets: Ints,
    entries: Ints,
    analysed: Records,
    window: Records,
    trellis: Records,
    works: Records,
) -> None:
    """One pass over these sentences. `entries` has each token's, or -1."""
    bundles, features = tables.bundles, works[0].features
    for s in order:
        for start in range(offsets[s], offsets[s + 1], WINDOW):
            stop = MARGIN + min(WINDOW, offsets[s + 1] - start)
            for i in range(MARGIN, stop):
                e = entries[start + i - MARGIN]
                if e < 0:
                    blank(window[i])
                    trellis[i].gold = 0
                else:
                    window[i] = analysed[e]
                    trellis[i].gold = _find_gold(tables, window[i], tables.entries[e])
            trellis[MARGIN - 1].gold = trellis[stop].gold = 0
            score_in_context(learner.weights, bundles, window, stop, features)
            _forward(learner.weights, bundles, window, stop, features, trellis)
            _backward(learner, bundles, window, stop, features, trellis)


@stage
def _find_gold(tables: Tables, token: Record, entry: Record) -> int:
    """Where no analysis is right, or the corpus does not tell which, only one is left."""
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


@stage
def _forward(
    weights: Floats, bundles: Records, tokens: Records, stop: int, features: Record, nodes: Records
) -> None:
    """α(i, k) ∝ Σ α(i - 1, j) · step(j, k), where a step is exp(pair(j, k) + score(i, k))."""
    nodes[MARGIN - 1].alpha[0] = 1
    for i in range(MARGIN, stop + 1):
        before, token, node = tokens[i - 1], tokens[i], nodes[i]
        for j in range(before.count):
            for k in range(token.count):
                pair = pair_score(weights, bundles, before, j, token, k, features)
                node.steps[j * token.count + k] = pair + token.scores[k]
        softmax(node.steps, before.count * token.count)
        total = 1e-30
        for k in range(token.count):
            node.alpha[k] = 0
            for j in range(before.count):
                node.alpha[k] += nodes[i - 1].alpha[j] * node.steps[j * token.count + k]
            total += node.alpha[k]
        for k in range(token.count):
            node.alpha[k] /= total


@stage
def _backward(
    learner: Learner, bundles: Records, tokens: Records, stop: int, features: Record, nodes: Records
) -> None:
    """β, and with it the gradients: ξ for the pairs and γ for the context, less the gold path."""
    nodes[stop].beta[0] = 1
    for i in range(stop, MARGIN - 1, -1):
        before, token, last, node = tokens[i - 1], tokens[i], nodes[i - 1], nodes[i]
        total = 1e-30
        for j in range(before.count):
            last.beta[j] = 0
            for k in range(token.count):
                last.beta[j] += node.steps[j * token.count + k] * node.beta[k]
            total += last.alpha[j] * last.beta[j]
        for j in range(before.count):
            last.beta[j] /= total
        for k in range(token.count):
            node.errors[k] = 0
            for j in range(before.count):
                xi = last.alpha[j] * node.steps[j * token.count + k] * node.beta[k] / total
                error = xi - (j == last.gold and k == node.gold)
                node.errors[k] += error
                if abs(error) > _NEGLIGIBLE:
                    describe_pair(bundles, before, j, token, k, features)
                    _step_all(learner, features, 0, error)
        if abs(node.errors[node.gold]) > _NEGLIGIBLE:
            describe_context(tokens, i, features)
            for k in range(token.count if has_rival_lemmas(token) else 0):
                _step_all(learner, features, token.homographs[k], node.errors[k])
            for k in range(token.count):
                node.ids[k] = token.bundles[k]
            _step_bundles(learner, bundles, node.ids, node.errors, token.count, features)
