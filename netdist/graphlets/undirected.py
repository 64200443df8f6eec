"""Drive the undirected counter: its passes in order, and the matrix that ends them."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._core.orbits import (
    cliques,
    diamonds,
    links,
    pairs,
    pentagons,
    roofs,
    squares,
    triangles,
)
from netdist._core.orbits.bit_matrix import BitMatrix, is_dense
from netdist._core.orbits.census import Census
from netdist._core.orbits.dense_squares import DenseSquareCounter
from netdist._core.orbits.edge_formulas import EdgeSolver
from netdist._core.orbits.node_formulas import Collector, NodeSolver
from netdist._core.orbits.ranked import RankedGraph, RowSorter
from netdist._core.orbits.rows import Output, System
from netdist._utils import parallel
from netdist._utils.arrays import Counts
from netdist._utils.errors import InputError, Option
from netdist._utils.resources import require_memory
from netdist.graph import Graph
from netdist.graph.rows import Ends
from netdist.graphlets.table import Graphlet, graphlets, identify

NODE_ORBITS = {3: 4, 4: 15, 5: 73}
EDGE_ORBITS = {4: 12, 5: 68}


def fill_orbits(graph: Graph, size: int, out: NDArray[Any], edges: Ends | None = None) -> bool:
    """Write the counts of the nodes, or of ``edges``, into ``out``. False if one does not fit."""
    return _count(graph, size, edges, out, _system(size, edges is not None))


def working_bytes(graph: Graph, size: int, for_edges: bool = False) -> int:
    """Memory on one thread, apart from the result and the lists of triangles."""
    if size == 5:
        per_node, per_arc = (210, 204) if for_edges else (410, 64)
    else:
        per_node, per_arc = (90, 40) if for_edges else (100, 16)
    return per_node * graph.n_nodes + per_arc * len(graph.indices)


def rank_by_degree(graph: Graph, heavy: bool = False) -> RankedGraph:
    ranked = RankedGraph(*graph.topology(), heavy)
    parallel.run(RowSorter, ranked)
    return ranked


def list_triangles(census: Census) -> None:
    count = links.count_triangles(census)
    require_memory(
        24 * count,
        f"listing the {count:,} triangles of this graph",
        "Undirected graphlets of up to 4 nodes need no such list.",
    )
    links.allocate_links(census)
    parallel.run(links.LinkLister, census)


def safe_degree(max_degree: int, nodes_to_add: int, copies: int = 1) -> float:
    """A degree up to which a node, or an edge's ends together, has under 2^63 of any pattern.

    A connected set grows a node at a time. The first has that degree's worth of choices, and
    each later one at most ``max_degree`` for every node of the set, which has at most 4.
    """
    return 2.0**63 / (copies * 24 * max(max_degree, 1) ** (nodes_to_add - 1))


def _count(graph: Graph, size: int, edges: Ends | None, out: NDArray[Any], system: System) -> bool:
    for_edges = edges is not None
    ranked = rank_by_degree(graph, heavy=size == 5)
    if size == 5 and not for_edges and ranked.max_degree > 2**16:
        _check_tallies_fit(graph)
    census = Census(ranked, size, for_edges)
    _count_small_patterns(ranked, census)
    if size == 5:
        parallel.run(Collector, census)
        if not for_edges:
            parallel.run(roofs.RoofSummer, census)
        list_triangles(census)
        parallel.run(pentagons.PentagonCounter, census)
        parallel.run(cliques.CliqueCounter, census)
        parallel.run(pairs.PairCounter, census)
    output = Output(out, safe_degree(ranked.max_degree, size - 1 - for_edges))
    if edges is not None:
        parallel.run(EdgeSolver, census, output, system, *edges)
    else:
        parallel.run(NodeSolver, census, output, system)
    return not output.overflowed


def _count_small_patterns(ranked: RankedGraph, census: Census) -> None:
    """Those of up to 4 nodes. Only their counts on nodes can come from a bit matrix."""
    on_nodes = census.size == 4 and not census.has_edges
    matrix = BitMatrix(ranked) if on_nodes and is_dense(ranked) else None
    if matrix:
        parallel.run(DenseSquareCounter, census, matrix)
    else:
        parallel.run(squares.SquareCounter, census)
    if matrix and diamonds.IS_SUPPORTED:
        parallel.run(diamonds.DiamondCounter, census, matrix)
    else:
        parallel.run(triangles.TriangleCounter, census)
        parallel.run(triangles.TriangleSummer, census)
    census.close_triangles()


def _check_tallies_fit(graph: Graph) -> None:
    """Only the formulas can go past 2^64; the passes before them must not.

    A pattern with two disjoint edges away from its root has under (2m)^2 copies there. That
    leaves K(2,3) and the banner, with under w^2 d / 2 copies for each node of degree d that
    shares w neighbours with the root. And w is at most the second largest degree.
    """
    degrees = np.diff(graph.indptr).astype(float)
    second = np.partition(degrees, -2)[-2]
    if (np.minimum(degrees, second) ** 2 * degrees).sum() / 2 >= 2.0**64:
        raise InputError(
            f"5-node orbits are limited to one hub of millions of neighbours, and this graph has "
            f"degrees of {degrees.max():,.0f} and {second:,.0f}; count with ",
            Option("size", 4),
        )


@cache
def _system(size: int, for_edges: bool) -> System:
    """The matrix that turns the formulas' values into induced counts.

    Each formula is a fixed integer combination of orbit counts. Running the formulas on the
    graphlets themselves, whose orbit counts a brute force gives, reveals those combinations.
    """
    table = [graphlet for graphlet in graphlets(size) if graphlet.size > 2 or not for_edges]
    orbits = np.concatenate([g.edge_orbits if for_edges else g.node_orbits for g in table])
    width = orbits.max() + 1
    offsets = np.cumsum([0, *(graphlet.size for graphlet in table)])
    edges = np.concatenate([np.array(g.edges) + at for g, at in zip(table, offsets, strict=False)])
    union = Graph.from_edges(edges, nodes=offsets[-1])

    formulas = np.empty((len(orbits), width), np.int64)
    ends = union.edge_positions() if for_edges else None
    _count(union, size, ends, formulas, System(np.eye(width, dtype=np.int64), []))
    induced = np.concatenate([_brute_force(graphlet, for_edges, width) for graphlet in table])
    example = np.unique(orbits, return_index=True)[1]  # a node or an edge in each orbit
    # A graphlet holds only smaller ones, so ``induced`` is unit triangular.
    matrix = formulas[example]
    for orbit, row in enumerate(induced[example]):
        matrix[orbit] -= row[:orbit] @ matrix[:orbit]

    # An orbit appears only in formulas of larger graphlets, or of sparser ones of its size.
    shapes = [
        (g.size, -len(g.edges)) for g in table for _ in (g.edges if for_edges else g.node_orbits)
    ]
    order = sorted(range(width), key=lambda orbit: shapes[example[orbit]])
    assert np.array_equal(np.tril(matrix[np.ix_(order, order)]), np.eye(width))
    return System(matrix, order)


def _brute_force(graphlet: Graphlet, for_edges: bool, width: int) -> Counts:
    counts = np.zeros((len(graphlet.edges) if for_edges else graphlet.size, width), np.int64)
    for size in range(2 + for_edges, graphlet.size + 1):
        for nodes in combinations(range(graphlet.size), size):
            inside = {
                index: (nodes.index(u), nodes.index(v))
                for index, (u, v) in enumerate(graphlet.edges)
                if u in nodes and v in nodes
            }
            if found := identify(inside.values(), size):
                rows, orbits = (
                    (inside, found.edge_orbits) if for_edges else (nodes, found.node_orbits)
                )
                counts[list(rows), orbits] += 1
    return counts
