from itertools import pairwise, product

import numpy as np
import pytest

from tagger.jit import kernel
from tagger.lattice.arrays import make_lattice, offsets_of
from tagger.lattice.forward_backward import Posteriors
from tagger.lattice.reweighting import reweight


@kernel
def reweight_all(lattice, factors, posteriors):
    reweight(lattice, np.int64(0), len(lattice.edges) - 1, factors, posteriors)


@pytest.mark.parametrize("seed", range(10))
def test_reweighting_agrees_with_a_list_of_all_paths(seed):
    chance = np.random.default_rng(seed)
    nodes = offsets_of(np.array([1, *chance.integers(1, 4, chance.integers(1, 6)), 1]))
    lattice = make_lattice(nodes, np.zeros(nodes[-1]), np.zeros(nodes[-1]))
    steps, factors = chance.random(len(lattice.sources)), chance.lognormal(0, 2, nodes[-1])
    edge_of = {pair: e for e, pair in enumerate(zip(lattice.sources, lattice.targets, strict=True))}
    paths = [list(path) for path in product(*(range(a, b) for a, b in pairwise(nodes)))]
    edges = [[edge_of[pair] for pair in pairwise(path)] for path in paths]
    scores = np.array(
        [steps[e].prod() * factors[p].prod() for e, p in zip(edges, paths, strict=True)]
    )
    scores /= scores.sum()

    posteriors = Posteriors(np.empty(nodes[-1]), steps.copy())
    reweight_all(lattice, factors, posteriors)
    assert [posteriors.steps[e].prod() for e in edges] == pytest.approx(scores)
    gamma = [scores[[node in path for path in paths]].sum() for node in range(nodes[-1])]
    assert posteriors.gamma == pytest.approx(gamma)
