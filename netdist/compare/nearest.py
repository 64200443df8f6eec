"""Each graph's nearest neighbours, without ever holding the matrix of all distances."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from netdist._core.pairwise.heaps import offer_tile
from netdist._utils import parallel
from netdist._utils.arrays import FLOAT_BYTES, Counts, Floats
from netdist._utils.checks import check_count
from netdist._utils.docstrings import common_parameters
from netdist._utils.resources import require_memory
from netdist.compare.blocks import compare_slices
from netdist.compare.checks import Completeness, check_labels_shared
from netdist.compare.distances import method_for
from netdist.compare.signatures import analyse
from netdist.io.collection import GraphCollection
from netdist.methods import Method, MethodLike, get_method

if TYPE_CHECKING:
    import pandas

TILE = 1536
"""The most graphs a side in the part of the matrix that is held. Methods' blocks divide it."""


@dataclass(frozen=True, eq=False, repr=False)
class Neighbors:
    """The result of :func:`netdist.nearest`.

    Parameters
    ----------
    indices : ndarray of shape (n, k)
        For each graph, the positions of its neighbours among ``other_names``, the nearest first.
        Of equally near ones, the earlier comes first.
    distances : ndarray of shape (n, k)
        How far each of those is.
    names : list
        The graphs of the rows.
    other_names : list
        The graphs that were searched.
    method : Method
        The method, with every parameter as it was used.

    Examples
    --------
    >>> import networkx as nx
    >>> nearest([nx.path_graph(n) for n in (2, 3, 7)], "diameter", k=1).indices.tolist()
    [[1], [0], [1]]
    """

    indices: Counts
    distances: Floats
    names: list[Hashable]
    other_names: list[Hashable]
    method: Method[Any]

    def to_frame(self) -> pandas.DataFrame:
        """List the neighbours by name.

        Returns
        -------
        pandas.DataFrame
            A row for each graph and neighbour: ``graph``, ``rank``, ``neighbor`` and ``distance``.

        Examples
        --------
        >>> import networkx as nx
        >>> nearest({n: nx.path_graph(n) for n in (2, 5)}, "diameter", k=1).to_frame()
           graph  rank  neighbor  distance
        0      2     1         5       3.0
        1      5     1         2       3.0
        """
        import pandas

        n, k = self.indices.shape
        return pandas.DataFrame(
            {
                "graph": [name for name in self.names for _ in range(k)],
                "rank": np.tile(np.arange(1, k + 1), n),
                "neighbor": [self.other_names[i] for i in self.indices.ravel().tolist()],
                "distance": self.distances.ravel(),
            }
        )

    def __repr__(self) -> str:
        return f"<Neighbors: {len(self.indices)} x {self.indices.shape[1]}, {self.method}>"


@common_parameters
def nearest(
    graphs: Any,
    method: MethodLike | None = None,
    *,
    k: int = 5,
    others: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    directed: bool | None = None,
    weight: str | None = "weight",
    node_type: str | None = None,
    **params: Any,
) -> Neighbors:
    """Find the nearest graphs to each graph, exactly, in memory that grows with n x k.

    Parameters
    ----------
    %(graphs)s
    %(method)s
    k : int, default 5
        How many neighbours to find for each graph.
    others : collection of graph-like, or path, optional
        The graphs to search. By default ``graphs`` are searched, and none is its own neighbour.
    %(n_jobs)s
    %(progress)s
    %(directed)s
    %(weight)s
    %(node_type)s
    %(params)s

    Returns
    -------
    Neighbors
        Its ``indices`` and ``distances`` have a row for each graph, with the nearest first.

    Examples
    --------
    >>> import networkx as nx
    >>> library = [nx.star_graph(9), nx.wheel_graph(9), nx.cycle_graph(9)]
    >>> nearest([nx.wheel_graph(12)], "gcd11", k=1, others=library).indices.tolist()
    [[1]]
    """
    check_count("k", k, least=1)
    if method is not None:  # refuse a bad one before any file is read
        method, params = get_method(method, **params), {}
    with parallel.Session(n_jobs, progress):
        rows = GraphCollection(graphs, directed, weight, node_type)
        columns = rows if others is None else GraphCollection(others, directed, weight, node_type)
        collections = [rows] if others is None else [rows, columns]
        chosen, completeness = method_for(rows, method, params), Completeness(weight is None)
        (signatures,), labels, _ = analyse([chosen], collections, completeness=completeness)
        check_labels_shared([name for each in collections for name in each.names], labels)
        if k > (candidates := len(columns.names) - (others is None)):
            raise ValueError(f"k is {k}, but there are only {candidates} graphs to choose from")
        chosen = chosen.fit(signatures)
        indices, distances = _search(chosen, chosen.stack(signatures), len(rows.names), k)
    completeness.check(chosen, distances)
    return Neighbors(indices, distances, rows.names, columns.names, chosen)


def _search(method: Method[Any], stack: Any, n: int, k: int) -> tuple[Counts, Floats]:
    """The neighbours of the first n entries of a stack: among the rest, or else each other."""
    require_memory(5 * FLOAT_BYTES * n * k, f"{k:,} neighbours of {n:,} graphs", "Ask for fewer.")
    distances, indices = np.full((n, k), np.inf), np.full((n, k), np.iinfo(np.int64).max)
    square = n == len(stack)
    rows, columns = (stack, stack) if square else (stack[:n], stack[n:])
    tops, lefts = range(0, n, TILE), range(0, len(columns), TILE)
    corners = ((top, left) for top in tops for left in lefts if left >= top or not square)
    total = len(tops) * (len(tops) + 1) // 2 if square else len(tops) * len(lefts)
    for top, left in parallel.in_turn(corners, "Neighbours", total):
        side = rows[top : top + TILE]
        other = side if square and top == left else columns[left : left + TILE]
        tile = compare_slices(method, side, other, len(stack))
        if other is side:
            np.fill_diagonal(tile, np.nan)
        offer_tile(tile, top, left, square and other is not side, distances, indices)
    order = np.lexsort((indices, distances))
    return np.take_along_axis(indices, order, 1), np.take_along_axis(distances, order, 1)
