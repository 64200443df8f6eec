"""What the shells around each node hold: nodes, edge ends, edges, and pairs equally far apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netdist._core.bfs.multi_source import BatchedGraph
from netdist._core.bfs.shell_triangles import Levels, ListWorker, TriangleWorker, level_bytes
from netdist._core.bfs.shells import ShellWorker
from netdist._core.bfs.small_portraits import MAX_NODES
from netdist._core.bfs.small_shells import SmallShellWorker
from netdist._utils import parallel
from netdist._utils.arrays import Counts
from netdist._utils.resources import require_memory
from netdist.graph import Graph
from netdist.paths.portraits import plan_search

# Levels of ``cn`` are counted together, on one search, while they fit in this many bytes.
TRIANGLE_BUDGET = 2**29


class ShellCounts(NamedTuple):
    """Tables with a column for each node, and a row for each distance from 1 on."""

    sizes: Counts
    volumes: Counts
    """The degrees of the shell's nodes, summed."""
    inside: Counts
    """The edges among them."""
    paths: Counts
    """No row, or two: how many nodes each node reaches, and in how many hops."""
    triangles: Counts
    """The pairs in the shell that are as far from each other as from its centre."""


def count_shells(
    union: Graph,
    offsets: Counts,
    *,
    sizes: int,
    inside: int,
    volumes: int = 0,
    paths: bool = False,
    triangles: Sequence[int] = (),
) -> ShellCounts:
    """For a disjoint union of undirected graphs, each table as deep as its argument says.

    ``sizes >= inside >= volumes``. ``triangles`` lists distances in ascending order, and needs
    ``inside >= 1``. The rows that it leaves out are not to be read.
    """
    depths = sizes, volumes, inside, 2 * paths, max(triangles, default=0)
    counts = ShellCounts(*(np.zeros((depth, union.n_nodes), np.int64) for depth in depths))
    if np.diff(offsets).max() <= MAX_NODES:
        parallel.run(SmallShellWorker, *union.topology(), offsets, *counts)
        return counts
    plan = plan_search(union)
    parallel.run(ShellWorker, plan, counts.sizes, counts.volumes, counts.inside, counts.paths)
    if triangles:
        counts.triangles[0] = counts.inside[0]
        _count_triangles(plan, counts.sizes, [d for d in triangles if d > 1], counts.triangles)
    return counts


def _count_triangles(plan: BatchedGraph, sizes: Counts, distances: list[int], out: Counts) -> None:
    """Fill the rows of ``out`` for these distances, as many at a time as the budget holds."""
    groups: list[list[int]] = []
    room = 0
    pairs = sizes.sum(axis=1).tolist()
    for distance in (d for d in distances if pairs[d - 1]):
        needed = level_bytes(plan.n, pairs[distance - 1])
        require_memory(
            needed, f"cn{distance} of {plan.n:,} nodes", "Ask for the measures other than cn."
        )
        if needed > room:
            groups.append([])
            room = TRIANGLE_BUDGET
        groups[-1].append(distance)
        room -= needed
    for group in groups:
        levels = Levels(plan, sizes, group)
        parallel.run(ListWorker, levels)
        parallel.run(TriangleWorker, levels, out)
        del levels  # before the next group takes its room
