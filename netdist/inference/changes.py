"""Where a series of graphs passes from one state to another."""

from __future__ import annotations

from itertools import pairwise
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from netdist._core.pairwise.splits import best_splits
from netdist._utils import parallel
from netdist._utils.arrays import Counts, Floats
from netdist._utils.checks import check_count
from netdist._utils.docstrings import common_parameters
from netdist._utils.errors import InputError, Option
from netdist.compare.grouped import is_squared, square_values
from netdist.compare.squares import Squares
from netdist.inference.permutation import BATCH_ENTRIES, Seed, empirical_p, map_shuffles, unshuffled

if TYPE_CHECKING:
    import pandas

STAGES = 5
"""The shuffles come in this many parts, so that a test that has failed can stop."""


@common_parameters
def change_points(
    d: Any,
    *,
    alpha: float = 0.05,
    min_size: int = 3,
    permutations: int = 999,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pandas.DataFrame:
    """Find the moments at which a series of graphs changes.

    This is E-divisive [1]_. The series is cut where the energy distance between what comes before
    and after is largest, for as long as that exceeds what shuffling the graphs within their
    states gives. Graphs of one state are taken to be independent, so a steady drift comes out as
    steps, and windows should not overlap.

    Parameters
    ----------
    d : DistanceMatrix, DataFrame or array
        The square matrix of distances between the graphs, in the order of time.
    alpha : float, default 0.05
        The chance of finding a change in a series that has none.
    min_size : int, default 3
        The fewest graphs in a state; at least 2.
    permutations : int, default 999
        The number of shuffles for each change.
    %(random_state)s
    %(n_jobs)s
    %(progress)s

    Returns
    -------
    DataFrame
        A row for each change, in the order of time: the ``position`` and ``name`` of the first
        graph of the new state, and the ``p_value``.

    References
    ----------
    .. [1] Matteson and James, Journal of the American Statistical Association 109, 334 (2014).

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> days = [nx.gnp_random_graph(30, 0.1 if day < 8 else 0.3, seed=day) for day in range(20)]
    >>> change_points(nd.pairwise(days, "jaccard"))
       position  name  p_value
    0         8     8    0.001
    """
    import pandas

    check_count("min_size", min_size, 2)
    _check_level(alpha, permutations)
    values, names = square_values(d)
    if len(names) < 2 * min_size:
        raise InputError(
            f"two states of {min_size} graphs need {2 * min_size} graphs, not {len(names)}"
        )
    distances = Squares(values, 0.5 if is_squared(d) else 1).whole()
    rng = np.random.default_rng(random_state)
    found: dict[int, float] = {}
    with parallel.Session(n_jobs, progress):
        while True:
            bounds = [0, *sorted(found), len(names)]
            position, p = _next_change(distances, bounds, min_size, permutations, alpha, rng)
            if p > alpha:
                break
            found[position] = p
    positions = np.array(sorted(found), np.int64)
    return pandas.DataFrame(
        {
            "position": positions,
            "name": pandas.Index(names, tupleize_cols=False)[positions],
            "p_value": np.array([found[position] for position in positions], float),
        }
    )


def _check_level(alpha: float, permutations: int) -> None:
    check_count("permutations", permutations, 1)
    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise ValueError(f"alpha must be between 0 and 1, not {alpha!r}")
    if 1 / (permutations + 1) > alpha:
        raise InputError(
            f"{permutations:,} permutations cannot give a p as small as {alpha:g}; pass ",
            Option("permutations", int(10 / alpha)),
        )


def _next_change(
    distances: Floats,
    bounds: list[int],
    min_size: int,
    permutations: int,
    alpha: float,
    rng: np.random.Generator,
) -> tuple[int, float]:
    """The best cut of any state between these bounds, and its p; or any p above ``alpha``."""
    states = [(start, end) for start, end in pairwise(bounds) if end - start >= 2 * min_size]
    if not states:
        return 0, 1.0

    def splits(orders: Counts) -> list[tuple[Floats, Counts]]:
        return [best_splits(distances, orders[:, start:end], min_size) for start, end in states]

    def largest(orders: Counts) -> Floats:
        return np.max([scores for scores, _ in splits(orders)], axis=0)

    scores, cuts = np.array(splits(unshuffled(len(distances))))[:, :, 0].T
    best, lengths = scores.argmax(), np.diff(bounds)
    blocks = np.repeat(np.arange(len(lengths)), lengths)
    batch = 8 * BATCH_ENTRIES // int(lengths @ lengths)
    nulls = np.full(permutations, -np.inf)
    for stage in np.array_split(nulls, min(STAGES, permutations)):
        stage[:] = np.concatenate(map_shuffles(largest, blocks, len(stage), batch, rng))
        if (p := float(empirical_p(scores[best], nulls))) > alpha:  # it can only rise from here
            break
    return states[best][0] + int(cuts[best]), p
