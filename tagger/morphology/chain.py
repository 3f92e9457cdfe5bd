"""Choose among each word's analyses in context: a linear-chain conditional random field.

The score of a path is the sum of each analysis's log-probability, of what the words and states
around it say about its attributes, and of how each bundle agrees with the one before. Analyses are
the nodes of a lattice, so the tagger's own Viterbi and forward-backward work on them.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tagger.jit import Floats, inlined, int64, stage, uint32
from tagger.jit.hashing import mix
from tagger.lattice.arrays import Lattice, add_edges
from tagger.morphology.bundles import MOST_ANALYSES, TOKEN
from tagger.morphology.context import GROUP_LIMIT, MARGIN, blank, describe_context, describe_pair
from tagger.morphology.forms import Struct, Structs, struct
from tagger.morphology.tables import Tables
from tagger.morphology.weights import add_scores, total_weight
from tagger.words.loglinear import softmax

WINDOW = 256  # tokens; a longer sentence is taken in pieces
TOKENS = WINDOW + 2 * MARGIN
NODES = TOKENS * MOST_ANALYSES


class Chain(NamedTuple):
    """Room for one window. Its words are tokens[MARGIN:stop]."""

    tokens: Structs
    lattice: Lattice
    steps: Floats  # for each edge, exp(the pair's score + the score of the analysis that it enters)
    pairs: Structs  # a cache of exp(a pair's score), by hash; with only one place it caches nothing

    @staticmethod
    def empty(cached_pairs: int) -> "Chain":
        nodes, edges = np.zeros((2, TOKENS + 1), np.uint32)
        sources, targets = np.empty((2, NODES * MOST_ANALYSES), np.uint32)
        unused = np.empty(0, np.uint32)  # Analyses have no states or emissions in the lattice.
        lattice = Lattice(nodes, edges, unused, unused, sources, targets)
        pairs = np.ones(cached_pairs, struct(key="i8", factor="f8"))
        return Chain(np.zeros(TOKENS, TOKEN), lattice, np.empty(len(sources)), pairs)


@inlined
def fill_lattice(tables: Tables, weights: Any, chain: Chain, stop: int, features: Struct) -> None:
    """Score the window's analyses in context, and set the steps up to the blank token `stop`."""
    tokens, nodes, steps = chain.tokens, chain.lattice.nodes, chain.steps
    for i in range(MARGIN):
        blank(tokens[i])
        blank(tokens[stop + i])
    nodes[1], edge = 1, 0
    for i in range(1, stop + 1):
        before, token = tokens[i - 1], tokens[i]
        nodes[i + 1] = nodes[i] + token.count
        if token.count > 1:
            _score_in_context(tables, weights, tokens, i, features)
        else:
            token.scores[0] = 1
        for j in range(before.count):
            for k in range(token.count):
                steps[edge] = token.scores[k]
                if before.count > 1 or token.count > 1:
                    steps[edge] *= _pair_factor(tables, weights, chain, i, j, k, features)
                edge += 1
    add_edges(chain.lattice, stop)


@inlined
def _score_in_context(
    tables: Tables, weights: Any, tokens: Structs, i: int, features: Struct
) -> None:
    """Add the context's log-odds to the token's scores, and turn those into probabilities."""
    token, count = tokens[i], int64(tokens[i].count)
    describe_context(tokens, i, tables.uses_phrases, features)
    add_scores(weights, tables.bundles, token.bundles[:], token.scores[:], count, features)
    if has_rival_lemmas(token):
        for k in range(count):
            token.scores[k] += total_weight(weights, features, int64(token.homographs[k]))
    softmax(token.scores[:], count)


@inlined
def _pair_factor(
    tables: Tables, weights: Any, chain: Chain, i: int, j: int, k: int, features: Struct
) -> Any:
    """exp(the score of analysis j of token i - 1 followed by analysis k of token i)"""
    before, token, pairs = chain.tokens[i - 1], chain.tokens[i], chain.pairs
    first = GROUP_LIMIT * before.bundles[j] + before.group
    key = mix(first << 32, GROUP_LIMIT * token.bundles[k] + token.group)
    pair = pairs[uint32(key & (len(pairs) - 1))]
    if pair.key != key or len(pairs) == 1:
        describe_pair(tables.bundles, before, j, token, k, features)
        pair.key, pair.factor = key, math.exp(total_weight(weights, features, 0))
    return pair.factor


@stage
def has_rival_lemmas(token: Struct) -> bool:
    rivals = 0
    for k in range(1, token.count):
        rivals += token.homographs[k] != token.homographs[0]
    return rivals > 0
