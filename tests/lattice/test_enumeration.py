"""The kernels against a list of all paths, on small random models."""

import itertools
from collections import defaultdict

import numpy as np
import pytest

from tagger.jit.vectors import LANES
from tagger.lattice.arrays import (
    Candidates,
    Transitions,
    add_boundaries,
    make_lattice,
    offsets_of,
    spans_of,
)
from tagger.lattice.baum_welch import log_likelihoods
from tagger.lattice.forward_backward import Posteriors
from tagger.lattice.n_best import n_best
from tests.lattice import stages

TAGS = BOUNDARY = 4
SEEDS = range(25)


class Case:
    """A sentence, each token with random candidates and a row for each."""

    def __init__(self, seed, members=1, longest=5):
        random = np.random.default_rng(seed)
        self.members, length = members, random.integers(0, longest + 1)
        widths = add_boundaries(random.integers(1, 4, length), np.array([length]), 1)
        choices = [random.choice(TAGS, width, replace=False) for width in widths]
        choices[0] = choices[-1] = [BOUNDARY]
        tags, self.last = np.concatenate(choices), length + 1
        self.lattice = make_lattice(offsets_of(widths), tags, np.arange(len(tags)))
        self.transitions = Transitions(
            random.dirichlet(np.ones(TAGS + 1), TAGS + 1).astype("f4"),
            random.integers(0, 7, (TAGS + 1, TAGS + 1)).astype("u4"),
            (random.random((7, self.members, LANES, LANES)) ** 8).astype("f4"),
        )
        self.emissions = (random.random((len(tags), self.members, LANES)) ** 8).astype("f4")
        self.emissions[:, :, 1:] *= random.random((len(tags), self.members, LANES - 1)) < 0.5
        self.emissions[tags == BOUNDARY] = np.eye(LANES)[0]

    def of_members(self, chosen):
        blocks = self.transitions.blocks[:, chosen].copy()
        return self.transitions._replace(blocks=blocks), self.emissions[:, chosen].copy()

    def paths(self, first, last, nodes=None):
        """{nodes of a path: each member's probability of it, with sub-states summed out}"""
        between, block_of, blocks = self.transitions
        offsets, tags = self.lattice.nodes, self.lattice.states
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
def test_likelihoods(seed):
    case = Case(seed, members=3)
    spans = spans_of(np.array([case.last - 1]))
    [scores] = log_likelihoods(case.lattice, spans, case.transitions, case.emissions)
    assert scores == pytest.approx(np.log(sum(case.paths(0, case.last).values())), abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_posteriors_and_the_best_path(seed):
    case = Case(seed)
    gamma, steps = stages.posteriors(case.lattice, case.transitions, case.emissions)
    joint = case.paths(0, case.last)
    nodes, edges = marginals(joint)
    assert gamma[:-1] == pytest.approx([nodes[n][0] for n in sorted(nodes)], rel=1e-4)
    assert by_edge(case.lattice, steps) == pytest.approx(
        {e: p[0] for e, p in edges.items()}, rel=1e-4
    )
    best = max(joint, key=lambda path: np.prod([edges[e] for e in itertools.pairwise(path)]))
    assert tuple(stages.best_path(case.lattice, steps)) == best


def test_a_majority_path_is_the_best_one():
    found = 0
    for case in (Case(seed, longest=7) for seed in range(200)):
        gamma, _ = stages.posteriors(case.lattice, case.transitions, case.emissions)
        if (path := stages.majority_path(case.lattice, gamma)) is not None:
            joint = case.paths(0, case.last)
            assert tuple(path) == max(joint, key=joint.get)
            found += len(joint) > 1
    assert 20 < found < 140


@pytest.mark.parametrize(
    ("widths", "wanted"), [([1, 2, 1, 2, 1], [0, 1, 3, 4, 6]), ([1, 2, 2, 1], None)]
)
def test_doubts_add_up_only_until_a_token_with_one_node(widths, wanted):
    gamma = np.concatenate([[1.0] if width == 1 else [0.6, 0.4] for width in widths])
    nodes = np.arange(len(gamma))
    path = stages.majority_path(make_lattice(offsets_of(np.array(widths)), nodes, nodes), gamma)
    assert (path if path is None else path.tolist()) == wanted


@pytest.mark.parametrize("seed", SEEDS)
def test_merged_states_have_the_posteriors_of_their_tags(seed):
    case, tag_of = Case(seed), np.array([0, 0, 1, 0, 2])
    lattice = case.lattice
    posteriors = stages.posteriors(lattice, case.transitions, case.emissions)
    heads = {}
    for start, stop in itertools.pairwise(lattice.nodes):
        for node in range(start, stop):
            tag = tag_of[lattice.states[node]]
            alike = [n for n in range(start, stop) if tag_of[lattice.states[n]] == tag]
            heads[node] = max(alike, key=posteriors.gamma.__getitem__)
    merged = defaultdict(float)
    for path, probability in case.paths(0, case.last).items():
        merged[tuple(map(heads.get, path))] += probability[0]

    stages.merge(lattice, tag_of, posteriors)
    steps = by_edge(lattice, posteriors.steps)
    assert steps == pytest.approx(dict.fromkeys(steps, 0) | marginals(merged)[1], rel=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("n", [1, 5, 1000])
def test_n_best_ranks_paths_with_their_share_of_all(seed, n):
    random = np.random.default_rng(seed)
    widths = np.array([1, *random.integers(1, 4, 4), 1])
    nodes = np.arange(widths.sum())
    lattice = make_lattice(offsets_of(widths), nodes, nodes)
    steps = random.random(len(lattice.sources))
    step_of = by_edge(lattice, steps)
    scores = {
        path: np.prod([step_of[edge] for edge in itertools.pairwise(path)])
        for path in itertools.product(*np.split(nodes, np.cumsum(widths)[:-1]))
    }
    best = sorted(scores, key=scores.get, reverse=True)[:n]
    paths, shares = n_best(lattice.nodes, steps, n)
    assert list(map(tuple, paths)) == best
    assert shares == pytest.approx([scores[path] / sum(scores.values()) for path in best])


@pytest.mark.parametrize("seed", SEEDS)
def test_doubts_are_decoded_exactly_over_their_likely_nodes(seed):
    case = Case(seed, members=4, longest=9)
    lattice = case.lattice
    first = stages.posteriors(lattice, *case.of_members(slice(1)))
    mean = Posteriors(first.gamma.copy(), first.steps.copy())
    others, _ = case.of_members(slice(1, None))
    spans = stages.ask_others(lattice, others, case.emissions, mean, 0.25, 1)

    likely = first.gamma >= 0.25
    choices = np.add.reduceat(likely, lattice.nodes[:-1])
    inside = [i for start, stop in spans for i in range(start + 1, stop)]
    assert inside == np.flatnonzero(choices > 1).tolist()

    gamma, steps = first.gamma.copy(), by_edge(lattice, first.steps)
    mass = np.add.reduceat(first.gamma * likely, lattice.nodes[:-1]).repeat(np.diff(lattice.nodes))
    for span in spans:
        nodes, edges = marginals(case.paths(*span, likely))
        for node, value in nodes.items():
            gamma[node] = (gamma[node] + mass[node] * value[1:].sum()) / 4
        steps |= {edge: (steps[edge] * value[1:].prod()) ** 0.25 for edge, value in edges.items()}
    assert by_edge(lattice, mean.steps) == pytest.approx(steps, rel=1e-4)
    assert mean.gamma == pytest.approx(gamma, rel=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("beam", [0, 0.3])
def test_pruning_keeps_the_states_that_are_likely_after_those_kept_before(seed, beam):
    case = Case(seed)
    whole, between = case.lattice, case.transitions.between
    weights = case.emissions[:, 0, 0].astype(float) + 0.01
    candidates = Candidates(whole.nodes.astype("u4"), whole.states, weights)

    def score(path):
        edges = itertools.pairwise(path)
        return np.prod([between[whole.states[s], whole.states[t]] * weights[t] for s, t in edges])

    kept = [list(range(a, b)) for a, b in itertools.pairwise(whole.nodes)]
    for i in range(1, case.last):
        paths = list(itertools.product(*kept))
        gamma = {n: sum(score(path) for path in paths if n in path) for n in kept[i]}
        kept[i] = [n for n in kept[i] if gamma[n] >= beam * max(gamma.values())]
    assert stages.pruned(whole, candidates, between, beam) == kept
