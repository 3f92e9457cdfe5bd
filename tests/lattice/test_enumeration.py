"""The kernels against a list of all paths, on small random models."""

import itertools
from collections import defaultdict

import numpy as np
import pytest

from tagger.lattice.arrays import Candidates, Transitions, add_boundaries, make_lattice, offsets_of
from tagger.lattice.doubts import find_doubts, mean_gamma, mean_steps
from tagger.lattice.forward_backward import Posteriors, log_likelihoods, posteriors
from tagger.lattice.pruning import pruned_lattice
from tagger.lattice.vector import LANES
from tagger.lattice.viterbi import n_best, viterbi

TAGS = BOUNDARY = 4
SEEDS = range(25)


class Case:
    """A few sentences, each token with random candidates and a row for each."""

    def __init__(self, seed, members=None, longest=5):
        random = np.random.default_rng(seed)
        self.members = members or int(random.integers(1, 4))
        lengths = random.integers(0, longest + 1, 3)
        widths, boundaries = add_boundaries(random.integers(1, 4, lengths.sum()), lengths, 1)
        choices = [random.choice(TAGS, width, replace=False) for width in widths]
        for place in boundaries:
            choices[place] = [BOUNDARY]
        tags = np.concatenate(choices)
        self.lattice = make_lattice(boundaries, offsets_of(widths), tags, np.arange(len(tags)))
        self.transitions = Transitions(
            random.dirichlet(np.ones(TAGS + 1), TAGS + 1).astype("f4"),
            random.integers(0, 7, (TAGS + 1, TAGS + 1)).astype("u4"),
            (random.random((7, self.members, LANES, LANES)) ** 8).astype("f4"),
        )
        self.emissions = (random.random((len(tags), self.members, LANES)) ** 8).astype("f4")
        self.emissions[:, :, 1:] *= random.random((len(tags), self.members, LANES - 1)) < 0.5
        self.emissions[tags == BOUNDARY] = np.eye(LANES)[0]

    def paths(self, first, last, nodes=None):
        """{nodes of a path: each member's probability of it, with sub-states summed out}"""
        between, block_of, blocks = self.transitions
        offsets, tags = self.lattice.nodes, self.lattice.tags
        choices = [range(offsets[i], offsets[i + 1]) for i in range(first, last + 1)]
        joint = {}
        for path in itertools.product(*choices):
            if nodes is None or nodes[list(path)].all():
                states = self.emissions[path[0]].astype(float)
                for source, target in itertools.pairwise(path):
                    pair = tags[source], tags[target]
                    states = np.einsum("ms,msr->mr", states, blocks[block_of[pair]])
                    states = states * between[pair] * self.emissions[target]
                joint[path] = states.sum(axis=1)
        return joint


def marginals(joint):
    """Each member's P(node) and P(next node | node)."""
    nodes, edges, total = defaultdict(float), defaultdict(float), sum(joint.values())
    for path, probability in joint.items():
        for edge in itertools.pairwise(path):
            nodes[edge[0]] += probability / total
            edges[edge] += probability / total
    return nodes, {edge: value / nodes[edge[0]] for edge, value in edges.items()}


def by_edge(lattice, values):
    edges = zip(lattice.sources.tolist(), lattice.targets.tolist(), strict=True)
    return dict(zip(edges, values, strict=True))


@pytest.mark.parametrize("seed", SEEDS)
def test_likelihoods_and_posteriors(seed):
    case = Case(seed)
    arguments = case.lattice, case.transitions, case.emissions
    gamma, steps = posteriors(*arguments)
    steps = by_edge(case.lattice, steps)
    for span, scores in zip(case.lattice.spans, log_likelihoods(*arguments), strict=True):
        joint = case.paths(*span)
        assert scores == pytest.approx(np.log(sum(joint.values())), abs=1e-4)
        nodes, edges = marginals(joint)
        assert {n: gamma[n] for n in nodes} == pytest.approx(
            {node: value.mean() for node, value in nodes.items()}, rel=1e-4
        )
        assert {e: steps[e] for e in edges} == pytest.approx(
            {edge: value.prod() for edge, value in edges.items()}, rel=1e-4
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_viterbi_finds_the_best_product_of_the_members_steps(seed):
    case = Case(seed)
    path = viterbi(case.lattice, posteriors(case.lattice, case.transitions, case.emissions).steps)
    for first, last in case.lattice.spans:
        joint = case.paths(first, last)
        _, edges = marginals(joint)
        best = max(joint, key=lambda p: np.prod([edges[e] for e in itertools.pairwise(p)]))
        assert tuple(path[first : last + 1]) == best


@pytest.mark.parametrize("seed", SEEDS)
def test_n_best_ranks_paths_with_their_share_of_all(seed):
    random = np.random.default_rng(seed)
    widths = np.array([1, *random.integers(1, 4, 4), 1])
    nodes = np.arange(widths.sum())
    lattice = make_lattice(np.array([0, 5]), offsets_of(widths), nodes, nodes)
    steps = random.random(len(lattice.sources))
    step_of = by_edge(lattice, steps)
    scores = {
        path: np.prod([step_of[edge] for edge in itertools.pairwise(path)])
        for path in itertools.product(*np.split(nodes, np.cumsum(widths)[:-1]))
    }
    best = sorted(scores, key=scores.get, reverse=True)[:5]
    paths, shares = zip(*n_best(lattice, steps, 5), strict=True)
    assert list(map(tuple, paths)) == best
    assert shares == pytest.approx([scores[path] / sum(scores.values()) for path in best])


@pytest.mark.parametrize("seed", SEEDS)
def test_doubts_are_decoded_exactly_over_their_likely_nodes(seed):
    case = Case(seed, members=3, longest=9)
    lattice = case.lattice
    lead = case.transitions._replace(blocks=case.transitions.blocks[:, :1].copy())
    first = posteriors(lattice, lead, case.emissions[:, :1].copy())
    doubts = find_doubts(lattice, first.gamma, 0.25, 1)
    likely = first.gamma >= 0.25
    likely[-1] = True

    choices = np.add.reduceat(likely, lattice.nodes[:-1])
    inside = [i for start, stop in doubts.lattice.spans for i in range(start + 1, stop)]
    assert inside == np.flatnonzero(choices > 1).tolist()

    others = posteriors(doubts.lattice, case.transitions, case.emissions)
    gamma = mean_gamma(first, others, doubts, 4)
    steps, alone = (
        by_edge(lattice, s) for s in (mean_steps(first, others, doubts, 4), first.steps)
    )
    expected = dict(alone)
    for span in doubts.lattice.spans:
        nodes, edges = marginals(case.paths(*span, likely))
        assert [others.gamma[n] for n in nodes] == pytest.approx(
            [value.mean() for value in nodes.values()], rel=1e-4
        )
        expected |= {edge: (alone[edge] * value.prod()) ** 0.25 for edge, value in edges.items()}
    assert steps == pytest.approx(expected, rel=1e-4)
    assert np.add.reduceat(gamma, lattice.nodes[:-1])[:-1] == pytest.approx(1, abs=1e-4)


def test_a_token_with_no_likely_node_keeps_them_all():
    nodes = np.arange(22)
    lattice = make_lattice(np.array([0, 2]), np.array([0, 1, 21, 22]), nodes, nodes)
    flat = Posteriors(np.array([1, *[0.05] * 20, 0]), np.ones(40))
    assert find_doubts(lattice, flat.gamma, 0.1, 2).edges.tolist() == list(range(40))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("beam", [0, 0.3])
def test_pruning_keeps_the_tags_that_are_likely_after_those_kept_before(seed, beam):
    case = Case(seed)
    whole, between = case.lattice, case.transitions.between
    weights = case.emissions[:, 0, 0].astype(float) + 0.01
    tokens = np.arange(len(whole.nodes) - 1)
    candidates = Candidates(whole.nodes, whole.tags, weights)
    pruned = pruned_lattice(tokens, whole.boundaries, candidates, between, beam)

    def score(path):
        edges = itertools.pairwise(path)
        return np.prod([between[whole.tags[s], whole.tags[t]] * weights[t] for s, t in edges])

    kept = [list(range(whole.nodes[i], whole.nodes[i + 1])) for i in tokens]
    for first, last in whole.spans:
        for i in range(first + 1, last):
            paths = list(itertools.product(*kept[first : last + 1]))
            gamma = {n: sum(score(path) for path in paths if n in path) for n in kept[i]}
            kept[i] = [n for n in kept[i] if gamma[n] >= beam * max(gamma.values())]
    assert [part.tolist() for part in np.split(pruned.rows, pruned.nodes[1:-1])] == kept
