"""Whether a matrix's diagonal holds loops, or only says that each node is like itself."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist.graph import Graph

_ROUNDING = 1e-5


def settle_diagonal(graph: Graph, loops: bool | None) -> Graph:
    """The graph of a sparse matrix, without the loops that only say that a node is like itself."""
    if loops or not graph.n_loops:
        return graph
    if loops is None:
        matrix = graph.to_scipy()
        diagonal = matrix.diagonal()
        if not is_self_similarity(diagonal_in_use(matrix) if graph.weighted else diagonal, matrix):
            return graph
    return graph.without_loops()


def is_self_similarity(diagonal: NDArray[Any], matrix: Any) -> bool:
    """Whether a diagonal is all 1, all 0 or all Fisher's z of 1, each to rounding, or missing."""
    gaps = abs(diagonal - 1.0)
    if gaps.item(gaps.argmax()) <= _ROUNDING:  # a third of the time of max
        return True
    if (diagonal == -1).all():  # a marker, unless it is one of a signed network's weights
        return bool((matrix < 0).sum() == len(diagonal) < (matrix != 0).sum())
    finite = np.isfinite(diagonal)
    if not len(values := diagonal[finite]):
        return True
    low, high = float(values.min()), float(values.max())
    if -_ROUNDING <= low <= high <= _ROUNDING:
        return bool(finite.all() and max(high, -low) < 1e-7 * abs(matrix).max())
    # Fisher's z of 0.99, 0.999, ..., to which r was clipped, perhaps saved with two decimals.
    if 2.6 < low < 16 and high - low < 1e-3 and low % 1:
        nines = -np.log10(1 - np.tanh(low))
        if abs(nines - round(nines)) < 5e-3:
            return True
    # Fisher's z of 1 less k rounding errors is 18.7 - log(k) / 2, or 8.7 less that in float32.
    if not 7.5 < low <= high < 19.1:
        return False
    errors = (1 - np.tanh(values.astype(float))) * 2**24
    is_single = (values < 8.7) & (abs(errors - errors.round()) < 0.05)
    return bool((is_single | (values > 16)).all() and (values % 1).all())


def diagonal_in_use(matrix: Any) -> NDArray[Any]:
    """The diagonal less the few nodes without any entry, as regions without a signal are."""
    present = matrix != 0
    used = (present.sum(axis=0) + present.sum(axis=1)) > 0
    return matrix.diagonal()[used if 2 * used.sum() > len(used) > 4 else slice(None)]
