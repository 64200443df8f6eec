"""The shortest-path kernel."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netdist._core.features.categories import number_apart
from netdist._core.features.path_counts import PathCounter
from netdist._utils import parallel
from netdist._utils.arrays import Counts, Floats
from netdist.graph import Graph
from netdist.graph.refinement import number_types, types_of
from netdist.graph.union import disjoint_union
from netdist.methods.base import BlockMethod
from netdist.methods.graph_kernels.base import Kernel
from netdist.methods.graph_kernels.sparse_features import (
    CountedGraphs,
    CountTable,
    require_table,
    warn_if_types_clash,
)
from netdist.paths.portraits import sparse_portrait

MULTI_SOURCE_FROM = 100
"""From this many nodes of one type, the portrait's search from many sources at once is quicker."""
GROUP_SIZE = 1024
"""The most sources that a thread takes at a time."""
FEWER_TYPES = "Use fewer node types, or compare fewer graphs at a time."


class PathCounts(NamedTuple):
    """How many ordered pairs of nodes of two types lie at a distance."""

    types: tuple[Hashable, ...]
    """The graph's distinct types, which ``rows`` gives by position."""
    rows: Counts
    """The source's type, the target's type, the distance and a count. Repeated rows add up."""


class PathKinds(NamedTuple):
    """The vocabulary of some graphs. Each part numbers what the next one is made of."""

    types: list[Hashable]
    pairs: Counts
    """The keys of pairs of types."""
    paths: Counts
    """The keys of such a pair and a distance."""


@dataclass(frozen=True, kw_only=True)
class ShortestPathKernel(Kernel, BlockMethod[PathCounts]):
    """The kernel of the pairs of nodes that have the same types and lie equally far apart.

    With n_abd(G) ordered pairs whose first node has the type a, and reaches the second, of type b,
    in d hops, k(G, H) = Σ_abd n_abd(G) n_abd(H). Without types, all nodes have the same. The
    distance is √(2 - 2k), with k normalised.

    References
    ----------
    .. [1] Borgwardt and Kriegel, ICDM, 74 (2005).

    Examples
    --------
    >>> import netdist as nd
    >>> path = nd.Graph.from_edges([(0, 1), (1, 2)])
    >>> molecules = [path.with_node_types("HOH"), path.with_node_types("HOO")]
    >>> nd.GraphKernel("shortest_path_kernel", normalize=False).fit_transform(molecules)
    array([[12.,  4.],
           [ 4.,  8.]])
    """

    name = "shortest_path_kernel"
    cost = "a breadth-first search from each node"
    citation = "Borgwardt and Kriegel, ICDM, 74 (2005)"
    departure = "A path's length is its number of edges, whatever their weights."
    takes = "both"
    reads_node_types = True
    block_size = 768

    def signature(self, graph: Graph) -> PathCounts:
        return self.signatures([graph])[0]

    def signatures(self, graphs: Sequence[Graph]) -> list[PathCounts]:
        uniform = [g.n_nodes >= MULTI_SOURCE_FROM and len(set(types_of(g))) == 1 for g in graphs]
        others = [graph for graph, quick in zip(graphs, uniform, strict=True) if not quick]
        searched = iter(_count_by_type(others) if others else ())
        return [
            _count_one_type(graph) if quick else next(searched)
            for graph, quick in zip(graphs, uniform, strict=True)
        ]

    def stack(self, signatures: Sequence[PathCounts]) -> CountTable:
        return self._tabulate(signatures, None)[0]

    def compare_block(self, left: CountTable, right: CountTable) -> Floats:
        return left.distances(right)

    def points(self, signatures: Sequence[PathCounts]) -> CountedGraphs:
        return CountedGraphs(signatures)

    def gram(self, left: CountedGraphs, right: CountedGraphs, normalize: bool) -> Floats:
        return left.gram(right, self._tabulate, normalize)

    def _tabulate(
        self, signatures: Sequence[PathCounts], known: PathKinds | None
    ) -> tuple[CountTable, PathKinds]:
        known = known or PathKinds([], *np.zeros((2, 0), np.int64))
        own_types, tables = zip(*signatures, strict=True)
        lengths = [len(table) for table in tables]
        require_table(sum(lengths), FEWER_TYPES)
        numbers, types = number_types(own_types, known.types)
        warn_if_types_clash(self.name, types)
        sources, targets, distances, counts = np.concatenate(tables).T
        shifts = np.repeat(np.cumsum([0, *map(len, own_types[:-1])]), lengths)
        pairs, all_pairs = _number(
            numbers[sources + shifts], numbers[targets + shifts], known.pairs
        )
        features, paths = _number(pairs, distances, known.paths)
        table = CountTable.from_rows(np.cumsum([0, *lengths]), features, counts.astype(float))
        return table, PathKinds(types, all_pairs, paths)


def _count_one_type(graph: Graph) -> PathCounts:
    pairs = sparse_portrait(graph).pairs_by_level()[1:]
    rows = np.zeros((len(pairs), 4), np.int64)
    rows[:, 2], rows[:, 3] = np.arange(1, len(pairs) + 1), pairs
    return PathCounts(types_of(graph)[:1], rows)


def _count_by_type(graphs: Sequence[Graph]) -> list[PathCounts]:
    """Search the graphs' disjoint union, with each graph's types numbered on their own."""
    types, distinct = number_apart(list(map(types_of, graphs)))
    union, offsets = disjoint_union(graphs)
    sizes, n_types = np.diff(offsets), max(map(len, distinct))
    require_table(n_types * int(sizes.max()), FEWER_TYPES)

    keys = np.repeat(np.arange(len(graphs)) * n_types, sizes) + types
    sources = keys.argsort(kind="stable").astype(np.int32)
    opens = np.diff(keys[sources], prepend=-1) != 0
    opens[::GROUP_SIZE] = True
    starts = np.append(np.flatnonzero(opens), len(sources))
    typed = *union.topology(), types, n_types, sizes.max()
    workers = parallel.run(PathCounter, *typed, sources, starts)

    records = np.frombuffer(b"".join(worker.records() for worker in workers), np.int64)
    records = records.reshape(-1, 4)
    rows = records.take(records[:, 0].argsort(kind="stable"), axis=0)
    bounds = rows[:, 0].searchsorted(starts.searchsorted(offsets)).tolist()
    rows[:, 0] = types[sources[starts[:-1]]][rows[:, 0]]
    parts = [rows[start:stop] for start, stop in pairwise(bounds)]
    return list(map(PathCounts, distinct, parts))


def _number(
    first: NDArray[np.integer], second: NDArray[np.integer], known: Counts
) -> tuple[Counts, Counts]:
    """Pairs of 32-bit numbers, as positions among the ``known`` sorted keys or, if new, after them.

    Also returns the new keys, sorted.
    """
    width = int(second.max(initial=0)) + 1
    cells = first.astype(np.int64) * width + second
    if cells.max(initial=0) < len(cells):  # a table of all cells is then quicker than a sort
        used = np.bincount(cells) > 0
        distinct, which = np.flatnonzero(used), (used.cumsum() - 1)[cells]
    else:
        distinct, which = np.unique(cells, return_inverse=True)
    keys = distinct // width << 32 | distinct % width  # these mean the same at any width
    places = known.searchsorted(keys)
    is_new = places == known.searchsorted(keys, side="right")
    places[is_new] = len(known) + np.arange(is_new.sum())
    return places[which], keys[is_new]
