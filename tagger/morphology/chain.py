"""Choose among each word's analyses in context: a linear-chain conditional random field.

The score of a path is the sum of each analysis's log-probability, of what the words and states
around it say about its attributes, and of how each bundle agrees with the one before.
"""

from typing import Any

import numpy as np

from tagger.jit import helper, stage
from tagger.morphology.bundles import MOST_ANALYSES
from tagger.morphology.forms import Record, Records
from tagger.morphology.tables import ADP, AUX, CCONJ, NOUN, PRON, PROPN, VERB
from tagger.morphology.weights import add, add_scores, both, total_weight

WINDOW = 256  # tokens; a longer sentence is taken in pieces
MARGIN = 2  # blank tokens on each side of the window
_REACH = 16  # how far to look for a subject, a verb or a preposition
_NOMINAL = 1 << NOUN | 1 << PROPN | 1 << PRON
_VERBAL = 1 << VERB | 1 << AUX
_LINKS = _NOMINAL | _VERBAL | 1 << ADP | 1 << CCONJ

NODE = np.dtype(
    [
        ("best", "i4"),  # the analysis chosen
        ("back", "i4", MOST_ANALYSES),
        ("delta", "f4", MOST_ANALYSES),
    ],
    align=True,
)
PAIR = np.dtype([("key", "i8"), ("score", "f4")], align=True)  # in a cache of `pair_score`


@helper
def blank(token: Record) -> None:
    token.word = token.ending = token.state = -1
    token.group, token.count, token.bundles[0], token.scores[0] = 31, 1, 0, 0


@stage
def _nearest(tokens: Records, i: int, step: int, groups: int) -> int:
    """The nearest token in one of these groups, on one side of i, or else a blank one."""
    for _ in range(_REACH if i else 0):
        i += step
        if tokens[i].state < 0:
            break
        if groups >> tokens[i].group & 1:
            return i
    return 0


@stage
def describe_context(tokens: Records, i: int, features: Record) -> None:
    token, left, right = tokens[i], tokens[i - 1], tokens[i + 1]
    far_left, far_right, state = tokens[i - 2], tokens[i + 2], token.state
    features.count, features.whole = 0, 3
    add(features, state, 1, left.state)
    add(features, state, 2, right.state)
    add(features, state, 3, token.word)
    add(features, state, 4, both(left.state, far_left.state))
    add(features, state, 5, both(right.state, far_right.state))
    add(features, state, 6, both(left.state, right.state))
    add(features, state, 7, left.word)
    add(features, -1, 7, left.word)
    add(features, state, 8, right.word)
    add(features, state, 9, far_left.word)
    add(features, state, 10, far_right.word)
    add(features, state, 11, both(left.state, left.ending))
    add(features, state, 12, both(right.state, right.ending))
    add(features, state, 13, both(token.word, left.word))
    add(features, state, 14, both(token.word, right.word))
    add(features, state, 15, both(token.word, left.state))
    add(features, state, 16, both(token.word, right.state))
    add(features, state, 17, both(token.bundles[0], left.state))
    add(features, state, 18, both(token.bundles[0], right.state))

    add(features, state, 37, both(token.word, both(right.word, far_right.word)))
    add(features, state, 38, both(token.ending, right.word))
    add(features, state, 39, both(token.ending, left.word))

    # Words that govern it, or that it agrees with, may be further off.
    noun, verb = _nearest(tokens, i, -1, _NOMINAL), _nearest(tokens, i, -1, _VERBAL)
    next_noun, next_verb = _nearest(tokens, i, 1, _NOMINAL), _nearest(tokens, i, 1, _VERBAL)
    adposition = _nearest(tokens, i, -1, 1 << ADP)
    conjunction = _nearest(tokens, i, -1, 1 << CCONJ)
    order = 4 * (verb > noun) + 2 * (adposition > max(noun, verb)) + (conjunction > noun)
    add(features, state, 19, both(order, tokens[noun].bundles[0]))
    add(features, state, 20, both(verb > noun, tokens[noun].word))
    add(features, state, 21, both(verb > noun, tokens[verb].word))
    add(features, state, 22, both(order, tokens[verb].bundles[0]))
    add(features, -1, 23, both(order & 2, tokens[adposition].word))
    add(features, state, 24, both(min(next_noun - i, 3), tokens[next_noun].bundles[0]))
    add(features, state, 25, both(next_verb < next_noun, tokens[next_verb].bundles[0]))
    add(features, state, 26, both(next_verb < next_noun, tokens[next_verb].word))
    if _VERBAL >> token.group & 1:
        _describe_subject(tokens, i, noun, verb, order, features)


@stage
def _describe_subject(
    tokens: Records, i: int, noun: int, verb: int, order: int, features: Record
) -> None:
    state = tokens[i].state
    subject = _nearest(tokens, verb, -1, _NOMINAL)  # of the verb before, which it may share
    before = _nearest(tokens, noun, -1, _NOMINAL)  # the head, or a conjunct, of the nearest noun
    link = _nearest(tokens, noun, -1, _LINKS)
    pronoun, auxiliary = _nearest(tokens, i, -1, 1 << PRON), _nearest(tokens, i, -1, 1 << AUX)
    add(features, state, 27, both(order, tokens[subject].bundles[0]))
    add(features, state, 28, both(tokens[i - 1].state, tokens[subject].bundles[0]))
    add(features, state, 29, both(tokens[noun].bundles[0], tokens[before].bundles[0]))
    add(features, state, 30, both(tokens[link].group, tokens[before].bundles[0]))
    add(features, state, 31, both(tokens[link].group, tokens[noun].bundles[0]))
    add(features, state, 32, both(order, tokens[pronoun].word))
    add(
        features,
        state,
        33,
        both(2 * (auxiliary == verb) + (auxiliary > noun), tokens[auxiliary].word),
    )
    add(features, state, 34, both(min(i - MARGIN, 4), tokens[MARGIN].state))
    add(features, state, 35, both(tokens[i - 1].word, tokens[i - 2].word))
    add(features, state, 36, both(tokens[i - 1].word, tokens[verb].bundles[0]))

    head, link = _head(tokens, noun)
    add(features, state, 44, both(tokens[link].group, tokens[head].bundles[0]))
    add(features, state, 45, both(tokens[i - 1].state, tokens[head].bundles[0]))
    # A verb after "and" takes after an earlier one, whose form is told by what stands before it.
    twin = verb
    for _ in range(3):
        if tokens[twin].state != state:
            twin = _nearest(tokens, twin, -1, _VERBAL)
    cue = tokens[max(twin - 1, 0)]
    add(features, state, 46, both(tokens[i - 1].state, cue.state if twin else -2))
    add(features, state, 47, both(order, cue.word if twin else -2))


@stage
def _head(tokens: Records, noun: int) -> tuple[int, int]:
    """The noun that any prepositional phrases up to this one hang on, and the link before it."""
    head = link = noun
    for _ in range(6):
        last, link = link, _nearest(tokens, link, -1, _LINKS)
        if tokens[link].group == ADP:
            head = link = _nearest(tokens, link, -1, _NOMINAL)
        elif link != last - 1 or not _NOMINAL >> tokens[link].group & 1:
            break
    return head, link


@stage
def describe_pair(
    bundles: Records, before: Record, j: int, after: Record, k: int, features: Record
) -> None:
    """Features of two analyses in a row. Where both have an attribute such as Case: its values."""
    first, second = bundles[before.bundles[j]], bundles[after.bundles[k]]
    groups = 32 * before.group + after.group
    features.count = 0
    add(features, before.bundles[j], 40, after.bundles[k])
    a = b = clashes = 0
    while a < first.size and b < second.size:
        if first.names[a] == second.names[b]:
            agrees = first.attributes[a] == second.attributes[b]
            clashes += not agrees
            add(features, groups, 41, 2 * first.names[a] + agrees)
            add(features, groups, 42, both(first.attributes[a], second.attributes[b]))
        a, b = a + (first.names[a] <= second.names[b]), b + (first.names[a] >= second.names[b])
    add(features, groups, 43, clashes)


@stage
def pair_score(
    weights: Any, bundles: Records, before: Record, j: int, after: Record, k: int, features: Record
) -> float:
    if before.count == 1 and after.count == 1:
        return 0.0
    describe_pair(bundles, before, j, after, k, features)
    return total_weight(weights, features, 0)


@stage
def has_rival_lemmas(token: Record) -> bool:
    rivals = 0
    for k in range(1, token.count):
        rivals += token.homographs[k] != token.homographs[0]
    return rivals > 0


@stage
def score_in_context(
    weights: Any, bundles: Records, tokens: Records, stop: int, features: Record
) -> None:
    """Add the context's say to the scores of tokens[MARGIN:stop], and blank the margins."""
    for i in range(MARGIN):
        blank(tokens[i])
        blank(tokens[stop + i])
    for i in range(MARGIN, stop):
        token = tokens[i]
        if token.count > 1:
            describe_context(tokens, i, features)
            add_scores(weights, bundles, token.bundles, token.scores, token.count, features)
            for k in range(token.count if has_rival_lemmas(token) else 0):
                token.scores[k] += total_weight(weights, features, token.homographs[k])


@stage
def viterbi(
    weights: Any,
    bundles: Records,
    tokens: Records,
    stop: int,
    features: Record,
    nodes: Records,
    pairs: Records,
) -> None:
    """δ(i, k) = score(i, k) + max over j of δ(i - 1, j) + pair(j, k). Sets each node's `best`."""
    nodes[MARGIN - 1].delta[0] = 0
    for i in range(MARGIN, stop + 1):
        before, token, node = tokens[i - 1], tokens[i], nodes[i]
        if before.count == 1 and token.count == 1:
            node.back[0] = node.delta[0] = 0
            continue
        for k in range(token.count):
            best, node.back[k] = -np.inf, 0
            for j in range(before.count):
                key = both(
                    32 * before.bundles[j] + before.group, 32 * token.bundles[k] + token.group
                )
                pair = pairs[key & (len(pairs) - 1)]
                if pair.key != key:
                    pair.key = key
                    pair.score = pair_score(weights, bundles, before, j, token, k, features)
                score = nodes[i - 1].delta[j] + pair.score
                if score > best:
                    best, node.back[k] = score, j
            node.delta[k] = best + token.scores[k]
    k = 0
    for i in range(stop, MARGIN, -1):
        k = nodes[i - 1].best = nodes[i].back[k]
