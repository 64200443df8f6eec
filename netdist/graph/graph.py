"""The immutable graph that every method reads."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from netdist._core.graph import csr, scans
from netdist._utils import parallel
from netdist._utils.arrays import Floats, Indices
from netdist._utils.errors import EmptyGraphError, UnequalDirectionsError
from netdist.graph import rows
from netdist.graph.labels import categories, edge_index_ends, node_mask, number_edges
from netdist.graph.weights import (
    REDUCERS,
    ROUNDING,
    check_threshold,
    copy_weights,
    lightest_kept,
    merge,
)

if TYPE_CHECKING:
    import networkx
    import scipy.sparse

MAX_SIZE = 2**31 - 2
"""The most nodes, and the most arcs, in a graph. An undirected edge is two arcs."""


class Graph:
    """A directed or undirected graph with labelled nodes, optional weights and no parallel edges.

    Make one with :func:`netdist.as_graph`, :func:`netdist.read`, :meth:`from_edges` or
    :meth:`from_edge_index`. A graph never changes: each operation returns another.

    Examples
    --------
    >>> g = Graph.from_edges([("a", "b"), ("b", "c")], nodes="abcd", weights=[0.9, 0.2])
    >>> g.threshold(min_weight=0.5).drop_isolated().edges()
    [('a', 'b')]
    """

    __slots__ = (
        "_directed",
        "_ends",
        "_indices",
        "_indptr",
        "_labels",
        "_n_loops",
        "_types",
        "_weights",
    )

    def __init__(
        self,
        labels: Sequence[Hashable],
        indptr: Indices,
        indices: Indices,
        weights: Floats | None,
        directed: bool,
        n_loops: int,
        ends: tuple[Indices, Indices] | None = None,
        types: tuple[Hashable, ...] | None = None,
    ) -> None:
        # The constructor trusts its arguments, and is for the package's own use.
        if weights is not None and (not len(weights) or weights.item(0) == 1):
            weights = None if (weights == 1).all() else weights
        self._labels = labels
        self._indptr, self._indices = _frozen(indptr), _frozen(indices)
        self._weights = None if weights is None else _frozen(weights)
        self._directed = directed
        self._n_loops = n_loops
        self._ends = ends  # the edges as given, repeats and all; None means row by row
        self._types = types

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Sequence[Hashable]] | NDArray[Any],
        *,
        nodes: Iterable[Hashable] | int | None = None,
        weights: ArrayLike | Iterable[float] | None = None,
        directed: bool = False,
    ) -> Graph:
        """Build a graph from pairs of node labels.

        Repeated edges merge, and their weights add. An undirected edge that is listed both ways
        with one weight is one edge of that weight.

        Parameters
        ----------
        edges : iterable of pairs, or array of shape (m, 2)
            The labels at the two ends of each edge.
        nodes : iterable or int, optional
            The labels in order, isolated ones too, or a count for 0..n-1. By default, nodes come
            in order of first appearance.
        weights : array_like, optional
            A number for each edge. A weight of 0 is no edge, though its nodes stay.
        directed : bool, default False
            Whether each pair is an arc from its first node to its second.

        Returns
        -------
        Graph
            The new graph.

        Examples
        --------
        >>> Graph.from_edges([("a", "b"), ("b", "c")], nodes="abcd")
        <Graph: 4 nodes, 2 edges>
        """
        if not isinstance(directed, bool | np.bool_):
            raise TypeError(f"directed must be True or False, not {directed!r}")
        labels, sources, targets = number_edges(edges, nodes)
        values = None if weights is None else copy_weights(weights, len(sources))
        if values is not None and not values.all():
            sources, targets, values = (each[values != 0] for each in (sources, targets, values))
        return cls.from_positions(labels, sources, targets, values, directed)

    @classmethod
    def from_edge_index(
        cls,
        edge_index: ArrayLike,
        n_nodes: int,
        *,
        weights: ArrayLike | None = None,
        directed: bool | None = None,
    ) -> Graph:
        """Build a graph on 0..n-1 from an ``edge_index``, so that row i of a result is node i.

        Parameters
        ----------
        edge_index : array or tensor of shape (2, m)
            The sources above the targets, as in PyTorch Geometric.
        n_nodes : int
            The number of nodes, isolated ones included.
        weights : array or tensor of shape (m,), optional
            A number for each column.
        directed : bool, optional
            By default the graph is undirected if every arc has an opposite one of its weight.

        Returns
        -------
        Graph
            The new graph.

        Examples
        --------
        >>> Graph.from_edge_index([[2, 1], [1, 2]], 4)
        <Graph: 4 nodes, 1 edges>
        """
        ends = edge_index_ends(edge_index, n_nodes)
        values = None if weights is None else copy_weights(weights, len(ends[0]))
        graph = cls.from_positions(range(n_nodes), *ends, values, directed in (None, True))
        if directed is None and graph.is_symmetric():
            return cls(graph._labels, *graph._rows, False, graph._n_loops, ends)
        return graph

    @classmethod
    def from_positions(
        cls,
        labels: Sequence[Hashable],
        sources: NDArray[np.integer],
        targets: NDArray[np.integer],
        weights: Floats | None,
        directed: bool,
    ) -> Graph:
        """:meth:`from_edges` for ends that are valid positions in distinct ``labels``.

        The graph keeps ``labels`` and the ends, so they must not change.
        """
        check_size(len(labels), len(sources) * (1 if directed else 2))
        ends = np.ascontiguousarray(sources, np.int32), np.ascontiguousarray(targets, np.int32)

        if weights is not None:
            weights = np.ascontiguousarray(weights, float)
            if not (finite := np.isfinite(weights)).all():
                u, v = (labels[end[finite.argmin()]] for end in ends)
                raise ValueError(f"the weight of edge ({u!r}, {v!r}) is not a finite number")
        indptr, indices, merged, n_loops, conflict = csr.from_edges(
            len(labels), *ends, weights, directed, ROUNDING, parallel.run
        )
        if conflict is not None:
            raise UnequalDirectionsError(f"({labels[conflict[0]]!r}, {labels[conflict[1]]!r})")
        graph = cls(labels, indptr, indices, merged, bool(directed), n_loops, ends)
        if merged is not None and not (finite := np.isfinite(merged)).all():
            edge = graph.describe_arc(int(finite.argmin()))
            raise ValueError(f"the weights of the repeated edge {edge} add up to infinity")
        return graph

    @property
    def n_nodes(self) -> int:
        """The number of nodes, isolated ones included."""
        return len(self._labels)

    @property
    def n_edges(self) -> int:
        """The number of edges or arcs, self-loops included."""
        return len(self._indices) if self._directed else (len(self._indices) + self._n_loops) // 2

    @property
    def n_loops(self) -> int:
        """The number of self-loops."""
        return self._n_loops

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        """The labels, in the order of every per-node result."""
        if not isinstance(self._labels, tuple):
            self._labels = tuple(self._labels)
        return self._labels

    @property
    def node_types(self) -> tuple[Hashable, ...] | None:
        """The category of each of :attr:`nodes`, such as an atom's element, or None."""
        return self._types

    @property
    def directed(self) -> bool:
        """Whether the edges are arcs."""
        return self._directed

    @property
    def weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return self._weights is not None

    @property
    def density(self) -> float:
        """The share of pairs of distinct nodes (ordered pairs in a digraph) with an edge."""
        n = self.n_nodes
        return (len(self._indices) - self._n_loops) / max(n * (n - 1), 1)

    @property
    def indptr(self) -> Indices:
        """Where each row of the adjacency matrix starts in :attr:`indices`, and their end."""
        return self._indptr

    @property
    def indices(self) -> Indices:
        """The columns of the adjacency matrix's entries, row by row, each row ascending."""
        return self._indices

    @property
    def weights(self) -> Floats | None:
        """The weight of each entry of :attr:`indices`, or None if they are all 1."""
        return self._weights

    def edges(self, *, weights: bool = False) -> list[tuple[Any, ...]]:
        """List each edge once, in the input's order.

        Parameters
        ----------
        weights : bool, default False
            Whether to add the weight to each pair.

        Returns
        -------
        list of tuple
            ``(u, v)`` or ``(u, v, weight)`` for each edge.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.edges(weights=True)
        [('a', 'b', 3.0), ('b', 'c', -2.0)]
        """
        sources, targets = self.edge_positions()
        labels = self.nodes
        columns = [[labels[i] for i in ends.tolist()] for ends in (sources, targets)]
        if weights:
            columns.append(self.edge_weights().tolist())
        return list(zip(*columns, strict=True))

    def edge_positions(self) -> tuple[Indices, Indices]:
        """Give the ends of :meth:`edges` as positions in :attr:`nodes`.

        Returns
        -------
        tuple of ndarray
            The sources, and the targets.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.edge_positions()[1].tolist()
        [1, 2]
        """
        if self._ends is None:
            return scans.list_edges(self._indptr, self._indices, self.n_edges, self._directed)
        if len(self._ends[0]) == self.n_edges:
            return self._ends[0].copy(), self._ends[1].copy()
        return rows.without_repeats(self._ends, self._directed)

    def given_edges(self) -> NDArray[np.intp]:
        """For each edge as it was given, repeats and mirrors too, its place in :meth:`edges`."""
        if self._ends is None or len(self._ends[0]) == self.n_edges:
            return np.arange(self.n_edges)
        return rows.places_without_repeats(self._ends, self._directed)

    def edge_weights(self) -> Floats:
        """Give the weights of :meth:`edges`.

        Returns
        -------
        ndarray
            A float for each edge, which is 1 in an unweighted graph.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.edge_weights().tolist()
        [3.0, -2.0]
        """
        if self._weights is None:
            return np.ones(self.n_edges)
        return self._weights[rows.find_arcs(self._indptr, self._indices, self.edge_positions())]

    def arc_weights(self) -> Floats:
        """The weight of each entry of :attr:`indices`, also where they are all 1."""
        return np.ones(len(self._indices)) if self._weights is None else self._weights

    def arc_sources(self) -> Indices:
        """The row of each entry of :attr:`indices`."""
        return rows.arc_sources(self._indptr)

    def describe_arc(self, arc: int) -> str:
        """An entry of :attr:`indices` as ``(u, v)``, for messages."""
        row = int(np.searchsorted(self._indptr, arc, side="right")) - 1
        return f"({self._labels[row]!r}, {self._labels[self._indices[arc]]!r})"

    def topology(self) -> tuple[Indices, Indices]:
        """Give the rows without self-loops, which is what graphlet and hop methods read.

        Returns
        -------
        tuple of ndarray
            ``indptr`` and ``indices``.

        Examples
        --------
        >>> Graph.from_edges([(0, 0), (0, 1)]).topology()[1].tolist()
        [1, 0]
        """
        if not self._n_loops:
            return self._indptr, self._indices
        return rows.select_arcs(self._rows, self.arc_sources() != self._indices)[:2]

    def is_symmetric(self) -> bool:
        """Whether every arc has an opposite one of exactly its weight."""
        return scans.count_loops_if_symmetric(*self._rows) >= 0

    def rebuilt(self, weights: Floats | None, *, directed: bool) -> Graph:
        """The same rows with other :attr:`weights` or direction. Trusts its arguments."""
        ends = self._ends if directed == self._directed else None
        arrays = self._indptr, self._indices, weights
        return Graph(self._labels, *arrays, directed, self._n_loops, ends, self._types)

    def with_node_types(self, types: Iterable[Hashable] | Mapping[Any, Hashable] | None) -> Graph:
        """Give each node a category.

        Parameters
        ----------
        types : sequence, mapping or None
            A value for each of :attr:`nodes`, in their order or by label. None removes the types.

        Returns
        -------
        Graph
            The same graph with these :attr:`node_types`.

        Examples
        --------
        >>> Graph.from_edges([(0, 1), (1, 2)]).with_node_types("HOH").node_types
        ('H', 'O', 'H')
        """
        checked = None if types is None else categories(types, self._labels)
        return Graph(self._labels, *self._rows, self._directed, self._n_loops, self._ends, checked)

    def unweighted(self) -> Graph:
        """Drop the weights.

        Returns
        -------
        Graph
            The same edges, each of weight 1.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.unweighted()
        <Graph: 3 nodes, 2 edges>
        """
        return self.rebuilt(None, directed=self._directed)

    def absolute(self) -> Graph:
        """Drop the signs of the weights.

        Returns
        -------
        Graph
            The same edges, each with the absolute value of its weight.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.absolute().edge_weights().tolist()
        [3.0, 2.0]
        """
        weights = None if self._weights is None else np.abs(self._weights)
        return self.rebuilt(weights, directed=self._directed)

    def to_directed(self) -> Graph:
        """Read each edge as two arcs.

        Returns
        -------
        Graph
            A digraph, which is this graph if it is one already.

        Examples
        --------
        >>> Graph.from_edges([(0, 1)]).to_directed().edges()
        [(0, 1), (1, 0)]
        """
        return self if self._directed else self.rebuilt(self._weights, directed=True)

    def to_undirected(self, combine: Literal["mean", "sum", "max", "min"] = "mean") -> Graph:
        """Forget the directions.

        Parameters
        ----------
        combine : {"mean", "sum", "max", "min"}, default "mean"
            The weight of a pair with arcs both ways. With ``"sum"``, such a pair in an
            unweighted digraph gets the weight 2.

        Returns
        -------
        Graph
            An undirected graph, which is this graph if it is one already.

        Examples
        --------
        >>> g = Graph.from_edges([(0, 1), (1, 0)], weights=[1, 3], directed=True)
        >>> g.to_undirected("max").edges(weights=True)
        [(0, 1, 3.0)]
        """
        if combine not in REDUCERS:
            raise ValueError(f"combine must be one of {', '.join(REDUCERS)}, not {combine!r}")
        if not self._directed:
            return self
        (sources, targets), weights = self.edge_positions(), None
        if self.n_edges and (self.weighted or combine == "sum"):
            pairs = rows.edge_keys((sources, targets), directed=False)
            first, weights = merge(pairs, self.edge_weights(), combine)
            sources, targets = sources[first], targets[first]
        graph = Graph.from_positions(self._labels, sources, targets, weights, False)
        graph._types = self._types
        return graph

    def without_loops(self) -> Graph:
        """Remove the self-loops.

        Returns
        -------
        Graph
            The same nodes, with the other edges.

        Examples
        --------
        >>> Graph.from_edges([(0, 0), (0, 1)]).without_loops().edges()
        [(0, 1)]
        """
        return self._with_arcs(self.arc_sources() != self._indices) if self._n_loops else self

    def drop_isolated(self) -> Graph:
        """Remove the nodes that have no edge. A self-loop is an edge.

        Returns
        -------
        Graph
            The same edges, on the other nodes.

        Examples
        --------
        >>> Graph.from_edges([(0, 2)], nodes=4).drop_isolated().nodes
        (0, 2)
        """
        used = np.diff(self._indptr) > 0
        used[self._indices] = True
        if not used.any():
            raise ValueError("the graph has no edges, so dropping isolated nodes leaves nothing")
        return self._with_nodes(used)

    def subgraph(self, nodes: Iterable[Hashable]) -> Graph:
        """Keep some nodes, and the edges among them.

        Parameters
        ----------
        nodes : iterable
            The labels to keep. They stay in the order of :attr:`nodes`.

        Returns
        -------
        Graph
            The induced subgraph.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.subgraph(["c", "b"]).edges()
        [('b', 'c')]
        """
        kept = node_mask(nodes, self.nodes)
        check_size(int(kept.sum()), 0)
        return self._with_arcs(kept[self.arc_sources()] & kept[self._indices])._with_nodes(kept)

    def threshold(
        self,
        *,
        density: float | None = None,
        min_weight: float | None = None,
        absolute: bool = False,
    ) -> Graph:
        """Keep the heaviest edges, with their weights, and all nodes.

        Parameters
        ----------
        density : float, optional
            The :attr:`density` to thin down to. Edges tied with the last one stay or go together,
            so that the order of nodes plays no part. They stay unless that gives over 1.5 times
            the density, and it is an error if neither choice comes that near.
        min_weight : float, optional
            The lightest weight to keep. Give either this or ``density``.
        absolute : bool, default False
            Whether to rank edges by the size of their weight, whatever its sign.

        Returns
        -------
        Graph
            The thinned graph.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.threshold(density=1 / 3).edges()
        [('a', 'b')]
        """
        check_threshold(density, min_weight)
        strength = np.abs(self.arc_weights()) if absolute else self.arc_weights()
        if density is not None:
            ranked = strength[self.arc_sources() != self._indices] if self._n_loops else strength
            min_weight = lightest_kept(ranked, density, self.n_nodes, self._directed)
        return self._with_arcs(strength >= cast(float, min_weight))

    def to_scipy(self) -> scipy.sparse.csr_array:
        """Convert to an adjacency matrix, in node order.

        Returns
        -------
        scipy.sparse.csr_array
            A new array of floats.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.to_scipy().toarray()[1].tolist()
        [3.0, 0.0, -2.0]
        """
        from scipy.sparse import csr_array

        arrays = self.arc_weights(), self._indices, self._indptr
        return csr_array(arrays, shape=(self.n_nodes, self.n_nodes), copy=True)

    def to_networkx(self) -> networkx.Graph:
        """Convert to NetworkX.

        Returns
        -------
        networkx.Graph or networkx.DiGraph
            Any weights are under ``"weight"``, and any node types under ``"type"``.

        Examples
        --------
        >>> g = Graph.from_edges([("a", "b"), ("b", "c")], weights=[3, -2])
        >>> g.to_networkx()["a"]["b"]
        {'weight': 3.0}
        """
        import networkx

        result = networkx.DiGraph() if self._directed else networkx.Graph()
        result.add_nodes_from(self._labels)
        if self._types is not None:
            types = dict(zip(self._labels, self._types, strict=True))
            networkx.set_node_attributes(result, types, "type")
        if self.weighted:
            result.add_weighted_edges_from(self.edges(weights=True))
        else:
            result.add_edges_from(self.edges())
        return result

    def __repr__(self) -> str:
        kind = "weighted " * self.weighted + ("arcs" if self._directed else "edges")
        return f"<Graph: {self.n_nodes:,} nodes, {self.n_edges:,} {kind}>"

    def __reduce__(self) -> tuple[type[Graph], tuple[Any, ...]]:
        rest = self._directed, self._n_loops, self._ends, self._types
        return Graph, (self._labels, *self._rows, *rest)

    @property
    def _rows(self) -> rows.Rows:
        return self._indptr, self._indices, self._weights

    def _with_arcs(self, arcs: NDArray[np.bool_]) -> Graph:
        """The graph with only these entries of :attr:`indices`, its edges still in their order."""
        left, ends = rows.select_arcs(self._rows, arcs), self._ends
        if ends is not None:
            kept = arcs[rows.find_arcs(self._indptr, self._indices, ends)]
            ends = ends[0][kept], ends[1][kept]
        n_loops = self._n_loops and scans.count_loops_if_canonical(*left[:2])
        return Graph(self._labels, *left, self._directed, n_loops, ends, self._types)

    def _with_nodes(self, kept: NDArray[np.bool_]) -> Graph:
        """The graph with only these nodes, when the others are isolated."""
        if kept.all():
            return self
        position = np.cumsum(kept, dtype=np.int32) - np.int32(1)
        return Graph(
            tuple(compress(self._labels, kept)),
            self._indptr[np.append(kept, True)],
            position[self._indices],
            self._weights,
            self._directed,
            self._n_loops,
            self._ends and (position[self._ends[0]], position[self._ends[1]]),
            self._types and tuple(compress(self._types, kept)),
        )


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    if not array.flags.aligned:  # as when it is unpickled from a buffer of Dask's
        array = array.copy()
    array.setflags(False)  # type: ignore[call-arg]  # write=False is thrice as slow
    return array


def check_size(n_nodes: int, n_arcs: int) -> None:
    if n_nodes == 0:
        raise EmptyGraphError
    if max(n_nodes, n_arcs) > MAX_SIZE:
        raise ValueError(
            f"a graph can have {MAX_SIZE:,} nodes and as many arcs (two per undirected edge); "
            f"this one has {n_nodes:,} and {n_arcs:,}"
        )
