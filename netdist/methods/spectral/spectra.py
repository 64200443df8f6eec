"""Distances between the eigenvalues of two graphs, which may differ in size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from netdist._linalg.distances import row_distances
from netdist._linalg.matrices import Kind
from netdist._linalg.spectra import leading_from, leading_spectrum, spectra
from netdist._utils.arrays import FLOAT_BYTES, Counts, Floats, pad_rows
from netdist._utils.docstrings import shared_text
from netdist._utils.errors import Option
from netdist._utils.resources import require_memory
from netdist.graph import Graph
from netdist.methods.base import BlockMethod, VectorMethod

COST = "cubic in the nodes of the largest component"
CITATION = "Wilson and Zhu, Pattern Recognit. 41, 2833 (2008)"

_described = shared_text(
    parameters_and_source="""Parameters
----------
k : int, optional
    Keep only this many of the largest eigenvalues.

References
----------
R. C. Wilson and P. Zhu, "A study of graph spectra for comparing graphs and trees", Pattern
Recognit. 41, 2833 (2008).""",
)


class CutSpectrum(np.ndarray):
    """The largest eigenvalues of a graph that has ``n_nodes`` of them."""

    n_nodes = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return _cut_spectrum, (np.asarray(self), self.n_nodes)


def _cut_spectrum(values: Floats, n_nodes: int) -> CutSpectrum:
    result = values.view(CutSpectrum)
    result.n_nodes = n_nodes
    return result


def largest(graphs: Sequence[Graph], kind: Kind, k: int | None) -> list[Floats]:
    """The k largest eigenvalues of each graph, or all, in arrays that nothing else holds."""
    if k is None or all(graph.n_nodes < leading_from(k) for graph in graphs):
        return [values[:k].copy() for values in spectra(graphs, kind)]
    return [leading_spectrum(graph, kind, k).copy() for graph in graphs]


def padded(rows: Sequence[Floats], length: int | None = None) -> Floats:
    """The spectra in rows, with zeros at their ends."""
    length = length or max(map(len, rows))
    job = f"a table of {len(rows):,} spectra of {length:,} eigenvalues"
    require_memory(
        FLOAT_BYTES * len(rows) * length,
        job,
        "Pass ",
        Option("k", parameter=True),
        " to keep fewer.",
    )
    return pad_rows(rows, length)


@_described
@dataclass(frozen=True, kw_only=True)
class SpectralAdjacency(BlockMethod[Floats]):
    """The Euclidean distance between the spectra of the adjacency matrices.

    The value is ``norm(x - y)`` for the eigenvalues x and y of A, in descending
    order. The smaller graph is first given isolated nodes, each with the eigenvalue 0.

    %(parameters_and_source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> round(nd.distance(nx.path_graph(4), nx.cycle_graph(4), "spectral_adjacency"), 4)
    1.0275
    """

    k: int | None = None

    name = "spectral_adjacency"
    cost = COST
    citation = CITATION
    weights = "any"
    uses_blas = True
    block_size = 384
    revision = 2

    def __post_init__(self) -> None:
        if self.k is not None:
            self._check_count("k")

    def signature(self, graph: Graph) -> Floats:
        return self.signatures([graph])[0]

    def signatures(self, graphs: Sequence[Graph]) -> list[Floats]:
        return [
            values if len(values) == graph.n_nodes else _cut_spectrum(values, graph.n_nodes)
            for graph, values in zip(graphs, largest(graphs, "adjacency", self.k), strict=True)
        ]

    def compare_block(self, left: Sequence[Floats], right: Sequence[Floats]) -> Floats:
        """Zeros go between the two signs, so each pair is padded to its own larger size."""
        (a, m), (b, n) = ((padded(side), _sizes(side)) for side in (left, right))
        block = np.zeros((len(left), len(right)))
        for size in np.union1d(m, n).tolist():
            width = min(size, self.k or size)
            rows, columns = np.flatnonzero(m <= size), np.flatnonzero(n <= size)
            x = _with_isolated(a[rows], size - m[rows], width)
            y = x if left is right else _with_isolated(b[columns], size - n[columns], width)
            full_rows, full_columns = m[rows] == size, n[columns] == size
            block[np.ix_(rows[full_rows], columns)] = part = row_distances(y, x[full_rows]).T
            block[np.ix_(rows, columns[full_columns])] = (
                part.T if left is right else row_distances(x, y[full_columns])
            )
        return block

    def feature_table(self, signatures: Sequence[Floats], width: int | None = None) -> Floats:
        # A spectrum that is too long loses the eigenvalues nearest to 0, as if by negative padding.
        width = width or self.k or max(map(len, signatures))
        rows = [row[np.sort(np.argsort(-np.abs(row), kind="stable")[:width])] for row in signatures]
        return _with_isolated(padded(rows), width - np.array([*map(len, rows)]), width)


def _sizes(signatures: Sequence[Floats]) -> Counts:
    return np.array([getattr(values, "n_nodes", 0) or len(values) for values in signatures])


def _with_isolated(table: Floats, added: Counts, width: int) -> Floats:
    """The first ``width`` of each descending row, with ``added`` zeros before its negative ones."""
    table = table[:, :width]
    result = np.zeros((len(table), width))
    result[:, : table.shape[1]] = table.clip(min=0)
    rows, columns = np.nonzero(table < 0)
    moved = columns + added[rows]
    kept = moved < width
    result[rows[kept], moved[kept]] = table[rows[kept], columns[kept]]
    return result


@_described
@dataclass(frozen=True, kw_only=True)
class SpectralLaplacian(VectorMethod):
    """The Euclidean distance between the spectra of the Laplacians.

    The value is ``norm(x - y)`` for the eigenvalues x and y of D - A, in descending
    order. The smaller graph is first given isolated nodes, each with the eigenvalue 0.

    %(parameters_and_source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> round(nd.distance(nx.path_graph(4), nx.cycle_graph(4), "spectral_laplacian"), 4)
    1.5307
    """

    k: int | None = None

    name = "spectral_laplacian"
    cost = COST
    citation = CITATION
    weights = "non-negative"
    uses_blas = True

    def __post_init__(self) -> None:
        if self.k is not None:
            self._check_count("k")

    def signature(self, graph: Graph) -> Floats:
        return self.signatures([graph])[0]

    def signatures(self, graphs: Sequence[Graph]) -> list[Floats]:
        return largest(graphs, "laplacian", self.k)

    def stack(self, signatures: Sequence[Floats]) -> Any:
        return padded(signatures, self.k)


@_described
@dataclass(frozen=True, kw_only=True)
class SpectralNormalized(VectorMethod):
    """The Euclidean distance between the spectra of the normalised Laplacians.

    The value is ``norm(x - y)`` for the eigenvalues x and y of I - D^-1/2 A D^-1/2, in descending
    order. The smaller graph is first given isolated nodes, each with the eigenvalue 0.

    %(parameters_and_source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> round(nd.distance(nx.path_graph(4), nx.cycle_graph(4), "spectral_normalized"), 4)
    0.7071
    """

    k: int | None = None

    name = "spectral_normalized"
    cost = COST
    citation = CITATION
    weights = "non-negative"
    uses_blas = True

    def __post_init__(self) -> None:
        if self.k is not None:
            self._check_count("k")

    def signature(self, graph: Graph) -> Floats:
        return self.signatures([graph])[0]

    def signatures(self, graphs: Sequence[Graph]) -> list[Floats]:
        return largest(graphs, "normalized", self.k)

    def stack(self, signatures: Sequence[Floats]) -> Any:
        return padded(signatures, self.k)
