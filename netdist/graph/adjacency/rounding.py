"""Whether a matrix that differs from its transpose is symmetric but for rounding."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._utils.arrays import Floats
from netdist.graph import ROUNDING


@cache
def epsilon(dtype: np.dtype[Any]) -> float:
    return float(np.finfo(dtype).eps)


def is_nearly_symmetric(matrix: NDArray[Any], eps: float) -> bool:
    top = matrix[0, 1:], matrix[1:, 0]  # most digraphs show in their first row
    if abs(top[0] / 2 - top[1] / 2).max() > 1e-3 * max(abs(top[0]).max(), abs(top[1]).max(), 1):
        return False
    unequal = matrix != matrix.T
    np.fill_diagonal(unequal, False)
    return differ_by_rounding(matrix[unequal], matrix.T[unequal], matrix, eps)


def mean_with_transpose(matrix: NDArray[Any]) -> Floats:
    wide = matrix.astype(float)
    mean = wide / 2 + wide.T / 2
    np.add(wide, wide.T, out=mean, where=mean == 0)  # half of the least double is 0
    return np.where(wide == wide.T, wide, mean).copy(order="C")


def differ_by_rounding(
    first: NDArray[Any], second: NDArray[Any], entries: NDArray[Any], eps: float
) -> bool:
    """Whether these mirror images among a matrix's entries are equal to rounding."""
    size = np.maximum(abs(first), abs(second))
    excess = (abs(first / 2 - second / 2) - max(ROUNDING, 8 * eps) * size / 2).max()
    if excess <= 0:
        return True
    # An entry near zero carries the rounding error of the typical numbers that it came from.
    sizes = abs(entries[np.isfinite(entries) & (entries != 0)])
    typical = np.quantile(sizes, 0.25, method="lower")
    return bool(excess <= max(1e-11 * typical, 8 * eps * min(16 * typical, sizes.max())))
