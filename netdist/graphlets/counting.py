"""The one route to orbit counts, for one graph or for many as their disjoint union."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from netdist._core.base.worker import keep_in_heap
from netdist._core.orbits.pieces import cut_edges, cut_nodes
from netdist._utils import parallel
from netdist._utils.arrays import Counts, Floats
from netdist._utils.errors import CountOverflowError, Option
from netdist._utils.resources import require_memory
from netdist._utils.sharing import shared
from netdist.graph import Graph
from netdist.graph.union import disjoint_union
from netdist.graphlets import directed, undirected
from netdist.graphlets.table import graphlets
from netdist.graphlets.undirected import Ends

# Nodes and arcs in a piece of a union: enough to hide the set-up, few enough to stay in cache.
PIECE_SIZE = 40_000


class Stacked(NamedTuple):
    """The counts of several graphs. Graph i has the rows ``offsets[i]:offsets[i + 1]``."""

    counts: NDArray[Any]
    offsets: Counts

    def split(self) -> list[NDArray[Any]]:
        """A view for each graph."""
        return [self.counts[start:stop] for start, stop in pairwise(self.offsets.tolist())]


def count_orbits(
    graph: Graph, size: int, dtype: DTypeLike = np.int64, edges: Ends | None = None
) -> NDArray[Any]:
    """A row of orbit counts for each node, or for each of ``edges``, which may repeat."""
    counter = directed if graph.directed else undirected
    widths = counter.NODE_ORBITS if edges is None else undirected.EDGE_ORBITS
    if size not in widths:
        raise ValueError(f"size must be one of {', '.join(map(str, widths))}, not {size!r}")
    shape = graph.n_nodes if edges is None else len(edges[0]), widths[size]
    result_bytes = np.dtype(dtype).itemsize * shape[0] * shape[1]
    pieces = _cut(graph, edges)
    n_bytes = result_bytes + (0 if pieces else _working_bytes(graph, size, edges))
    _check_memory(n_bytes)
    keep_in_heap(n_bytes)
    counts = np.empty(shape, dtype)
    if pieces:
        fill = partial(_fill_piece, graph, size, edges, counts)
        fits = all(parallel.map_items(fill, pieces, "Counting"))
    else:
        fits = _fill(graph, size, edges, counts)
    if not fits:
        raise _overflow(counts.dtype)
    return counts


def _fill(graph: Graph, size: int, edges: Ends | None, out: NDArray[Any]) -> bool:
    if graph.directed:
        return directed.fill_orbits(graph, size, out)
    return undirected.fill_orbits(graph, size, out, edges)


def _fill_piece(
    graph: Graph, size: int, edges: Ends | None, out: NDArray[Any], piece: tuple[slice, slice]
) -> bool:
    nodes, rows = piece
    part = _piece(graph, nodes)
    own = edges and (edges[0][rows] - nodes.start, edges[1][rows] - nodes.start)
    _check_memory(_working_bytes(part, size, own))
    return _fill(part, size, own, out[rows])


def _working_bytes(graph: Graph, size: int, edges: Ends | None) -> int:
    if graph.directed:
        return directed.working_bytes(graph, size)
    return undirected.working_bytes(graph, size, edges is not None)


def _check_memory(n_bytes: int) -> None:
    advice = "Use a smaller size or dtype, or count fewer graphs or components at once."
    require_memory(n_bytes, "counting these orbits", advice)


def _cut(graph: Graph, edges: Ends | None) -> list[tuple[slice, slice]]:
    """Node ranges that no edge joins, each with its rows in the result. Empty for no cut."""
    if graph.n_nodes + len(graph.indices) < 2 * PIECE_SIZE:
        return []
    nodes = cut_nodes(graph.indptr, graph.indices, graph.directed, PIECE_SIZE)
    rows = nodes if edges is None or len(nodes) == 2 else cut_edges(edges[0], nodes)
    if rows is None or len(nodes) == 2:
        return []
    return [(slice(*a), slice(*b)) for a, b in zip(pairwise(nodes), pairwise(rows), strict=True)]


def _piece(graph: Graph, nodes: slice) -> Graph:
    indptr = graph.indptr[nodes.start : nodes.stop + 1]
    indices = graph.indices[indptr[0] : indptr[-1]] - nodes.start
    n = len(indptr) - 1
    n_loops = graph.n_loops and np.count_nonzero(np.arange(n).repeat(np.diff(indptr)) == indices)
    return Graph(range(n), indptr - indptr[0], indices, None, graph.directed, int(n_loops))


@shared
def node_orbits(graph: Graph, size: int) -> NDArray[Any]:
    """For methods: the orbit counts that suit the graph's direction, as floats only if huge."""
    try:
        return count_orbits(graph, size)
    except OverflowError:
        return count_orbits(graph, size, float)


def stacked_orbits(graphs: Sequence[Graph], size: int) -> Stacked:
    """:func:`node_orbits` of graphs that share their direction, from one count of their union."""
    if len(graphs) == 1:
        return Stacked(node_orbits(graphs[0], size), np.array([0, graphs[0].n_nodes]))
    union, offsets = _shared_union(tuple(graphs))
    return Stacked(node_orbits(union, size), offsets)


def stacked_totals(graphs: Sequence[Graph], size: int) -> Floats:
    """For methods: each graph's counts of G0, G1, ..., as floats, so that none is too large."""
    return totals_by_graph(stacked_orbits(graphs, size), size, graphs[0].directed, float)


@shared
def _shared_union(graphs: tuple[Graph, ...]) -> tuple[Graph, Counts]:
    return disjoint_union(graphs)


def totals(orbits: NDArray[Any], size: int, directed: bool) -> NDArray[Any]:
    """Graphlet counts from one graph's node orbit counts, in the same type."""
    whole = Stacked(orbits, np.array([0, len(orbits)]))
    return totals_by_graph(whole, size, directed, orbits.dtype)[0]


def totals_by_graph(orbits: Stacked, size: int, directed: bool, dtype: DTypeLike) -> NDArray[Any]:
    """A row of graphlet counts for each graph, from int64 or float64 counts of node orbits."""
    table = graphlets(size, directed)
    columns = orbits.counts[:, [graphlet.node_orbits[0] for graphlet in table]]
    shares = np.array([graphlet.node_orbits.count(graphlet.node_orbits[0]) for graphlet in table])
    firsts = orbits.offsets[:-1]
    if columns.dtype.kind == "f":
        sums = np.add.reduceat(columns, firsts) / shares
    elif int(columns.max()) * len(columns) < 2**63:
        sums = np.add.reduceat(columns, firsts) // shares
    else:  # a sum could wrap, so its halves are added apart, and joined as Python's integers
        halves = np.divmod(columns, 2**32)
        high, low = (np.add.reduceat(half, firsts).astype(object) for half in halves)
        sums = (high * 2**32 + low) // shares.astype(object)
    if np.dtype(dtype).kind != "f" and sums.max() > np.iinfo(np.dtype(dtype).name).max:
        raise _overflow(np.dtype(dtype))
    return np.ascontiguousarray(sums, dtype)


def _overflow(dtype: np.dtype[Any]) -> OverflowError:
    message = f"a count is above {np.iinfo(dtype).max:,} and does not fit in {dtype}; pass "
    if dtype.itemsize < np.dtype(np.int64).itemsize:
        return CountOverflowError(message, Option("dtype", "int64"))
    return CountOverflowError(message, Option("dtype", float))
