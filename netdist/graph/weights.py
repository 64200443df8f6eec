"""Arithmetic on the weights of edges: reading them, merging them, and finding a threshold."""

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._core.graph import dicts
from netdist._utils.arrays import Counts, Floats, as_array
from netdist._utils.errors import Call, InputError, Option

ROUNDING = 1e-9
"""Two weights this close, relative to their size, are the same weight."""
MOST_MISS = 1.5
"""The factor by which tied weights may make a threshold miss the density that was asked for."""
REDUCERS = {"mean": np.add, "sum": np.add, "max": np.maximum, "min": np.minimum}


def copy_weights(weights: Any, n_edges: int) -> Floats:
    """As floats, with NaN for what is missing or no real number, to be reported with its edge."""
    if isinstance(weights, Mapping | Set):
        raise TypeError("weights must be a sequence of numbers, in the order of the edges")
    if isinstance(weights, Iterable) and not hasattr(weights, "__array__"):
        weights = list(weights)
    given = as_array(weights)
    if given.dtype.kind in "biuf" and not hasattr(given, "mask"):
        values = np.array(given, float)
    else:
        entries = weights if isinstance(weights, list) else given.ravel().tolist()
        values = np.array([dicts.to_number(entry) for entry in entries])
    if values.shape != (n_edges,):
        raise ValueError(f"{n_edges} edges need as many weights, not {values.shape}")
    return values


def merge(keys: Counts, weights: Floats, combine: str) -> tuple[NDArray[np.intp], Floats]:
    """Where each distinct key first stands, in ascending order, and its weights combined."""
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    merged = REDUCERS[combine].reduceat(weights[order], starts)
    if combine == "mean":
        merged /= np.diff(starts, append=len(order))
    as_given = np.argsort(order[starts])
    return order[starts][as_given], merged[as_given]


def check_threshold(density: float | None, min_weight: float | None) -> None:
    if (density is None) == (min_weight is None):
        raise ValueError("threshold takes either density or min_weight")
    if not isinstance(limit := min_weight if density is None else density, Real):
        raise TypeError(f"threshold takes a number, not {limit!r}")
    if density is not None and not 0 <= density <= 1:
        raise ValueError(f"density must be between 0 and 1, not {density}")
    if math.isnan(limit):
        raise ValueError("min_weight must be a number, not NaN")


def lightest_kept(weights: Floats, density: float, n_nodes: int, directed: bool) -> float:
    """The threshold that leaves this density, given the weight of each arc that is no loop.

    Tied arcs stay or go together, so that the result does not depend on the order of nodes.
    """
    pairs, arcs_per_edge = n_nodes * (n_nodes - 1), 1 if directed else 2
    wanted = round(density * pairs / arcs_per_edge) * arcs_per_edge
    if wanted >= len(weights):
        return -np.inf
    if wanted == 0:
        return np.inf
    last = float(np.partition(weights, -wanted)[-wanted])
    below, above = last - ROUNDING * abs(last), np.nextafter(last + ROUNDING * abs(last), np.inf)
    with_ties = np.count_nonzero(weights >= below)
    if with_ties <= MOST_MISS * wanted and with_ties < len(weights):
        return below
    without_ties = np.count_nonzero(weights >= above)
    if without_ties * MOST_MISS >= wanted:
        return above
    if with_ties == len(weights) and not without_ties:
        raise ValueError("all edges have the same weight, so there are no heaviest to keep")
    if with_ties <= max(MOST_MISS * wanted, wanted + 2 * arcs_per_edge):
        return below
    raise InputError(
        f"no threshold gives a density near {density:g}, since "
        f"{(with_ties - without_ties) // arcs_per_edge:,} edges tie at the weight {last:g}: the "
        f"density is {with_ties / pairs:.3g} with them and {without_ties / pairs:.3g} without; ask "
        "for one of those, or keep them with ",
        Call("threshold", Option("min_weight", last)),
    )
