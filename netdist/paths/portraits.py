"""Hop distances between all pairs of nodes, summarised as a portrait."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from netdist._core.bfs.multi_source import BatchedGraph
from netdist._core.bfs.portrait import PortraitWorker
from netdist._core.bfs.small_portraits import MAX_NODES, SmallPortraitWorker
from netdist._core.graph import csr
from netdist._utils import parallel
from netdist._utils.arrays import Counts, Indices
from netdist._utils.checks import check_count
from netdist._utils.docstrings import common_parameters
from netdist._utils.resources import require_memory
from netdist._utils.sharing import shared
from netdist.graph import Graph
from netdist.graph.label_order import label_draws
from netdist.graph.union import disjoint_union
from netdist.io.convert import GraphLike, as_graph


@common_parameters
def portrait(
    g: GraphLike, *, sources: int | None = None, random_state: int = 0, n_jobs: int | None = None
) -> Counts:
    """Compute the network portrait: ``B[l, k]`` nodes have exactly k nodes at distance l.

    Distances count hops, along the arcs in a digraph; unreachable pairs are left out. The time is
    O(nm / 512) on small-world graphs and up to O(nm) on thin ones.

    Parameters
    ----------
    %(g)s
    sources : int, optional
        Search from only this many random nodes, and count only those. Whether a node is drawn
        follows from its label and ``random_state``.
    %(random_state)s
    %(n_jobs)s

    Returns
    -------
    ndarray
        A row for each distance from 0 to the diameter. Each sums to the number of sources.

    References
    ----------
    Bagrow, Bollt, Skufca and ben-Avraham, EPL 81, 68004 (2008).

    Examples
    --------
    >>> import networkx as nx
    >>> portrait(nx.path_graph(3))
    array([[0, 3, 0],
           [0, 2, 1],
           [1, 2, 0]])
    """
    check_sample(sources, random_state)
    with parallel.Session(n_jobs):
        return sampled_portrait(as_graph(g), sources, random_state).to_dense()


def check_sample(sources: int | None, random_state: int, prefix: str = "") -> None:
    if sources is not None:
        check_count(f"{prefix}sources", sources, 1)
    check_count(f"{prefix}random_state", random_state, 0)


class SparsePortrait(NamedTuple):
    """The non-zero cells of a portrait, row by row: ``B[levels, sizes] = counts``."""

    levels: Counts
    sizes: Counts
    counts: Counts

    def pairs_by_level(self) -> Counts:
        """How many ordered pairs lie at each distance, from 0 to the diameter."""
        row_starts = np.searchsorted(self.levels, np.arange(self.levels[-1] + 1))
        return np.add.reduceat(self.sizes * self.counts, row_starts)

    def to_dense(self) -> Counts:
        widest = self.sizes.argmax()  # a third of the time of max, which shows in a small portrait
        shape = self.levels.item(-1) + 1, self.sizes.item(widest) + 1
        require_memory(
            np.dtype(np.int64).itemsize * shape[0] * shape[1],
            f"a portrait of {shape[0]:,} x {shape[1]:,} cells",
            'The "portrait" distance and signature keep only the cells that are not zero.',
        )
        dense = np.zeros(shape, np.int64)
        dense[self.levels, self.sizes] = self.counts
        return dense


class Portraits(NamedTuple):
    """Sparse portraits end to end. Graph i has the cells ``offsets[i]:offsets[i + 1]``."""

    cells: SparsePortrait
    offsets: Counts

    def rows(self) -> tuple[Counts, Counts]:
        """For each row of each portrait in turn: its first cell, and its ordered pairs of nodes."""
        is_first = np.diff(self.cells.levels, prepend=-1) != 0
        is_first[self.offsets[:-1]] = True
        firsts = np.flatnonzero(is_first)
        return firsts, np.add.reduceat(self.cells.sizes * self.cells.counts, firsts)


def plan_search(
    graph: Graph, sample: Indices | None = None, fold_leaves: bool = False
) -> BatchedGraph:
    """What the BFS kernels need to search from every node, or from a sample."""
    indptr, indices = graph.topology()
    if not graph.directed:
        return BatchedGraph(indptr, indices, None, sample, fold_leaves)
    sources = np.repeat(np.arange(graph.n_nodes, dtype=np.int32), np.diff(indptr))
    reverse = csr.from_edges(graph.n_nodes, indices, sources, None, True, 0)[:2]
    return BatchedGraph(indptr, indices, reverse, sample)


@shared
def sparse_portrait(graph: Graph) -> SparsePortrait:
    if graph.n_nodes <= MAX_NODES:
        return _small_portraits((graph,))
    return _search(plan_search(graph, fold_leaves=True))


def sparse_portraits(
    graphs: Sequence[Graph], sources: int | None = None, random_state: int = 0
) -> Portraits:
    """:func:`sampled_portrait` of each graph. The small ones share one pass over their union."""
    most = min(MAX_NODES, sources or MAX_NODES) if len(graphs) > 1 else 0
    parts: list[SparsePortrait] = []
    for is_small, run in groupby(graphs, lambda graph: graph.n_nodes <= most):
        if is_small:
            parts.append(_small_portraits(tuple(run)))
        else:
            parts += (sampled_portrait(graph, sources, random_state) for graph in run)
    cells = parts[0] if len(parts) == 1 else SparsePortrait(*np.concatenate(parts, axis=1))
    # Row 0 of a portrait is a single cell, as each node has just itself at distance 0.
    return Portraits(cells, np.append(np.flatnonzero(cells.levels == 0), len(cells.levels)))


@shared
def _small_portraits(graphs: tuple[Graph, ...]) -> SparsePortrait:
    union, offsets = disjoint_union(graphs)
    cells = parallel.run(SmallPortraitWorker, union.indptr, union.indices, offsets)[0].cells()
    return SparsePortrait(cells[0], cells[1], cells[2])


@shared
def sampled_portrait(graph: Graph, sources: int | None, random_state: int) -> SparsePortrait:
    """The cells of this many random sources; of all nodes, if there are no more than that."""
    if sources is None or sources >= graph.n_nodes:
        return sparse_portrait(graph)
    levels, sizes, counts = _search(plan_search(graph, draw_sources(graph, sources, random_state)))
    # The kernel takes each node that it did not search from for one that reaches only itself.
    counts = counts - (graph.n_nodes - sources) * ((levels == 0) | (sizes == 0))
    return SparsePortrait(*(column[counts > 0] for column in (levels, sizes, counts)))


def draw_sources(graph: Graph, count: int, random_state: int) -> Indices:
    """By label, so that two versions of a network have the same sources, and like errors."""
    draws = label_draws(graph.nodes, random_state)
    return np.sort(np.argpartition(draws, count - 1)[:count]).astype(np.int32)


def _search(plan: BatchedGraph) -> SparsePortrait:
    lead, *helpers = parallel.run(PortraitWorker, plan)
    for helper in helpers:
        lead.absorb(helper)
    cells = lead.cells()
    return SparsePortrait(cells[0], cells[1], cells[2])
