"""Count the motifs of a graph and of its nulls, and keep only running sums of the latter."""

import threading
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netdist._core.base.worker import keep_in_heap
from netdist._utils import cluster
from netdist._utils.arrays import Counts, Floats
from netdist._utils.errors import Call, CountOverflowError, InputError
from netdist._utils.p_values import monte_carlo_p
from netdist.generators._common import Seed
from netdist.generators.rewiring import NullModel, Seeds, seed_batches
from netdist.graph import Graph
from netdist.graphlets import directed
from netdist.graphlets.classes import SIZES, graphlet_numbers
from netdist.graphlets.counting import Stacked, count_orbits, totals_by_graph

# Nodes and edges in a batch of nulls: enough to hide the set-up, few enough to stay in cache.
BATCH_SIZE = 25_000
BATCH_BYTES = 30 * 2**20


def check_size(size: int, is_directed: bool) -> None:
    if is_directed and size == 5:
        raise InputError(
            "motifs of a digraph have 3 or 4 nodes; for 5, drop the directions with ",
            Call("to_undirected"),
        )
    if size not in SIZES[is_directed]:
        sizes = ", ".join(map(str, SIZES[is_directed]))
        raise ValueError(f"size must be one of {sizes}, not {size!r}")


def count_motifs(graph: Graph, size: int) -> Counts:
    """The count of each class."""
    if graph.directed:
        return directed.count_motifs(1, graph.n_nodes, graph.edge_positions(), size)[0]
    return _count_undirected(graph, 1, size)[0]


def _count_nulls(model: NullModel, seeds: Seeds, size: int) -> Counts:
    """A row of counts for each seed, from one count of the nulls' disjoint union."""
    ends = model.union(seeds)
    if model.directed:
        return directed.count_motifs(len(seeds), model.n_nodes, ends, size)
    union = directed.underlying_graph(len(seeds) * model.n_nodes, ends)[0]
    return _count_undirected(union, len(seeds), size)


def _count_undirected(union: Graph, n_graphs: int, size: int) -> Counts:
    offsets = np.arange(n_graphs + 1) * (union.n_nodes // n_graphs)
    try:
        totals = totals_by_graph(Stacked(count_orbits(union, size), offsets), size, False, np.int64)
    except CountOverflowError:
        raise CountOverflowError(
            f"a count of {size}-node motifs does not fit in int64; count those of {size - 1} nodes"
        ) from None
    return totals[:, graphlet_numbers(size)]


class Significance(NamedTuple):
    """By class. See :func:`netdist.motifs`, which has a column for each."""

    mean: Floats
    std: Floats
    z: Floats
    p_value: Floats
    p_fewer: Floats
    profile: Floats


def significance(
    graph: Graph,
    counts: Counts,
    size: int,
    nulls: int,
    random_state: Seed,
    swaps_per_edge: int = 10,
) -> Significance:
    """Compare the graph's counts with those of its rewirings."""
    model = NullModel.of(graph, swaps_per_edge)
    gaps, squares, as_many, as_few = _sum_over_nulls(model, counts, size, nulls, random_state)
    excess = (gaps / nulls).astype(float)
    std = np.sqrt(((nulls * squares - gaps**2) / max(nulls * (nulls - 1), 1)).astype(float))
    # Whole numbers that vary at all have at least this deviation: one null that is off by one.
    z = 0.0 - excess / np.maximum(std, nulls**-0.5)
    p_more, p_fewer = monte_carlo_p([as_many, as_few], nulls)
    mean = ((nulls * counts.astype(object) + gaps) / nulls).astype(float)
    return Significance(mean, std, z, p_more, p_fewer, z / (np.sqrt((z * z).sum()) or 1))


def _sum_over_nulls(
    model: NullModel, counts: Counts, size: int, nulls: int, random_state: Seed
) -> NDArray[np.object_]:
    """The sum of :func:`_tally` over all batches.

    Python's integers are exact, so it does not depend on which worker ends first.
    """
    total = np.zeros((4, len(counts)), object)
    lock = threading.Lock()

    def add(tally: NDArray[np.object_]) -> None:
        with lock:
            np.add(total, tally, out=total)

    def plan(seeds: Seeds) -> cluster.Task:
        return cluster.Task(partial(_tally, model, counts, size, seeds), add)

    keep_in_heap(BATCH_BYTES)
    most = BATCH_SIZE // (model.n_nodes + len(model.edges))
    batches, n_batches = seed_batches(random_state, nulls, most)
    cluster.map_tasks(
        plan, batches, "Batches of nulls" if n_batches < nulls else "Nulls", n_batches
    )
    return total


def _tally(model: NullModel, counts: Counts, size: int, seeds: Seeds) -> NDArray[np.object_]:
    """By class: the sums of the nulls' gaps to the counts, of their squares, and of each sign."""
    gaps = _count_nulls(model, seeds, size) - counts
    signs = (gaps >= 0).sum(axis=0), (gaps <= 0).sum(axis=0)
    if int(np.abs(gaps).max()) ** 2 * len(seeds) >= 2**63:
        gaps = gaps.astype(object)
    return np.array([gaps.sum(axis=0), (gaps * gaps).sum(axis=0), *signs]).astype(object)
