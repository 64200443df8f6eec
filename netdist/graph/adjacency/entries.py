"""What dense and sparse matrices share: their checks, and the graph of any entries."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._utils.errors import InputError, Option
from netdist.graph import Graph

Labels = Sequence[Hashable]


def as_numbers(matrix: Any) -> NDArray[Any]:
    array = np.asarray(np.ma.filled(matrix, 0) if hasattr(matrix, "mask") else matrix)
    if array.dtype != object:
        return array.view(np.uint8) if array.dtype == bool else array
    try:
        return array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"an adjacency matrix must hold numbers: {error}") from None


def check_matrix(matrix: Any, bipartite: bool | None) -> None:
    shape = matrix.shape
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"an adjacency matrix must hold real numbers, not {matrix.dtype}")
    if len(shape) != 2 or (shape[0] != shape[1] and not bipartite):
        raise InputError(
            f"an adjacency matrix must be square, not of shape {shape}; a list of edges goes to "
            "Graph.from_edges or Graph.from_edge_index, and if rows and columns are different "
            "things, pass ",
            Option("bipartite", True),
        )


def check_finite(
    values: NDArray[Any], labels: Labels, rows: NDArray[Any], columns: NDArray[Any]
) -> None:
    for bad in np.flatnonzero(~np.isfinite(values))[:1]:
        edge = labels[rows[bad]], labels[columns[bad]]
        advice = ("; to ignore the diagonal, pass ", Option("loops", False)) * (edge[0] == edge[1])
        raise InputError(f"the weight of edge {edge!r} is not a finite number", *advice)


def from_entries(
    labels: Labels, rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any]
) -> Graph:
    """The digraph of any entries: repeats add, and zeros are no edge."""
    graph = Graph.from_positions(labels, rows, columns, values.astype(float), True)
    if graph.weights is not None and not graph.weights.all():
        keep = graph.weights != 0
        rows, columns = graph.arc_sources()[keep], graph.indices[keep]
        graph = Graph.from_positions(labels, rows, columns, graph.weights[keep], True)
    # A matrix's edges go row by row, in whatever order they were stored.
    return Graph(labels, graph.indptr, graph.indices, graph.weights, True, graph.n_loops)
