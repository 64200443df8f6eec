"""The permutation engine: shuffles within blocks, run in batches, and p-values from them."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from netdist._linalg import blas
from netdist._utils import parallel
from netdist._utils.arrays import Counts
from netdist._utils.p_values import monte_carlo_p

R = TypeVar("R")
Seed = int | np.random.Generator | None

BATCH_ENTRIES = 2**19
"""The numbers that one batch of shuffles works on: enough for BLAS, and few enough for a cache."""
TIE = 1e-10
"""Statistics of order 1 that are this close differ only by rounding."""


def empirical_p(observed: ArrayLike, nulls: ArrayLike, tie: float = TIE) -> Any:
    """The p of a value, by the draws that are at least as large as it.

    The draws lie along the first axis of ``nulls``. If that is the only axis, every observed
    value is ranked among the same draws. For a lower tail, negate both.

    >>> empirical_p([2.5, 9], [1, 2, 3]).tolist()
    [0.5, 0.25]
    """
    draws, least = np.asarray(nulls), np.asarray(observed) - tie
    if draws.ndim == 1:
        as_large = len(draws) - np.searchsorted(np.sort(draws), least)
    else:
        as_large = (draws >= least).sum(axis=0)
    return monte_carlo_p(as_large, len(draws))


def shuffles(blocks: Counts, total: int, batch: int, rng: np.random.Generator) -> Iterator[Counts]:
    """Batches of permutations, a row each, in which every item stays within its block.

    >>> next(shuffles(np.array([0, 0, 1, 2]), 2, 2, np.random.default_rng(2))).tolist()
    [[0, 1, 2, 3], [1, 0, 2, 3]]
    """
    by_block = np.argsort(blocks, kind="stable")
    sizes = np.bincount(blocks)[blocks[by_block]]
    # Blocks of one size stand in one table, so that hundreds of subjects take one call.
    tables = [by_block[sizes == size].reshape(-1, size) for size in np.unique(sizes)]
    for done in range(0, total, batch):
        count = min(batch, total - done)
        rows = np.empty((count, len(blocks)), np.int64)
        for members in tables:
            rows[:, members] = rng.permuted(np.tile(members, (count, 1, 1)), axis=2)
        yield rows


def map_shuffles(
    statistic: Callable[[Counts], R],
    blocks: Counts,
    permutations: int,
    batch: int,
    rng: np.random.Generator,
) -> list[R]:
    """``statistic`` of each batch of :func:`shuffles`, on the threads of the current session."""
    batch = max(batch, 1)
    batches = shuffles(blocks, permutations, batch, rng)
    with blas.side_by_side(None):
        return parallel.map_items(statistic, batches, "Permutations", -(-permutations // batch))


def unshuffled(n: int) -> Counts:
    """A batch that holds only the observed order."""
    return np.arange(n)[None]
