"""A matrix in a file as a graph, whatever the format that held its numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from netdist._utils.libraries import is_sparse
from netdist.graph import Graph, adjacency
from netdist.io.errors import Choice, ask
from netdist.io.parsed import Job, Numbered

TWO_SIDES = "rows and columns are different things"
AS_TWO_SIDES: Choice = (f"if {TWO_SIDES}, such as plants and their visitors", {"bipartite": True})
AS_INCIDENCE: Choice = (
    f"if it is a matrix whose {TWO_SIDES}",
    {"format": "matrix", "bipartite": True},
)
_SINGLE_PRECISION = float(np.finfo(np.float32).eps)


def matrix_graph(
    matrix: Any,
    job: Job,
    rows: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    *,
    bipartite: bool | None = None,
    declared: bool = False,
) -> Graph:
    """The graph of a dense or sparse matrix, with labels for both axes, one or none.

    ``bipartite`` is what the file shows, for where the options do not say. ``declared`` is whether
    the format says that the matrix is not symmetric, so that a triangle is a DAG.
    """
    job.refuse_named_weight()
    options = job.options
    bipartite = bipartite if options.bipartite is None else options.bipartite
    how: dict[str, Any] = {"loops": options.loops, "bipartite": bipartite}
    if matrix.dtype.kind == "f" and (_entries(matrix)[:1000] % 1).any():  # counts are not rounded
        how["eps"] = _SINGLE_PRECISION
    if not is_sparse(matrix):
        how["drop_missing"] = options.drop_missing
    if rows is not None and columns is not None:
        graph = adjacency.from_labelled(matrix, rows, columns, options.directed, **how)
    else:
        labels = _labels(matrix.shape, rows, columns, bipartite, job)
        convert: Any = adjacency.from_sparse if is_sparse(matrix) else adjacency.from_dense
        graph = convert(matrix, options.directed, labels, **how)
    if graph.directed and graph.n_nodes == sum(matrix.shape):
        job.report.direction = TWO_SIDES
    elif graph.directed and options.directed is None and not declared:
        _refuse_triangle(graph)
    if options.drop_missing and (dropped := len(matrix.diagonal()) - graph.n_nodes) > 0:
        job.note(f"left out {dropped:,} of the nodes, whose values are missing")
    return graph


def _entries(matrix: Any) -> Any:
    """Some of the finite entries that are not zero."""
    entries = matrix.tocoo().data if is_sparse(matrix) else matrix.ravel()[:100_000]
    return entries[np.isfinite(entries) & (entries != 0)]


def _labels(
    shape: tuple[int, ...],
    rows: Sequence[str] | None,
    columns: Sequence[str] | None,
    bipartite: bool | None,
    job: Job,
) -> Sequence[str]:
    if len(shape) != 2:
        raise ValueError(f"an array of shape {shape} is no matrix")
    if bipartite:
        left, right = (Numbered.counting(1, size) for size in shape)
        return (
            *(rows or adjacency.side_labels(left, ())),
            *(columns or adjacency.side_labels((), right)),
        )
    if shape[0] != shape[1]:
        raise ask(
            f"it has {shape[0]:,} rows of {shape[1]:,} numbers, and an adjacency matrix must be "
            "square",
            [AS_TWO_SIDES],
        )
    return rows or columns or Numbered.counting(int(job.options.label == "id"), shape[0])


def _refuse_triangle(graph: Graph) -> None:
    """Half of a symmetric matrix and a sorted DAG look the same."""
    below = graph.arc_sources() - graph.indices
    if graph.n_nodes > 2 and (below.max() <= 0 or below.min() >= 0):
        raise ask(
            f"only the {'lower' if below.max() > 0 else 'upper'} triangle of the matrix is filled",
            [
                ("if it is half of a symmetric matrix", {"directed": False}),
                ("if it holds arcs", {"directed": True}),
            ],
        )
