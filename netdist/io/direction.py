"""Settle the direction of a file's graphs, once for all of them, and build them."""

from dataclasses import replace
from typing import Any

import numpy as np

from netdist._utils.errors import InputError, Option, UnequalDirectionsError
from netdist._utils.resources import require_memory
from netdist.graph import Graph
from netdist.graph.adjacency.diagonal import settle_diagonal
from netdist.graph.convert import from_object
from netdist.io.errors import ASK_DIRECTION, extended, together
from netdist.io.matrix import matrix_graph
from netdist.io.parsed import Edges, Job, Parts

SYMMETRIC = "the matrix is symmetric"
ASYMMETRIC = "the matrix is not symmetric"
ONE_WAY = "no pair is listed both ways"
_ADDING: dict[str, object] = {"directed": False, "count_repeats": True}
_ASK_ADDING = (*ASK_DIRECTION[:3], *together(_ADDING), " to add the weights of the two ways")


def build_graphs(parts: Parts, job: Job, arcs_on_conflict: bool) -> dict[str, Graph]:
    """With ``arcs_on_conflict``, pairs of two weights make digraphs even if ``directed=False``."""
    names = job.pick(parts)
    lists = {name: part for name, part in parts.items() if isinstance(part, Edges)}
    if lists and len(lists) < len(parts):
        raise InputError("it mixes matrices and edge lists; choose one with ", Option("part"))

    def build(directed: bool | None) -> list[Graph]:
        if lists:
            return _from_lists(lists, names, directed, job)
        return _from_matrices([parts[name] for name in names], directed, job)

    try:
        graphs = build(job.options.directed)
    except UnequalDirectionsError as error:
        if not arcs_on_conflict:
            advice = ("; to add them, pass ", *together(_ADDING)) if lists else ()
            raise extended(error, *advice) from None
        graphs = build(True)
    if job.options.loops is False:
        graphs = [graph.without_loops() for graph in graphs]
    return dict(zip(names, graphs, strict=True))


def check_one_way(edges: Edges) -> None:
    """Events that are to be counted are undirected only if no pair is listed both ways."""
    bare = replace(edges, weights=None)
    if both_ways := _build(bare, True).n_edges - _build(bare, False).n_edges:
        raise InputError(
            f"{both_ways:,} of its pairs of nodes are listed both ways, so it may be directed or "
            "not; ",
            *ASK_DIRECTION,
        )


def _from_matrices(parts: list[Edges | Graph], directed: bool | None, job: Job) -> list[Graph]:
    why = "as asked"
    if directed is None:
        directed = any(part.directed for part in parts)
        why = job.report.direction or (ASYMMETRIC if directed else SYMMETRIC)
    job.report.direction, job.report.weights = why, "the matrix's entries"
    weight = None if job.options.weight is None else "weight"
    return [from_object(graph, directed=directed, weight=weight) for graph in parts]


def _from_lists(
    lists: dict[str, Edges], names: list[str], directed: bool | None, job: Job
) -> list[Graph]:
    require_memory(
        np.dtype(np.int32).itemsize * sum(len(edges.labels) for edges in lists.values()),
        f"reading {len(lists):,} graphs from {job.file}",
        *("Pass ", Option("shared_nodes", False), ", or split the file."),
    )
    chosen = [_weighed(lists[name], job) for name in names]
    if directed is not None:
        graphs, why = [_as_asked(edges, directed) for edges in chosen], "as asked"
    elif all(edges.directed is not None for edges in chosen):
        graphs, why = _as_declared(chosen, job)
    else:
        try:
            graphs, why = _as_listed(lists, names, chosen)
        except InputError:  # a row for each cell says as much as the matrix does
            if not all(_is_long_matrix(edges, triangle=False) for edges in lists.values()):
                raise
            return _from_matrices([_as_matrix(lists[name], job) for name in names], None, job)
    job.report.direction = why
    pairs = list(zip(chosen, graphs, strict=True))
    if not job.has_times:  # where rows are events, their number is the weight
        job.report.merged = sum(max(len(edges.sources) - g.n_edges, 0) for edges, g in pairs)
    for i, (edges, graph) in enumerate(pairs):
        if graph.n_loops and _is_long_matrix(lists[names[i]], triangle=True):
            pairs[i] = edges, settle_diagonal(graph, job.options.loops)
    return [g if edges.types is None else g.with_node_types(edges.types) for edges, g in pairs]


def _as_listed(
    lists: dict[str, Edges], names: list[str], chosen: list[Edges]
) -> tuple[list[Graph], str]:
    """Undirected graphs, unless the lists show that they may hold arcs."""
    if len(names) < len(lists):  # one layer may hide that the file holds arcs
        _from_plain_lists([replace(edges, weights=None) for edges in lists.values()])
    for name, edges in zip(names, chosen, strict=True):
        _check_zeros_are_mutual(lists[name])
        if edges.parallel:
            check_one_way(edges)
    return _from_plain_lists(chosen)


def _is_long_matrix(edges: Edges, triangle: bool) -> bool:
    """Whether a row gives each cell of a matrix, or of its triangle or else its off-diagonal."""
    n, rows = len(edges.labels), len(edges.sources)
    if n < 3 or edges.weights is None:
        return False
    is_hollow = rows == n * (n - 1) and not (edges.sources == edges.targets).any()
    if not (rows == n * n or (rows == n * (n + 1) // 2 if triangle else is_hollow)):
        return False
    return len(np.unique(np.int64(n) * edges.sources + edges.targets)) == rows


def _as_matrix(edges: Edges, job: Job) -> Graph:
    matrix = np.zeros((len(edges.labels),) * 2)
    matrix[edges.sources, edges.targets] = edges.weights
    labels: Any = tuple(edges.labels)
    graph = matrix_graph(matrix, replace(job, options=replace(job.options, weight=None)), labels)
    return graph if edges.types is None else graph.with_node_types(edges.types)


def _weighed(edges: Edges, job: Job) -> Edges:
    """Without the rows of weight 0, and with the weights that the options ask for."""
    if edges.weights is not None and not edges.weights.all():
        job.note("rows of weight 0 are no edges")
        edges = edges.rows(edges.weights != 0)
    if job.options.weight is None and edges.weights is not None:
        edges = replace(edges, weights=None)
    if job.options.count_repeats and edges.weights is None:
        job.report.weights = "the number of rows"
        edges = replace(edges, weights=np.ones(len(edges.sources)))
    return replace(edges, parallel=True) if job.options.count_repeats else edges


def _check_zeros_are_mutual(edges: Edges) -> None:
    """A list that gives a pair a weight one way and 0 the other way may well hold arcs."""
    if edges.weights is None or edges.weights.all():
        return
    n, zero = np.int64(len(edges.labels)), edges.weights == 0
    forward, back = n * edges.sources + edges.targets, n * edges.targets + edges.sources
    absent = forward[zero][~np.isin(forward[zero], forward[~zero])]
    if np.isin(absent, back[~zero]).any():
        raise InputError(
            "some pairs of nodes have a weight one way and 0 the other way, so it may be directed "
            "or not; ",
            *ASK_DIRECTION,
        )


def _as_declared(lists: list[Edges], job: Job) -> tuple[list[Graph], str]:
    graphs = [_build(edges, bool(edges.directed)) for edges in lists]
    if job.mutual_is_undirected and all(graph.is_symmetric() for graph in graphs):
        return list(map(_as_undirected, graphs, lists)), "every arc is reciprocated"
    return graphs, job.report.direction or "the file declares it"


def _as_asked(edges: Edges, directed: bool) -> Graph:
    if directed and edges.directed is False:
        try:
            return _build(edges, False).to_directed()
        except UnequalDirectionsError:  # so these rows are arcs after all
            pass
    return _build(replace(edges, parallel=edges.parallel and not edges.directed), directed)


def _from_plain_lists(lists: list[Edges]) -> tuple[list[Graph], str]:
    if len(lists) == 1 and (graph := _listed_both_ways(lists[0])):
        return [graph], "every pair is listed both ways"
    conflict = None
    try:
        graphs = [_build(edges, False) for edges in lists]
    except UnequalDirectionsError as error:
        conflict, graphs = error, [_build(replace(edges, weights=None), False) for edges in lists]
    pairs = sum(graph.n_edges - graph.n_loops for graph in graphs)
    both_ways = sum(
        _build(replace(edges, weights=None), True).n_edges - graph.n_edges
        for edges, graph in zip(lists, graphs, strict=True)
        if len(edges.sources) > graph.n_edges
    )
    if 0 < both_ways < pairs:
        raise InputError(
            f"{both_ways:,} of its {pairs:,} pairs of nodes are listed both ways and the rest one "
            "way, so it may be directed or not; ",
            *(_ASK_ADDING if conflict else ASK_DIRECTION),
        )
    if conflict:
        raise conflict
    return graphs, "every pair is listed both ways" if both_ways else ONE_WAY


def _listed_both_ways(edges: Edges) -> Graph | None:
    """A short cut: such a list is the graph's rows already, and needs sorting only once."""
    sources, targets = edges.sources, edges.targets
    if not len(sources) or sources[0] == targets[0]:
        return None
    if not (targets[sources == targets[0]] == sources[0]).any():  # not even the first pair is
        return None
    arcs = _build(edges, True)
    return _as_undirected(arcs, edges) if arcs.is_symmetric() else None


def _as_undirected(graph: Graph, edges: Edges) -> Graph:
    """The undirected graph with these symmetric rows, whose edges stand as they are listed."""
    ends = np.asarray(edges.sources, np.int32), np.asarray(edges.targets, np.int32)
    rows = graph.indptr, graph.indices, graph.weights
    return Graph(edges.labels, *rows, False, graph.n_loops, ends)


def _build(edges: Edges, directed: bool) -> Graph:
    ends = edges.sources, edges.targets
    if directed or not edges.parallel or edges.weights is None:
        return Graph.from_positions(edges.labels, *ends, edges.weights, directed)
    one_way = np.minimum(*ends), np.maximum(*ends)  # so that a-b and b-a add up
    return _as_undirected(Graph.from_positions(edges.labels, *one_way, edges.weights, False), edges)
