"""Graphlet counts of the 2-step ego networks: each node with all nodes within two steps."""

import threading
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from netdist._core.base.worker import keep_in_heap
from netdist._core.orbits.egos import EgoCopier
from netdist._core.orbits.ranked import RankedGraph
from netdist._utils import parallel
from netdist._utils.arrays import Counts, Floats, Indices
from netdist._utils.resources import require_memory
from netdist.graph import Graph
from netdist.graphlets.counting import Stacked, count_orbits, totals_by_graph
from netdist.graphlets.table import graphlets
from netdist.graphlets.undirected import rank_by_degree
from netdist.methods.graphlet.ego_totals import small_totals, totals_fit

# Ego networks are copied out about this many nodes at a time, so that their counts stay in cache.
UNION_NODES = 6000
UNION_BYTES = 2**23  # what counting them takes, unless they are dense
# From this degree on, it pays to look for equal ego networks and count each once.
HUB_DEGREE = 200


class Egos(NamedTuple):
    """A row for each node that has an edge, in no particular order."""

    centres: Indices
    sizes: Counts
    counts: Floats
    """Of G0, G1, ..."""


def ego_graphlets(graph: Graph, size: int) -> Egos:
    """Count the graphlets of up to ``size`` nodes in the ego networks of an undirected graph."""
    indptr, indices = graph.topology()
    width = len(graphlets(size))
    require_memory(
        (400 + 24 * width) * graph.n_nodes + 64 * len(indices),
        "counting the graphlets of all ego networks",
        "Use rgfd or netemd, which count in the whole graph once.",
    )
    linked = np.flatnonzero(np.diff(indptr)).astype(np.int32)
    if not len(linked):
        return Egos(linked, np.zeros(0, np.int64), np.zeros((0, width)))
    largest = _largest_neighbours(indptr, indices, linked)
    order = np.argsort(largest)  # puts those side by side whose ego networks overlap most
    centres, rows = linked[order], np.arange(len(linked))
    counted = centres
    if np.diff(indptr).max() >= HUB_DEGREE:
        keys = _ego_keys(indptr, indices, linked, largest & 0xFFFFFFFF)
        row_of: dict[bytes, int] = {}
        rows = np.array([row_of.setdefault(keys[i], len(row_of)) for i in order.tolist()])
        counted = centres[np.unique(rows, return_index=True)[1]]
    sizes, counts = _count_in_copies(graph, counted, size)
    return Egos(centres, sizes[rows], counts[rows])


def _largest_neighbours(indptr: Indices, indices: Indices, linked: Indices) -> Counts:
    """For each node that has an edge: that neighbour's degree, above its number's 32 bits."""
    degrees = np.diff(indptr).astype(np.int64)
    return np.maximum.reduceat(degrees[indices] << 32 | indices, indptr[linked])


def _ego_keys(indptr: Indices, indices: Indices, linked: Indices, hubs: Counts) -> list[bytes]:
    """A key for each linked node. Equal keys mean equal ego networks, as a hub's leaves have.

    An ego network is the union of the neighbours' closed neighbourhoods. Where one of these lies
    within that of the neighbour's own hub, the hub can stand for it.
    """
    n, starts, degrees = len(indptr) - 1, indptr[linked], np.diff(indptr)[linked]
    row_keys = np.repeat(linked.astype(np.int64) * n, degrees)
    arcs, hub_of_arc = row_keys + indices, np.repeat(hubs, degrees)
    wanted = indices.astype(np.int64) * n + hub_of_arc
    found = arcs.take(np.searchsorted(arcs, wanted), mode="clip") == wanted
    covered = np.logical_and.reduceat(found | (indices == hub_of_arc), starts)
    stand_in = np.arange(n)
    stand_in[linked[covered]] = hubs[covered]
    kept = np.sort(row_keys + stand_in[indices])
    kept = kept[np.diff(kept, prepend=-1) > 0]
    bounds = 4 * np.searchsorted(kept, np.append(linked, n).astype(np.int64) * n)
    text = (kept % n).astype(np.int32).tobytes()
    return [text[start:stop] for start, stop in pairwise(bounds.tolist())]


def _count_in_copies(graph: Graph, centres: Indices, size: int) -> tuple[Counts, Floats]:
    """An ego network that is a whole component, as most of a dense graph's are, is counted once."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    indptr, indices = graph.topology()
    step = csr_array((np.ones(len(indices)), indices, indptr), (graph.n_nodes, graph.n_nodes))
    component = connected_components(step, connection="strong")[1]  # which needs no transpose
    limits = np.bincount(component)[component[centres]]
    most_nodes = np.minimum((step @ np.diff(indptr))[centres].astype(np.int64) + 1, limits)
    ranked = rank_by_degree(graph)
    sizes, counts = _count_batches(ranked, centres, limits, most_nodes, size)
    if len(whole := np.flatnonzero(sizes == limits)):
        _, firsts, rows = np.unique(component[centres[whole]], True, True)
        one = whole[firsts]
        once = _count_batches(ranked, centres[one], limits[one] + 1, limits[one], size)[1]
        counts[whole] = once[rows]
    return sizes, counts


def _count_batches(
    ranked: RankedGraph, centres: Indices, limits: Counts, most_nodes: Counts, size: int
) -> tuple[Counts, Floats]:
    """Copy batches of ego networks into one graph each. One that reaches its limit counts 0."""
    sizes, counts = np.empty(len(centres), np.int64), np.zeros((len(centres), len(graphlets(size))))
    own, by_orbits = threading.local(), size == 5 or not totals_fit(ranked)

    def count(batch: slice) -> None:
        if not hasattr(own, "copier"):
            own.copier = EgoCopier(ranked)
        sizes[batch], starts, copies, rows, degrees = own.copier.copy(
            centres[batch], limits[batch], most_nodes[batch].sum(), leaves=by_orbits
        )
        if copies is None:
            return
        if not by_orbits:
            counts[batch] = small_totals(copies, starts, degrees, size)
        else:
            union = Graph(range(copies.n), rows[0], rows[1], None, False, 0)
            orbits = Stacked(count_orbits(union, size, float), np.unique(starts))
            counts[batch][np.diff(starts) > 0] = totals_by_graph(orbits, size, False, float)

    keep_in_heap(UNION_BYTES)
    cuts = np.flatnonzero(np.diff(most_nodes.cumsum() // UNION_NODES)) + 1
    bounds = pairwise([0, *cuts.tolist(), len(centres)])
    parallel.map_items(count, [slice(*pair) for pair in bounds], "Egos")
    return sizes, counts
