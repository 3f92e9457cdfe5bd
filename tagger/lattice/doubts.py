"""The first member decodes a whole sentence. The others are asked only where it is in doubt."""

from typing import NamedTuple

from tagger.jit import Bools, Floats, Ints, helper
from tagger.lattice.arrays import Lattice
from tagger.lattice.forward_backward import Posteriors, Trellis


class Doubts(NamedTuple):
    lattice: Lattice  # the same nodes, with edges only between the likely ones
    edges: Ints  # the index of each of those edges in the whole lattice
    likely: Bools  # of each node
    spans: Ints  # span × 2: the first and last token of each stretch that is in doubt


@helper
def find_doubts(
    lattice: Lattice, last: int, gamma: Floats, least: float, margin: int, doubts: Doubts
) -> int:
    """Fill in `doubts`, and give the number of spans.

    A node is likely if its γ is at least `least`, and a token is in doubt unless just one node is.
    A span reaches `margin` tokens further each way, since sub-states depend on their context.
    """
    narrowed, whole_edges, likely, spans = doubts.lattice, doubts.edges, doubts.likely, doubts.spans
    count = 0
    for i in range(last + 1):
        choices = 0
        for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
            likely[node] = not gamma[node] < least  # `not`, so that NaN too leaves a node
            choices += 1 if likely[node] else 0
        if choices == 0:  # Among very many states even the best can be unlikely.
            for node in range(lattice.nodes[i], lattice.nodes[i + 1]):
                likely[node] = True
        if choices != 1:
            first = i - margin if i > margin else 0
            if count == 0 or spans[count - 1, 1] <= first:
                spans[count, 0] = first
                count += 1
            spans[count - 1, 1] = i + margin if i + margin < last else last

    # Copy the edges between likely nodes. Any other is overwritten by the next.
    kept = 0
    for span in range(count):
        narrowed.edges[spans[span, 0]] = kept
        for i in range(spans[span, 0], spans[span, 1]):
            for edge in range(lattice.edges[i], lattice.edges[i + 1]):
                source, target = lattice.sources[edge], lattice.targets[edge]
                narrowed.sources[kept], narrowed.targets[kept] = source, target
                whole_edges[kept] = edge
                kept += 1 if likely[source] & likely[target] else 0
            narrowed.edges[i + 1] = kept
    return count


@helper
def average(doubts: Doubts, first: int, last: int, others: Trellis, posteriors: Posteriors) -> None:
    """Turn the first member's posteriors in one span into those of all members.

    A step becomes the geometric mean of the members' steps, each of which is ξ / γ.
    γ becomes their plain mean. The others saw only the likely nodes, so their γ is first scaled to
    the mass that the first member gave to those.
    """
    nodes, edges, _, _, sources, _ = doubts.lattice
    gamma, steps = posteriors
    members = others.gamma.shape[1]
    for edge in range(edges[first], edges[last]):
        joint, marginal = steps[doubts.edges[edge]], 1.0
        if joint > 0:
            for m in range(members):
                joint *= others.xi[edge - edges[first], m]
                marginal *= others.gamma[sources[edge] - nodes[first], m]
            step = (joint / marginal) ** (1 / (members + 1)) if marginal > 0 else 0.0
            steps[doubts.edges[edge]] = step
    for i in range(first, last):
        mass = 0.0
        for node in range(nodes[i], nodes[i + 1]):
            mass += gamma[node] if doubts.likely[node] else 0.0
        for node in range(nodes[i], nodes[i + 1]):
            if doubts.likely[node]:
                for m in range(members):
                    gamma[node] += mass * others.gamma[node - nodes[first], m]
                gamma[node] /= members + 1
