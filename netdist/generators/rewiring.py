"""The null model of a graph: all simple graphs with its degrees, each as likely as any other."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netdist._core.graph.switching import Rewirer, list_pairs
from netdist._utils import parallel
from netdist._utils.arrays import Counts, Indices
from netdist._utils.checks import check_count
from netdist._utils.docstrings import common_parameters
from netdist.generators._common import Seed, with_edges
from netdist.graph import Graph
from netdist.io.convert import GraphLike, as_graph

Seeds = NDArray[np.uint64]

# Switches alone cannot reach every small digraph, so this many nodes always trade.
SMALLEST_CORE = 16
FEWEST_TRADES = 8
HUB_REACH = 0.25  # of its possible neighbours, which makes a node a hub
HUB_SHARE = 0.25  # of the edges at hubs, past which the others get a sweep of their own


@common_parameters
def rewire(
    g: GraphLike,
    *,
    swaps_per_edge: int = 10,
    random_state: Seed = 0,
    directed: bool | None = None,
    weight: str | None = "weight",
) -> Graph:
    """Draw a random simple graph with the degrees of a given one.

    In a digraph each node keeps its numbers of one-way arcs in, one-way arcs out and mutual
    pairs. So a bipartite web, which is a digraph from rows to columns, keeps its two sides. Nodes,
    node types and self-loops stay as they are. Weights are shuffled among the edges.

    Parameters
    ----------
    %(g)s
    swaps_per_edge : int, default 10
        How often each edge tries to swap an end with a random other one. A refused swap counts.
    random_state : int, numpy.random.Generator or None, default 0
        Equal seeds give equal graphs. For a series of graphs, pass each call another seed, or
        the same generator.
    %(directed)s
    %(weight)s

    Returns
    -------
    Graph
        A sample of a Markov chain whose stationary distribution is uniform.

    See Also
    --------
    netdist.motifs : Counts of motifs against these graphs.
    netdist.null_test : A distance against these graphs.

    Notes
    -----
    Besides the swaps [1]_, the nodes of highest degree make Curveball trades [2]_. They mix dense
    graphs, in which most swaps are refused, and turn directed triangles round, which no swap can.

    References
    ----------
    .. [1] Maslov and Sneppen, Science 296, 910 (2002).
    .. [2] Strona et al., Nature Communications 5, 4114 (2014).

    Examples
    --------
    >>> import networkx as nx
    >>> g = nx.karate_club_graph()
    >>> h = rewire(g, random_state=1).to_networkx()
    >>> dict(h.degree) == dict(g.degree), h.edges == g.edges
    (True, False)
    """
    with parallel.Session():
        graph = as_graph(g, directed=directed, weight=weight)
        model = NullModel.of(graph, swaps_per_edge)
        seed = draw_seeds(np.random.default_rng(random_state), 1)[0]
        return model.rewired(graph, seed) if swaps_per_edge else graph


def draw_seeds(rng: np.random.Generator, count: int) -> Seeds:
    """A seed for each null, so that it is the same whichever worker makes it."""
    return rng.integers(2**64, size=count, dtype=np.uint64)


def seed_batches(random_state: Seed, count: int, most: int) -> tuple[Iterator[Seeds], int]:
    """The seeds of ``count`` nulls, drawn as they are needed, and the number of their batches."""
    rng, size = np.random.default_rng(random_state), max(most, 1)
    firsts = range(0, count, size)
    return (draw_seeds(rng, min(size, count - first)) for first in firsts), len(firsts)


class NullModel(NamedTuple):
    """What the sampler needs of a graph, worked out once for all of its nulls."""

    n_nodes: int
    directed: bool
    edges: Indices
    """A row for each tied pair of nodes: the one-way arcs, then the mutual pairs or edges."""
    n_one_way: int
    core: Indices
    """The nodes that trade."""
    trades: int
    """How many trades go with a sweep, in which each edge tries one swap."""
    is_hub: NDArray[np.bool_] | None
    sweeps: int

    @classmethod
    def of(cls, graph: Graph, swaps_per_edge: int) -> "NullModel":
        check_count("swaps_per_edge", swaps_per_edge, 0)
        edges, n_one_way = _tied_pairs(graph)
        n = graph.n_nodes
        core, trades = _plan_trades(np.bincount(edges.ravel(), minlength=n), edges.size)
        return cls(
            n, graph.directed, edges, n_one_way, core, trades, _find_hubs(graph), swaps_per_edge
        )

    def sample(self, seeds: Seeds) -> Indices:
        """For each seed, a table like :attr:`edges`."""
        samples = np.empty((len(seeds), *self.edges.shape), np.int32)
        parallel.run(Rewirer, self, seeds, samples)
        return samples

    def union(self, seeds: Seeds) -> tuple[Indices, Indices]:
        """The ends of the edges of these seeds' nulls, with their nodes numbered end to end."""
        pairs = self.sample(seeds)
        if self.directed:
            pairs = np.concatenate([pairs, pairs[:, self.n_one_way :, ::-1]], axis=1)
        offsets = np.arange(len(seeds), dtype=np.int32)[:, None] * np.int32(self.n_nodes)
        tails, heads = ((pairs[:, :, end] + offsets).ravel() for end in (0, 1))
        return tails, heads

    def rewired(self, graph: Graph, seed: np.uint64) -> Graph:
        """One null in full: with the labels, node types, loops and weights of ``graph``."""
        pairs = self.sample(np.array([seed]))[0]
        parts = [pairs, pairs[self.n_one_way :, ::-1]] if self.directed else [pairs]
        weights = None
        if graph.weighted or graph.n_loops:
            sources, given = graph.arc_sources(), graph.arc_weights()
            is_loop = sources == graph.indices
            moved = given[~is_loop if self.directed else sources < graph.indices]
            weights = np.append(np.random.default_rng(seed).permutation(moved), given[is_loop])
            parts.append(np.column_stack([sources[is_loop]] * 2))
        return with_edges(graph, np.concatenate(parts), weights)


def _tied_pairs(graph: Graph) -> tuple[Indices, int]:
    """:attr:`NullModel.edges`, and how many of them are one-way arcs."""
    edges = np.empty((len(graph.indices) + 1, 2), np.int32)
    n_one_way, n_pairs = list_pairs(graph.indptr, graph.indices, graph.directed, edges)
    return edges[:n_pairs], n_one_way


def _plan_trades(degrees: Counts, n_stubs: int) -> tuple[Indices, int]:
    """The nodes that trade, and their trades in a sweep.

    They start as the k of highest degree that each have k / 2 neighbours, whose k x k matrix is
    no larger than the graph. The denser that matrix is by chance, the more swaps it refuses, and
    the more nodes and trades make up for them. Only degrees decide, so the chain is reversible.
    """
    order = (-degrees).argsort(kind="stable")
    falling = degrees[order]
    size = max(int(np.count_nonzero(2 * falling > np.arange(len(degrees)))), 1)
    need = min((int(falling[:size].sum()) / size) ** 2 / max(n_stubs, 1), 1.0) ** 2
    size = min(max(round(size * (1 + need)), SMALLEST_CORE), int(np.count_nonzero(degrees)) or 1)
    return order[:size].astype(np.int32), max(math.ceil(size * need), FEWEST_TRADES)


def _find_hubs(graph: Graph) -> NDArray[np.bool_] | None:
    """The nodes tied to much of what they could be; None if most edges are far from those."""
    sent = graph.indptr[1:] - graph.indptr[:-1]
    received = np.bincount(graph.indices, minlength=len(sent)) if graph.directed else sent
    sends_widely = sent > HUB_REACH * np.count_nonzero(received)
    receives_widely = received > HUB_REACH * np.count_nonzero(sent)
    at_hubs = sent @ sends_widely + received @ receives_widely
    return sends_widely | receives_widely if at_hubs > HUB_SHARE * len(graph.indices) else None
