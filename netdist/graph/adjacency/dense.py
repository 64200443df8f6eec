"""The graph of an array."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._core.graph.dense import DenseMatrix
from netdist._utils import slabs
from netdist._utils.arrays import Floats, Indices
from netdist.graph import ROUNDING, Graph, check_size
from netdist.graph.adjacency.diagonal import diagonal_in_use, is_self_similarity
from netdist.graph.adjacency.entries import (
    Labels,
    as_numbers,
    check_finite,
    check_matrix,
    from_entries,
)
from netdist.graph.adjacency.missing import without_gaps, without_missing
from netdist.graph.adjacency.rounding import epsilon, is_nearly_symmetric, mean_with_transpose

_KERNEL_TYPES = tuple(map(np.dtype, (np.float64, np.float32, np.int64, np.uint8)))
_LARGEST_SHARED_PATTERN = 1024
"""Complete graphs of up to this many nodes share their arrays of indices."""


def from_dense(
    matrix: NDArray[Any],
    directed: bool | None,
    labels: Labels | None = None,
    *,
    loops: bool | None = None,
    bipartite: bool | None = None,
    drop_missing: bool = False,
    eps: float = 0,
) -> Graph:
    """``labels`` are distinct. With ``bipartite`` they are the rows' and then the columns'."""
    matrix = as_numbers(matrix)
    check_matrix(matrix, bipartite)
    labels = range(sum(matrix.shape[: 2 if bipartite else 1])) if labels is None else labels
    check_size(len(labels), 0)
    if bipartite:
        rows, columns = np.nonzero(without_gaps(matrix, labels, len(matrix), drop_missing))
        return from_entries(labels, rows, columns + len(matrix), matrix[rows, columns])
    if is_float := matrix.dtype.kind == "f":
        eps = max(eps, epsilon(matrix.dtype))
    matrix = np.ascontiguousarray(matrix, matrix.dtype if matrix.dtype in _KERNEL_TYPES else float)
    matrix = matrix if matrix.flags.aligned else matrix.copy()
    survey = DenseMatrix(matrix)
    if not survey.finite:
        matrix, labels = without_missing(matrix, labels, drop_missing)
        survey = DenseMatrix(matrix)
    relative = max(ROUNDING, 8 * eps) if is_float else 0
    symmetric = not directed and survey.symmetrise(relative)
    if not (symmetric or directed) and is_float and is_nearly_symmetric(matrix, eps):
        matrix = mean_with_transpose(matrix)
        survey, symmetric = DenseMatrix(matrix), True  # an entry near zero may have come or gone

    diagonal, binary = matrix.diagonal(), survey.binary
    n_loops = 0 if loops is False else int(np.count_nonzero(diagonal))
    if n_loops and loops is None:
        in_use = diagonal if n_loops == len(matrix) or binary else diagonal_in_use(matrix)
        n_loops *= not is_self_similarity(in_use, matrix)
    if n_loops:
        check_finite(diagonal, labels, np.arange(len(matrix)), np.arange(len(matrix)))
        binary = binary and np.count_nonzero(diagonal == 1) == n_loops
    check_size(len(labels), survey.nonzero + n_loops)
    arrays = _compress(survey, len(matrix), n_loops, weighted=not binary)
    return Graph(labels, *arrays, not symmetric, n_loops)


def _compress(
    survey: DenseMatrix, n: int, n_loops: int, weighted: bool
) -> tuple[Indices, Indices, Floats | None]:
    if weighted and not n_loops and survey.nonzero == n * (n - 1) and n <= _LARGEST_SHARED_PATTERN:
        return *_complete_pattern(n), survey.off_diagonal(slabs.empty(survey.nonzero))
    return survey.rows(n_loops, weighted)


@lru_cache(maxsize=2)
def _complete_pattern(n: int) -> tuple[Indices, Indices]:
    return DenseMatrix(np.ones((n, n), np.uint8)).rows(0, weighted=False)[:2]
