"""Other libraries' graphs as a :class:`Graph`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from numbers import Number, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netdist._core.graph import dicts
from netdist._utils.arrays import Floats, Indices, as_array
from netdist._utils.libraries import is_a, is_sparse
from netdist.graph import Graph, adjacency, edge_index
from netdist.graph.labels import Numbered, distinct_labels, locate

GraphLike = Any
"""Whatever :func:`netdist.as_graph` takes."""


def from_object(
    obj: GraphLike,
    *,
    directed: bool | None = None,
    weight: str | None = "weight",
    loops: bool | None = None,
    bipartite: bool | None = None,
    node_type: str | None = None,
    drop_missing: bool = False,
) -> Graph:
    """:func:`netdist.as_graph` for an object in memory."""
    if not (directed is loops is bipartite is None and isinstance(weight, str)):
        _check_options(weight, directed=directed, loops=loops, bipartite=bipartite)
    graph = obj if isinstance(obj, Graph) else _from_library(obj, directed, weight)
    if graph is None:
        graph = _from_matrix(obj, directed, drop_missing, loops=loops, bipartite=bipartite)
    elif bipartite and not graph.directed:
        graph = _between_sides(graph, obj)
    if node_type is not None and not (graph is obj and graph.node_types):
        graph = graph.with_node_types(_node_attribute(obj, node_type))
    if weight is None and graph.weighted:
        graph = graph.unweighted()
    if loops is not None and not loops:
        graph = graph.without_loops()
    if directed is None or directed == graph.directed:
        return graph
    if directed:
        return graph.to_directed()
    weights = graph.edge_weights() if graph.weighted else None
    undirected = Graph.from_positions(graph.nodes, *graph.edge_positions(), weights, False)
    return undirected.with_node_types(graph.node_types)


def _check_options(weight: object, **switches: object) -> None:
    for name, value in switches.items():
        if value is not None and not isinstance(value, bool | np.bool_):
            raise TypeError(f"{name} must be True, False or None, not {value!r}")
    if isinstance(weight, bool | np.bool_) or not isinstance(weight, Hashable):
        raise TypeError(f"weight must name an attribute, or be None for no weights, not {weight!r}")


def is_one_graph(obj: object) -> bool:
    """Whether this is a graph in memory, and so no collection, though it may be iterable."""
    if edge_index.has_edge_index(obj):
        return not edge_index.is_batch(obj)
    if _is_matrix(obj):
        return getattr(obj, "ndim", 2) == 2
    return isinstance(obj, Graph) or any(is_a(obj, *kind) for kind in _LIBRARIES)


def is_networkx(obj: object) -> bool:
    return is_a(obj, "networkx", "Graph")


def networkx_edges(graph: Any) -> Numbered:
    """The labels, and the ends of each of ``graph.edges()`` as positions, repeats included."""
    return _from_networkx(graph, None)[:3]


class _Edges(NamedTuple):
    labels: Sequence[Hashable]
    sources: NDArray[np.integer]
    targets: NDArray[np.integer]
    weights: Floats | None
    directed: bool
    rows: tuple[Indices, Indices, int] | None = None
    """``indptr``, ``indices`` and the number of loops, where listing the edges gave them too."""


def _is_matrix(obj: object) -> bool:
    return is_sparse(obj) or hasattr(obj, "__array__")


def _from_matrix(
    obj: GraphLike, directed: bool | None, drop_missing: bool, **options: Any
) -> Graph:
    if isinstance(obj, np.ndarray):
        return adjacency.from_dense(obj, directed, drop_missing=drop_missing, **options)
    if is_sparse(obj):
        return adjacency.from_sparse(obj, directed, **options)
    if is_a(obj, "pandas", "DataFrame"):
        return adjacency.from_frame(obj, directed, drop_missing=drop_missing, **options)
    if _is_matrix(obj):
        return adjacency.from_dense(as_array(obj), directed, drop_missing=drop_missing, **options)
    raise TypeError(
        f"an object of type {type(obj).__name__} is not a graph; pass a graph of NetworkX, igraph, "
        "NetworKit, rustworkx or PyTorch Geometric, an adjacency matrix (NumPy, SciPy, pandas) or "
        "a path, or give a list of edges to Graph.from_edges"
    )


def _from_library(obj: GraphLike, directed: bool | None, weight: str | None) -> Graph | None:
    """None if this is no graph of a library that we know."""
    if isinstance(obj, np.ndarray) or is_sparse(obj):
        return None
    for kind, list_edges in _LIBRARIES.items():
        if is_a(obj, *kind):
            return _build(list_edges(obj, weight), weight)
    return edge_index.from_data(obj, directed, weight) if edge_index.has_edge_index(obj) else None


def _build(edges: _Edges, weight: str | None) -> Graph:
    labels, sources, targets, weights, directed, rows = edges
    if weights is None and weight not in (None, "weight") and len(sources):
        raise ValueError(f"no edge has the attribute {weight!r}")
    if rows is None or not labels:
        return Graph.from_positions(labels, sources, targets, weights, directed)
    ends: Any = sources, targets
    return Graph(labels, rows[0], rows[1], None, False, rows[2], ends)


def _node_attribute(obj: GraphLike, name: str) -> Sequence[Hashable]:
    """Each node's value, in the order of the nodes, with None where it has none."""
    values: Sequence[Hashable] = ()
    if is_networkx(obj):
        values = dicts.list_attribute(obj._node, name)  # the view takes far longer
    elif is_a(obj, "igraph", "Graph"):
        values = obj.vs[name] if name in obj.vs.attributes() else ()
    elif is_a(obj, "networkit", "Graph"):
        values = _networkit_attribute(obj, name)
    elif is_a(obj, "rustworkx", "PyGraph") or is_a(obj, "rustworkx", "PyDiGraph"):
        values = [p.get(name) if isinstance(p, Mapping) else None for p in obj.nodes()]
    elif edge_index.has_edge_index(obj):
        values = edge_index.node_attribute(obj, name)
    if not values or (values[0] is None and all(value is None for value in values)):
        raise ValueError(f"no node has the attribute {name!r}")
    return values


def _networkit_attribute(graph: Any, name: str) -> Sequence[Hashable]:
    for kind in (str, int, float):  # NetworKit finds an attribute only by its name and its type
        with suppress(RuntimeError):
            values = dict(graph.getNodeAttribute(name, kind))
            return [values.get(node) for node in graph.iterNodes()]
    return ()


def _between_sides(graph: Graph, obj: GraphLike) -> Graph:
    """The digraph from side 0 to side 1, as NetworkX and igraph mark the sides."""
    name = "type" if is_a(obj, "igraph", "Graph") else "bipartite"
    side = np.array(_node_attribute(obj, name), bool)
    sources, targets = graph.edge_positions()
    if (within := side[sources] == side[targets]).any():
        raise ValueError(f"edge {graph.edges()[within.argmax()]} joins two nodes of one side")
    ends = np.where(side[sources], (targets, sources), (sources, targets))
    return Graph.from_positions(graph.nodes, ends[0], ends[1], graph.edge_weights(), True)


def _from_networkx(graph: Any, weight: str | None) -> _Edges:
    directed = graph.is_directed()
    if graph.is_multigraph():
        values = None if weight is None else (data.get(weight) for *_, data in graph.edges.data())
        return _from_pairs(graph, graph.edges(), values, directed)
    rows, nodes = graph._adj, graph._node  # the public views cost more than the whole walk
    plain = type(rows) is type(nodes) is graph.adjlist_inner_dict_factory is dict
    if not plain or not dicts.same_keys(rows, nodes):  # a view, or a subclass's own storage
        rows = {node: dict(graph.adj[node]) for node in graph}
    labels, sources, targets, weights, compressed = dicts.list_edges(rows, directed, weight)
    return _Edges(labels, sources, targets, weights, directed, compressed)


def _from_igraph(graph: Any, weight: str | None) -> _Edges:
    sources, targets = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T
    values = graph.es[weight] if weight in graph.es.attributes() else None
    return _Edges(_igraph_labels(graph), sources, targets, _numbers(values), graph.is_directed())


def _igraph_labels(graph: Any) -> Sequence[Hashable]:
    """The vertices' names; one without a name has its index."""
    key = next((key for key in ("name", "_nx_name") if key in graph.vs.attributes()), None)
    if key is None:
        return _igraph_ids(graph)
    try:
        return distinct_labels(i if name is None else name for i, name in enumerate(graph.vs[key]))
    except ValueError as error:
        raise ValueError(f"{error}; rename one, or use indices with del g.vs[{key!r}]") from None


def _igraph_ids(graph: Any) -> Sequence[Hashable]:
    """igraph's readers of GraphML, GML and Pajek keep the file's names under ``id``."""
    ids = graph.vs["id"] if "id" in graph.vs.attributes() else [None]
    ids = [int(i) if isinstance(i, float) and i.is_integer() else i for i in ids]  # as in GML
    if all(isinstance(i, str | int) for i in ids) and len(set(ids)) == len(ids):
        return tuple(ids)
    return range(graph.vcount())


def _from_networkit(graph: Any, weight: str | None) -> _Edges:
    weighted = weight is not None and graph.isWeighted()
    values = (w for *_, w in graph.iterEdgesWeights()) if weighted else None
    return _from_pairs(graph.iterNodes(), graph.iterEdges(), values, graph.isDirected())


def _from_rustworkx(graph: Any, weight: str | None) -> _Edges:
    def value(payload: object) -> object:
        if isinstance(payload, Mapping):
            return payload.get(weight)
        return payload if isinstance(payload, Number) else None

    values = None if weight is None else map(value, graph.edges())
    directed = is_a(graph, "rustworkx", "PyDiGraph")
    edges = _from_pairs(graph.node_indices(), graph.edge_list(), values, directed)
    # Payloads are labels where they can be; networkx_converter may wrap them in a dict.
    names = [p.get("__networkx_node__") if isinstance(p, dict) else p for p in graph.nodes()]
    if all(isinstance(name, str | Real | tuple) for name in names):
        with suppress(TypeError, ValueError):  # a tuple that holds a list; a repeat
            return edges._replace(labels=distinct_labels(names))
    return edges


def _from_pairs(
    nodes: Iterable[Hashable], pairs: Iterable[Any], values: Iterable[Any] | None, directed: bool
) -> _Edges:
    labels = tuple(nodes)
    sources, targets = locate(chain.from_iterable(pairs), labels).reshape(-1, 2).T
    if not directed:  # these parallel edges add up, whichever way round they were stored
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    return _Edges(labels, sources, targets, _numbers(values), directed)


def _numbers(values: Iterable[Any] | None) -> Floats | None:
    """Weights, or None if no edge has one. NaN stands for what is no number."""
    given = [] if values is None else list(values)
    if all(value is None for value in given):
        return None
    return np.array([1.0 if value is None else dicts.to_number(value) for value in given])


_LIBRARIES = {
    ("networkx", "Graph"): _from_networkx,
    ("igraph", "Graph"): _from_igraph,
    ("networkit", "Graph"): _from_networkit,
    ("rustworkx", "PyGraph"): _from_rustworkx,
    ("rustworkx", "PyDiGraph"): _from_rustworkx,
}
