"""Estimates of the squared maximum mean discrepancy between two tables of descriptors.

Gretton, Borgwardt, Rasch, Schölkopf and Smola, JMLR 13, 723 (2012).
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from netdist._linalg import blas
from netdist._linalg.distances import Norm, row_distances
from netdist._utils import parallel
from netdist._utils.arrays import FLOAT_BYTES, Counts, Floats
from netdist._utils.resources import require_memory
from netdist.compare.squares import quadratic_forms
from netdist.inference.permanova import LEAST_VECTORS
from netdist.inference.permutation import BATCH_ENTRIES, empirical_p, map_shuffles, unshuffled
from netdist.inference.sets.presets import Gaussian
from netdist.methods.descriptors.method import normalised

R = TypeVar("R")

BLOCK = 256
"""Kernel values are made and summed in squares of this side, which stay in the cache."""
LEAST_EXPONENT = -700
"""exp is slow where it underflows."""
ADAPTIVE_WIDTHS = np.array([0.01, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10])
"""PolyGraph's, in units of the root mean square distance between the two sets."""
TIE = 1e-13
"""The rounding error of a mean of kernel values is well below this."""


class Sample(NamedTuple):
    """One set's counts for one statistic."""

    table: Floats
    pair_sums: dict[Gaussian, Floats]
    """The sums of kernels over the pairs within the set, as far as they have been needed."""


def squared_mmd(kernel: Gaussian, first: Sample, second: Sample, unbiased: bool = False) -> float:
    """The mean kernel within each set, less twice that between the sets."""
    x, y = _coordinates(kernel, first.table, second.table)
    sigmas = _adaptive_widths(x, y) if kernel.adaptive else np.array([kernel.sigma])
    total = -2 * _sums(kernel, sigmas, x, y) / (len(x) * len(y))
    for sample, rows in (first, x), (second, y):
        known = {} if kernel.adaptive else sample.pair_sums
        if kernel not in known:
            known[kernel] = _sums(kernel, sigmas, rows, rows)
        n = len(rows)
        total += (known[kernel] - n) / (n * (n - 1)) if unbiased else known[kernel] / n**2
    return float(total.max())


def pooled_matrix(kernel: Gaussian, first: Floats, second: Floats) -> Floats:
    """The kernel between all graphs of two tables, the first one's before the second's."""
    rows = np.vstack(_coordinates(kernel, first, second))
    job = f"a test on {len(rows):,} graphs"
    require_memory(
        FLOAT_BYTES * len(rows) ** 2, job, "Test a sample of them; mmd itself has no such limit."
    )
    matrix = np.empty((len(rows), len(rows)))

    def store(top: slice, left: slice, squares: Floats) -> None:
        matrix[top, left] = values = _gaussian(squares, kernel, kernel.sigma)
        matrix[left, top] = values.T

    _map_blocks(store, kernel, rows, rows)
    return matrix


def jackknife(matrix: Floats, m: int) -> tuple[float, float]:
    """The unbiased estimate and its standard error, from :func:`pooled_matrix` of m + n graphs."""
    across = matrix[:m, m:]
    estimate, variance = -2 * across.mean(), 0.0
    sides = (matrix[:m, :m], across.mean(axis=1)), (matrix[m:, m:], across.mean(axis=0))
    for within, to_others in sides:
        n, sums = len(within), within.sum(axis=1) - 1
        estimate += sums.sum() / (n * (n - 1))
        # Up to a constant, this is the estimate with each graph left out in turn.
        left_out = 2 * (to_others - sums / (n - 2)) / (n - 1)
        variance += (n - 1) * left_out.var()
    return float(estimate), float(variance**0.5)


def permutation_p(matrix: Floats, m: int, permutations: int, rng: np.random.Generator) -> float:
    """How often a random split of the pooled graphs has as large a biased estimate."""
    size = len(matrix)
    shares = np.where(np.arange(size) < m, 1 / m, -1 / (size - m))

    def estimates(orders: Counts) -> Floats:
        with blas.turn():
            return quadratic_forms(shares[orders], matrix)

    batch = max(BATCH_ENTRIES // size, LEAST_VECTORS)
    nulls = map_shuffles(estimates, np.zeros(size, np.int64), permutations, batch, rng)
    return float(empirical_p(estimates(unshuffled(size))[0], np.concatenate(nulls), TIE))


def _coordinates(kernel: Gaussian, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Rows whose Manhattan or Euclidean distance is the kernel's distance, up to a factor."""
    m, width = len(first), max(first.shape[1], second.shape[1])
    rows = np.zeros((m + len(second), width))
    rows[:m, : first.shape[1]], rows[m:, : second.shape[1]] = first, second
    rows = normalised(kernel.statistic, rows, kernel.offset)
    if kernel.summed:
        rows = rows[:, kernel.summed].sum(axis=1, keepdims=True)
    if kernel.distance == "emd":  # on a line, it is the area between the cumulative sums
        rows = rows.cumsum(axis=1)
    varies = (rows != rows[0]).any(axis=0)  # many bins are empty in every graph
    varies[0] = True
    rows = rows.compress(varies, axis=1)
    return rows[:m], rows[m:]


def _adaptive_widths(x: Floats, y: Floats) -> Floats:
    gap = x.mean(axis=0) - y.mean(axis=0)
    mean_square = (x.var(axis=0) + y.var(axis=0) + gap**2).sum()
    return ADAPTIVE_WIDTHS * (mean_square**0.5 or 1)


def _sums(kernel: Gaussian, sigmas: Floats, x: Floats, y: Floats) -> Floats:
    """For each width, the sum of the kernel over all ordered pairs."""

    def add(top: slice, left: slice, squares: Floats) -> list[float]:
        copies = 2 if x is y and top != left else 1
        return [copies * _gaussian(squares, kernel, sigma).sum() for sigma in sigmas]

    return np.sum(_map_blocks(add, kernel, x, y), axis=0)


def _map_blocks(
    function: Callable[[slice, slice, Floats], R], kernel: Gaussian, x: Floats, y: Floats
) -> list[R]:
    """Apply a function to blocks of squared distances: only the upper ones, if ``x is y``."""
    norm = Norm.EUCLIDEAN if kernel.distance == "l2" else Norm.MANHATTAN

    def visit(corner: tuple[int, int]) -> R:
        top, left = (slice(start, start + BLOCK) for start in corner)
        block = row_distances(x[top], y[left], norm)
        return function(top, left, np.square(block, out=block))

    tops = range(0, len(x), BLOCK)
    corners = [(top, left) for top in tops for left in range(top if x is y else 0, len(y), BLOCK)]
    return parallel.map_items(visit, corners, "Kernel values")


def _gaussian(squares: Floats, kernel: Gaussian, sigma: float) -> Floats:
    width = sigma * kernel.scale * (2 if kernel.distance == "tv" else 1)  # TV is half of Manhattan
    exponents = squares * (-0.5 / width**2)
    if exponents.min() < LEAST_EXPONENT:
        np.maximum(exponents, LEAST_EXPONENT, out=exponents)
    return np.exp(exponents, out=exponents)
