"""Distances between the rows of two tables.

If ``left is right``, only the entries above the diagonal are meant. The first ``doubled`` columns
count twice, as one triangle stands for both in a symmetric matrix.
"""

import numpy as np

from netdist._core.pairwise.norms import Norm as Norm
from netdist._core.pairwise.rows import RowWorker
from netdist._linalg import blas
from netdist._utils import parallel
from netdist._utils.arrays import Floats

# A squared distance below this share of the rows' squared norms has lost three digits or more.
CANCELLED = 1e-3
FEW = 1 / 16  # up to this share of a block, pairs are quicker one by one


def row_distances(
    left: Floats, right: Floats, norm: Norm = Norm.EUCLIDEAN, doubled: int = 0
) -> Floats:
    """The Euclidean, Manhattan or Canberra distances, from the differences themselves."""
    rows = np.ascontiguousarray(left, float)
    columns = rows if left is right else np.ascontiguousarray(right, float)
    block = np.zeros((len(rows), len(columns)))
    parallel.run(RowWorker, rows, columns, norm, doubled, block)
    return block


def squared_norms(table: Floats, doubled: int = 0) -> Floats:
    twice, once = (np.einsum("ij,ij->i", part, part) for part in np.hsplit(table, [doubled]))
    return 2 * twice + once


def euclidean_by_products(
    left: Floats, right: Floats, left_squares: Floats, right_squares: Floats, doubled: int = 0
) -> Floats:
    """The Euclidean distances as |x|^2 + |y|^2 - 2 x.y, which is quickest for long rows.

    The pairs in which that cancels are computed again from their differences. The caller gives
    the :func:`squared_norms`, and sees to it that they neither overflow nor underflow.
    """
    with blas.turn():
        squares = left[:, :doubled] @ right[:, :doubled].T
        squares *= -4
        if doubled < left.shape[1]:
            squares -= 2 * (left[:, doubled:] @ right[:, doubled:].T)
    squares += (sizes := np.add.outer(left_squares, right_squares))
    sizes *= CANCELLED
    rows, columns = np.divmod(np.flatnonzero(squares < sizes), len(right))
    if left is right:
        rows, columns = rows[rows < columns], columns[rows < columns]
    if len(rows) > FEW * squares.size:
        return row_distances(left, right, Norm.EUCLIDEAN, doubled)
    for i in np.unique(rows).tolist():
        near = columns[rows == i]
        squares[i, near] = squared_norms(right[near] - left[i], doubled)
    return np.sqrt(squares.clip(min=0, out=squares), out=squares)
