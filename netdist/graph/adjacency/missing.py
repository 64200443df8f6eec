"""Missing entries of a dense matrix: a blank triangle, a whole node, or single gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._utils.errors import InputError, Option
from netdist.graph.adjacency.entries import Labels, check_finite


def without_missing(
    matrix: NDArray[Any], labels: Labels, drop: bool
) -> tuple[NDArray[Any], Labels]:
    """Mirror a triangle into its missing half, and drop or name the nodes that have no value."""
    off_diagonal = ~np.eye(len(matrix), dtype=bool)
    missing = np.isnan(matrix) & off_diagonal
    lower = np.tri(len(matrix), k=-1, dtype=bool)
    for half in (lower, lower.T):
        if len(matrix) > 2 and missing[half].all():
            matrix, missing = np.where(half, matrix.T, matrix), np.where(half, missing.T, missing)
    absent = ((missing & missing.T) | ~off_diagonal).all(axis=1)
    if not absent.any() and len(matrix) > 2:  # as of someone who did not answer a survey
        absent = (missing | ~off_diagonal).all(axis=1) | (missing | ~off_diagonal).all(axis=0)
    if absent.any() and not absent.all():
        if not drop:
            names = ", ".join(repr(labels[i]) for i in np.flatnonzero(absent)[:5].tolist())
            raise InputError(
                f"the whole row or column of node {names} is missing (NaN); to leave such nodes "
                "out, pass ",
                Option("drop_missing", True),
            )
        kept = np.flatnonzero(~absent)
        matrix, labels = matrix[np.ix_(kept, kept)], tuple(labels[i] for i in kept.tolist())
    matrix = without_gaps(matrix, labels, 0, drop)
    rows, columns = np.nonzero(~np.eye(len(matrix), dtype=bool) & ~np.isfinite(matrix))
    check_finite(matrix[rows, columns], labels, rows, columns)
    return np.ascontiguousarray(matrix), labels


def without_gaps(matrix: NDArray[Any], labels: Labels, first: int, drop: bool) -> NDArray[Any]:
    """Drop or name the missing entries between nodes. Column 0 is that of node ``first``."""
    gaps = np.isnan(matrix)
    if not first:
        np.fill_diagonal(gaps, False)
    if gaps.any() and not drop:
        row, column = np.argwhere(gaps)[0]
        raise InputError(
            f"the weight of edge {labels[row], labels[first + column]!r} is not a finite number; "
            "to read missing entries as no edges, pass ",
            Option("drop_missing", True),
        )
    return np.where(gaps, 0, matrix) if drop else matrix
