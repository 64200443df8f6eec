"""Arithmetic on compressed sparse rows, and on the list of edges that they were made from."""

import numpy as np
from numpy.typing import NDArray

from netdist._utils.arrays import Counts, Floats, Indices

Ends = tuple[Indices, Indices]
"""The sources and the targets of some edges."""
Rows = tuple[Indices, Indices, Floats | None]
"""``indptr``, ``indices`` and any weights."""


def arc_sources(indptr: Indices) -> Indices:
    return np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))


def edge_keys(ends: Ends, directed: bool = True) -> Counts:
    """A number for each edge, which ascends row by row. Without direction, mirrors share one."""
    sources, targets = ends if directed else (np.minimum(*ends), np.maximum(*ends))
    return sources.astype(np.int64) << 32 | targets


def find_arcs(indptr: Indices, indices: Indices, ends: Ends) -> NDArray[np.intp]:
    """Where each of these edges, all of which the rows hold, stands in ``indices``."""
    return edge_keys((arc_sources(indptr), indices)).searchsorted(edge_keys(ends))


def without_repeats(ends: Ends, directed: bool) -> Ends:
    """Each edge where it first stands."""
    first = np.sort(np.unique(edge_keys(ends, directed), return_index=True)[1])
    return ends[0][first], ends[1][first]


def places_without_repeats(ends: Ends, directed: bool) -> NDArray[np.intp]:
    """For each edge, its place in :func:`without_repeats`."""
    _, first, edge = np.unique(edge_keys(ends, directed), return_index=True, return_inverse=True)
    return first.argsort().argsort()[edge]


def select_arcs(rows: Rows, arcs: NDArray[np.bool_]) -> Rows:
    """The rows with only the marked entries."""
    (indptr, indices, weights), kept = rows, np.flatnonzero(arcs)
    kept_weights = None if weights is None else weights.take(kept)
    return kept.searchsorted(indptr).astype(np.int32), indices.take(kept), kept_weights
