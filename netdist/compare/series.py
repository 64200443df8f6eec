"""Distances along a series of graphs, without the whole matrix."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from netdist._utils import parallel
from netdist._utils.arrays import Floats
from netdist._utils.checks import check_count
from netdist._utils.docstrings import common_parameters
from netdist.compare.blocks import expand_all, no_value, panels, sharing_cores
from netdist.compare.checks import Completeness
from netdist.compare.distances import MethodLike, method_for
from netdist.compare.signatures import collect_signatures
from netdist.io.collection import GraphCollection
from netdist.methods import get_method
from netdist.methods.base import LargeMethod

if TYPE_CHECKING:
    import pandas

RUNS_IN_BLOCK = 36
"""Where a call costs more than a pair, steps go in runs of this part of a method's block."""


@common_parameters
def consecutive(
    graphs: Any,
    method: MethodLike | None = None,
    *,
    lag: int = 1,
    n_jobs: int | None = None,
    progress: bool | None = None,
    directed: bool | None = None,
    weight: str | None = "weight",
    node_type: str | None = None,
    **params: Any,
) -> pandas.Series:
    """Compute the distance of each graph from an earlier one, in the order given.

    Parameters
    ----------
    %(graphs)s
    %(method)s
    lag : int, default 1
        How many places earlier the other graph is.
    %(n_jobs)s
    %(progress)s
    %(directed)s
    %(weight)s
    %(node_type)s
    %(params)s

    Returns
    -------
    pandas.Series
        The distances, by the name of the later graph. ``attrs["method"]`` is the method as used.

    Examples
    --------
    >>> import networkx as nx
    >>> days = {"mon": nx.path_graph(4), "tue": nx.path_graph(4), "wed": nx.cycle_graph(4)}
    >>> consecutive(days, "jaccard").to_dict()
    {'tue': 0.0, 'wed': 0.25}
    """
    import pandas

    check_count("lag", lag, least=1)
    if method is not None:  # refuse a bad one before any file is read
        method, params = get_method(method, **params), {}
    with parallel.Session(n_jobs, progress):
        series = GraphCollection(graphs, directed, weight, node_type)
        chosen = method_for(series, method, params)
        completeness = Completeness(weight is None)
        signatures = collect_signatures(chosen, series, completeness)
        if len(signatures) <= lag:
            raise ValueError(f"a lag of {lag} needs {lag + 1} graphs, not {len(signatures)}")
        chosen = chosen.fit_series(signatures)
        stack = chosen.stack(signatures)
        with sharing_cores(chosen, len(stack)):
            if isinstance(chosen, LargeMethod):
                values = _steps_by_panels(chosen, stack, lag)
            else:
                run = 1 if chosen.costly_pairs else max(chosen.block_size // RUNS_IN_BLOCK, 1)
                values = _steps(chosen.compare_block, stack, lag, run)
    if np.isnan(values).any():
        raise no_value(chosen)
    completeness.check(chosen, values)
    index = pandas.Index(series.names[lag:], tupleize_cols=False)
    result = pandas.Series(values, index, name=chosen.name)
    result.attrs["method"] = chosen
    return result


def _steps(
    compare_block: Callable[[Any, Any], Floats], stack: Any, lag: int, run: int = 1
) -> list[float]:
    """Each ``run`` of steps is the diagonal of one block."""
    count = len(stack) - lag

    def steps(first: int) -> list[float]:
        stop = min(first + run, count)
        return compare_block(stack[first:stop], stack[first + lag : stop + lag]).diagonal().tolist()

    return list(chain.from_iterable(parallel.map_items(steps, range(0, count, run), "Distances")))


def _steps_by_panels(method: LargeMethod[Any], stack: Any, lag: int) -> list[float]:
    """Walk each chain of graphs ``lag`` apart, so that only one is kept from panel to panel."""
    values = [0.0] * (len(stack) - lag)
    for first in range(min(lag, len(values))):
        apart = stack[first::lag]
        held: list[Any] = []
        found: list[float] = []
        for panel in panels(method, apart):
            held += expand_all(method, apart[panel])
            found += _steps(method.compare_expanded, held, 1)
            del held[:-1]
        values[first::lag] = found
    return values
