"""NetSimile: five moments of seven features of the nodes and their neighbourhoods."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netdist._core.features.moments import row_moments
from netdist._utils.arrays import Counts, Floats
from netdist.graph import Graph
from netdist.graph.derived import degrees, has_loop
from netdist.graph.union import disjoint_union
from netdist.methods.base import BlockMethod
from netdist.paths.shell_counts import count_shells

# The Canberra distance gives a full 1 between rounding error and zero, so this much is zero.
NOISE = 1e-10
FEATURES = (
    "degree",
    "clustering",
    "neighbour_degree",
    "neighbour_clustering",
    "ego_edges",
    "ego_outgoing",
    "ego_neighbours",
)
MOMENTS = ("mean", "median", "deviation", "skewness", "kurtosis")
DEVIATION, SHAPE = 2, slice(3, 5)


@dataclass(frozen=True, kw_only=True)
class NetSimile(BlockMethod[Floats]):
    """The Canberra distance between summaries of seven local features.

    The signature has the mean, median, standard deviation, skewness and excess kurtosis of each
    of :meth:`features`. A constant feature has no skewness or kurtosis: they stand as 0, and
    the distance leaves them out. The value is the sum of ``|a - b| / (|a| + |b|)`` over the 35
    entries, so an entry that is 0 in one graph alone adds 1, however small it is in the other.

    References
    ----------
    Berlingerio, Koutra, Eliassi-Rad and Faloutsos, arXiv:1209.2684 (2012).

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> round(nd.distance(nx.cycle_graph(9), nx.complete_graph(9), "netsimile"), 1)
    12.2
    """

    name = "netsimile"
    cost = "the pairs of nodes within two hops"
    citation = "Berlingerio et al., arXiv:1209.2684 (2012)"

    def features(self, graph: Graph) -> Floats:
        """A row for each node.

        The columns: its degree; its clustering coefficient; the mean of each over its neighbours;
        the edges within its ego network; the edges that leave it; and the nodes that they reach.
        """
        return self._features(*disjoint_union([graph]))

    def _features(self, graph: Graph, offsets: Counts) -> Floats:
        simple, n = graph.without_loops(), graph.n_nodes
        shells, sources = count_shells(simple, offsets, sizes=2, inside=1), simple.arc_sources()
        (neighbours, two_away), (triangles,) = shells.sizes, shells.inside

        def around(values: np.ndarray) -> Floats:
            return np.bincount(sources, values.take(simple.indices), n).astype(float, copy=False)

        degree, loops, count = degrees(graph), has_loop(graph), np.maximum(neighbours, 1)
        clustering = 2 * triangles / np.maximum(neighbours * (neighbours - 1), 1)
        near_arcs, near_loops = around(neighbours), around(loops) if loops.any() else 0
        means = (near_arcs + 2 * near_loops) / count, around(clustering) / count
        within = neighbours + triangles + loops + near_loops
        leaving = near_arcs - neighbours - 2 * triangles
        return np.array([degree, clustering, *means, within, leaving, two_away]).T

    def signature(self, graph: Graph) -> Floats:
        """The five moments of each feature in turn."""
        return _moments(self.features(graph).T).ravel()

    def signatures(self, graphs: Sequence[Graph]) -> list[Floats]:
        """:meth:`signature` of each graph, from one search of their disjoint union."""
        union, offsets = disjoint_union(graphs)
        features, sizes = self._features(union, offsets).T, np.diff(offsets)
        table = np.empty((len(graphs), len(FEATURES), len(MOMENTS)))
        for size in np.unique(sizes):  # graphs of one size make one array
            alike = np.flatnonzero(sizes == size)
            nodes = offsets[alike, None] + np.arange(size)
            table[alike] = _moments(features.take(nodes, axis=1)).swapaxes(0, 1)
        return list(table.reshape(len(graphs), -1))

    def stack(self, signatures: Sequence[Floats]) -> Floats:
        """The signatures as the rows of one table."""
        return np.array(signatures)

    def feature_names(self) -> list[str]:
        """The feature and the moment of each entry."""
        return [f"{feature}_{moment}" for feature in FEATURES for moment in MOMENTS]

    def compare_block(self, left: Floats, right: Floats) -> Floats:
        """The Canberra distances between the rows of two tables."""
        left, right = _with_gaps(left), _with_gaps(right)
        gaps, sizes = np.abs(left[:, None] - right), np.abs(left)[:, None] + np.abs(right)
        return np.divide(gaps, sizes, out=np.zeros_like(gaps), where=sizes > 0).sum(axis=2)


def _moments(values: Floats) -> Floats:
    """MOMENTS in place of the last axis, along which ``values`` may end up sorted."""
    rows = np.ascontiguousarray(values).reshape(-1, values.shape[-1])
    rows.sort()
    return row_moments(rows, NOISE).reshape(*values.shape[:-1], len(MOMENTS))


def _with_gaps(stack: Floats) -> Floats:
    """NaN in place of the moments that do not exist."""
    table = stack.reshape(len(stack), len(FEATURES), len(MOMENTS)).copy()
    table[table[..., DEVIATION] == 0, SHAPE] = np.nan
    return table.reshape(stack.shape)
