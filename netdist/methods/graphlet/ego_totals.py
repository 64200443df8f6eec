"""Graphlet totals of copied ego networks, from those passes of the counter that totals need."""

from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from netdist._core.orbits import squares, triangles
from netdist._core.orbits.census import Census
from netdist._core.orbits.ranked import RankedGraph
from netdist._core.orbits.totals import sum_patterns
from netdist._utils import parallel
from netdist._utils.arrays import Counts, Indices
from netdist.graphlets.table import graphlets, identify


def small_totals(
    ranked: RankedGraph, starts: Counts, degrees: Indices, size: int
) -> NDArray[np.uint64]:
    """Graphlet counts of up to 4 nodes for each range of nodes.

    The graph has its reverse arcs indexed, and :func:`totals_fit`. ``degrees`` include any
    leaves that it is without.
    """
    census = Census(ranked, size, False)
    parallel.run(triangles.TriangleCounter, census, False)
    if size == 4:
        parallel.run(squares.SquareCounter, census, True)
    width = len(graphlets(size))
    return sum_patterns(census, starts, degrees)[:, :width] @ _to_induced()[:width, :width]


def totals_fit(ranked: RankedGraph) -> bool:
    """Whether each pattern of up to 4 nodes has under 2^63 copies."""
    return ranked.n_arcs * ranked.max_degree**2 < 2**63


@cache
def _to_induced() -> NDArray[np.uint64]:
    """The matrix, modulo 2^64, from the copies of G0 to G8 to the induced ones."""
    table = graphlets(4)
    numbers = {orbit: i for i, graphlet in enumerate(table) for orbit in graphlet.node_orbits}
    copies = np.zeros((len(table), len(table)))
    for i, graphlet in enumerate(table):
        for count in range(graphlet.size - 1, len(graphlet.edges) + 1):
            for edges in combinations(graphlet.edges, count):
                if found := identify(edges, graphlet.size):
                    copies[i, numbers[found.node_orbits[0]]] += 1
    return np.linalg.inv(copies).round().astype(np.int64).view(np.uint64)
