"""The graph of one of SciPy's sparse matrices."""

from typing import Any

import numpy as np

from netdist._core.graph import scans
from netdist._utils.arrays import Floats, Indices
from netdist.graph import Graph, check_size
from netdist.graph.adjacency.diagonal import is_self_similarity, settle_diagonal
from netdist.graph.adjacency.entries import Labels, check_matrix, from_entries
from netdist.graph.adjacency.rounding import differ_by_rounding, epsilon


def from_sparse(
    matrix: Any,
    directed: bool | None,
    labels: Labels | None = None,
    *,
    loops: bool | None = None,
    bipartite: bool | None = None,
    eps: float = 0,
) -> Graph:
    """With ``bipartite``, ``labels`` are those of the rows and then of the columns."""
    check_matrix(matrix, bipartite)
    labels = range(sum(matrix.shape[: 2 if bipartite else 1])) if labels is None else labels
    check_size(len(labels), matrix.nnz)
    graph = None
    if matrix.format in ("csr", "csc") and not bipartite:
        graph = _from_clean_rows(labels, matrix, directed)
    if graph is None:
        graph = _from_any_entries(labels, matrix, loops, bipartite)
    if bipartite:
        return graph
    graph = settle_diagonal(graph, loops)
    if directed or not graph.directed:
        return graph
    if graph.is_symmetric():
        return graph.rebuilt(graph.weights, directed=False)
    if graph.weighted and matrix.dtype.kind == "f":
        return _symmetrise_rounding(graph, max(eps, epsilon(matrix.dtype)))
    return graph


def _from_clean_rows(labels: Labels, matrix: Any, directed: bool | None) -> Graph | None:
    """The graph of sorted rows without repeats, zeros or NaN, as most are; else None."""
    weights: Floats | None = None
    if np.count_nonzero(matrix.data != 1):
        weights = matrix.data.astype(float)
        if not (weights.all() and np.isfinite(weights).all()):
            return None
    rows: tuple[Indices, Indices] = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)
    if not directed and (n_loops := scans.count_loops_if_symmetric(*rows, weights)) >= 0:
        return Graph(labels, *rows, weights, False, n_loops)
    n_loops = scans.count_loops_if_canonical(*rows) if matrix.format == "csr" else -1
    return None if n_loops < 0 else Graph(labels, *rows, weights, True, n_loops)


def _from_any_entries(
    labels: Labels, matrix: Any, loops: bool | None, bipartite: bool | None
) -> Graph:
    entries = matrix.tocoo()
    rows, columns, values = entries.row, entries.col, entries.data
    for ends, size in zip((rows, columns), matrix.shape, strict=True):
        if len(ends) and not 0 <= ends.min() <= ends.max() < size:
            raise ValueError("the sparse matrix is damaged: it has an entry outside its shape")
    undefined = not (loops or np.isfinite(values).all())  # which no graph holds, even for a while
    if bipartite:
        columns = columns + matrix.shape[0]
    elif undefined and (loops is False or is_self_similarity(entries.diagonal(), entries)):
        rows, columns, values = (array[rows != columns] for array in (rows, columns, values))
    graph = from_entries(labels, rows, columns, values)
    return graph.unweighted() if matrix.dtype == bool else graph  # True stored twice is True


def _symmetrise_rounding(graph: Graph, eps: float) -> Graph:
    """The undirected graph of the mean with the transpose, if they differ only by rounding."""
    matrix = graph.to_scipy()
    rows, columns = (matrix != matrix.T).nonzero()
    if not differ_by_rounding(matrix[rows, columns], matrix[columns, rows], matrix.data, eps):
        return graph
    mean = (matrix / 2 + matrix.T / 2).tocoo()
    graph = from_entries(graph.nodes, mean.row, mean.col, mean.data)
    return graph.rebuilt(graph.weights, directed=False)
