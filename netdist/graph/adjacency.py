"""Adjacency matrices, dense or sparse, as a :class:`Graph`.

``directed=True`` gives a digraph. Otherwise the graph is undirected if the matrix is symmetric
to rounding, and :func:`netdist.as_graph` settles an asymmetric one with ``directed=False``.
``loops``, ``bipartite`` and ``drop_missing`` are as in that function. ``eps`` is the precision
that the entries were computed in, if that is coarser than their type's.
"""

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._core.graph import scans
from netdist._core.graph.dense import DenseMatrix
from netdist._utils import slabs
from netdist._utils.arrays import Floats, Indices
from netdist._utils.errors import InputError, Option
from netdist.graph import ROUNDING, Graph, check_size
from netdist.graph.diagonal import diagonal_in_use, is_self_similarity, settle_diagonal
from netdist.graph.labels import distinct_labels
from netdist.graph.margins import without_margins

Labels = Sequence[Hashable]

_KERNEL_TYPES = tuple(map(np.dtype, (np.float64, np.float32, np.int64, np.uint8)))
_LARGEST_SHARED_PATTERN = 1024
"""Complete graphs of up to this many nodes share their arrays of indices."""


def from_sparse(
    matrix: Any,
    directed: bool | None,
    labels: Labels | None = None,
    *,
    loops: bool | None = None,
    bipartite: bool | None = None,
    eps: float = 0,
) -> Graph:
    """With ``bipartite``, ``labels`` are those of the rows and then of the columns."""
    _check_matrix(matrix, bipartite)
    labels = range(sum(matrix.shape[: 2 if bipartite else 1])) if labels is None else labels
    check_size(len(labels), matrix.nnz)
    graph = None
    if matrix.format in ("csr", "csc") and not bipartite:
        graph = _from_clean_rows(labels, matrix, directed)
    if graph is None:
        graph = _from_any_entries(labels, matrix, loops, bipartite)
    if bipartite:
        return graph
    graph = settle_diagonal(graph, loops)
    if directed or not graph.directed:
        return graph
    if graph.is_symmetric():
        return graph.rebuilt(graph.weights, directed=False)
    if graph.weighted and matrix.dtype.kind == "f":
        return _symmetrise_rounding(graph, max(eps, _epsilon(matrix.dtype)))
    return graph


def from_dense(
    matrix: NDArray[Any],
    directed: bool | None,
    labels: Labels | None = None,
    *,
    loops: bool | None = None,
    bipartite: bool | None = None,
    drop_missing: bool = False,
    eps: float = 0,
) -> Graph:
    """``labels`` are distinct. With ``bipartite`` they are the rows' and then the columns'."""
    matrix = _as_numbers(matrix)
    _check_matrix(matrix, bipartite)
    labels = range(sum(matrix.shape[: 2 if bipartite else 1])) if labels is None else labels
    check_size(len(labels), 0)
    if bipartite:
        rows, columns = np.nonzero(_without_gaps(matrix, labels, len(matrix), drop_missing))
        return _from_entries(labels, rows, columns + len(matrix), matrix[rows, columns])
    if is_float := matrix.dtype.kind == "f":
        eps = max(eps, _epsilon(matrix.dtype))
    matrix = np.ascontiguousarray(matrix, matrix.dtype if matrix.dtype in _KERNEL_TYPES else float)
    matrix = matrix if matrix.flags.aligned else matrix.copy()
    survey = DenseMatrix(matrix)
    if not survey.finite:
        matrix, labels = _without_missing(matrix, labels, drop_missing)
        survey = DenseMatrix(matrix)
    relative = max(ROUNDING, 8 * eps) if is_float else 0
    symmetric = not directed and survey.symmetrise(relative)
    if not (symmetric or directed) and is_float and _is_nearly_symmetric(matrix, eps):
        wide = matrix.astype(float)
        mean = wide / 2 + wide.T / 2
        np.add(wide, wide.T, out=mean, where=mean == 0)  # half of the least double is 0
        matrix = np.where(wide == wide.T, wide, mean).copy(order="C")
        survey, symmetric = DenseMatrix(matrix), True  # an entry near zero may have come or gone

    diagonal, binary = matrix.diagonal(), survey.binary
    n_loops = 0 if loops is False else int(np.count_nonzero(diagonal))
    if n_loops and loops is None:
        in_use = diagonal if n_loops == len(matrix) or binary else diagonal_in_use(matrix)
        n_loops *= not is_self_similarity(in_use, matrix)
    if n_loops:
        _check_finite(diagonal, labels, np.arange(len(matrix)), np.arange(len(matrix)))
        binary = binary and np.count_nonzero(diagonal == 1) == n_loops
    check_size(len(labels), survey.nonzero + n_loops)
    arrays = _compress(survey, len(matrix), n_loops, weighted=not binary)
    return Graph(labels, *arrays, not symmetric, n_loops)


def from_frame(frame: Any, directed: bool | None, **options: Any) -> Graph:
    """A DataFrame that is a matrix. The options are those of :func:`from_dense`."""
    frame = without_margins(frame)
    values = frame.to_numpy()
    if values.dtype == object:  # as nullable columns give, whose NA is no float
        values = np.where(frame.isna(), np.nan, values)
    rows = distinct_labels(_matching_level(frame.index, frame.columns).tolist())
    columns = distinct_labels(_matching_level(frame.columns, frame.index).tolist())
    is_crosstab = frame.index.name is not None and frame.columns.name is not None
    if is_crosstab:  # or a pivot table, which has NaN for the pairs that never met
        options["bipartite"] = bool(options.get("bipartite"))
        if rows != columns:
            values = np.where(frame.isna(), 0, values)
        return from_labelled(_as_numbers(values), rows, columns, directed, **options)
    # read_csv parses the row labels and leaves the header as text.
    by_text = {str(label): label for label in rows}
    if set(columns) != set(rows) and by_text.keys() == set(map(str, columns)):
        columns = distinct_labels(by_text[str(label)] for label in columns)
    bare = [labels == tuple(range(len(labels))) for labels in (rows, columns)]
    if values.size:
        _check_index(rows, columns, values[0, 0], bare[0], options.get("bipartite"))
    if all(bare):
        return from_dense(values, directed, **options)
    if any(bare) and not options.get("bipartite") and set(rows) != set(columns):
        return from_dense(values, directed, columns if bare[0] else rows, **options)
    return from_labelled(_as_numbers(values), rows, columns, directed, **options)


def _matching_level(axis: Any, other: Any) -> Any:
    """Of a MultiIndex such as (lobe, region), the level that holds the other axis's labels."""
    if axis.nlevels == 1 or other.nlevels > 1:
        return axis
    levels = map(axis.get_level_values, range(axis.nlevels))
    labels = set(map(str, other))
    return next(
        (x for x in levels if x.is_unique and 2 * len(labels & set(map(str, x))) > len(x)), axis
    )


def _check_index(
    rows: Labels, columns: Labels, corner: object, is_bare: bool, bipartite: bool | None
) -> None:
    """Refuse a frame whose labels were read as a column, or whose first column as labels."""
    has_labels = columns[0] == "Unnamed: 0" or (isinstance(corner, str) and len(columns) > 2)
    advice = f"if the column {columns[0]!r} holds the labels, make it the index (index_col=0)"
    if is_bare and has_labels:
        raise ValueError(f"an adjacency matrix must hold numbers only; {advice}")
    if is_bare and len(columns) == len(rows) + 1 and not bipartite:
        problem = f"must be square, not of shape {len(rows), len(columns)}; {advice}"
    elif len(rows) == len(columns) + 1 and isinstance(rows[0], float) and not bipartite:
        problem = "must be square; if the index is its first column, read it without index_col"
    else:
        return
    raise InputError(
        f"an adjacency matrix {problem}, and if rows and columns are different things, pass ",
        Option("bipartite", True),
    )


def from_labelled(
    matrix: NDArray[Any],
    rows: Labels,
    columns: Labels,
    directed: bool | None,
    *,
    bipartite: bool | None = None,
    **options: Any,
) -> Graph:
    """Match columns to rows by label. If they share none, they are two kinds of node."""
    shared = set(rows).intersection(columns)
    if bipartite is None and not len(rows) == len(shared) == len(columns):
        # A symmetric table is of one kind of node, unless it is small enough to be so by chance.
        is_telling = len(rows) > 4 or (len(rows) > 2 and not matrix.diagonal().any())
        is_mirror = is_telling and np.array_equal(matrix, matrix.T, equal_nan=True)
        if shared or is_mirror:
            raise _unmatched(rows, columns, shared)
    if bipartite or (bipartite is None and not shared):
        labels = side_labels(rows, columns) if shared else (*rows, *columns)
        return from_dense(matrix, directed, labels, bipartite=True, **options)
    place = {label: position for position, label in enumerate(dict.fromkeys([*rows, *columns]))}
    if tuple(rows) != tuple(columns):
        square = np.zeros((len(place), len(place)), matrix.dtype)
        square[: len(rows), [place[label] for label in columns]] = matrix
        matrix = square
    return from_dense(matrix, directed, tuple(place), **options)


def side_labels(rows: Labels, columns: Labels) -> tuple[str, ...]:
    """Labels that keep the two sides of a bipartite graph apart.

    >>> side_labels([1, 2], [1])
    ('L1', 'L2', 'R1')
    """
    return (*(f"L{label}" for label in rows), *(f"R{label}" for label in columns))


def _unmatched(rows: Labels, columns: Labels, shared: set[Hashable]) -> InputError:
    strays = [f"a row {label!r} but no such column" for label in rows if label not in shared]
    strays += [f"a column {label!r} but no such row" for label in columns if label not in shared]
    return InputError(
        f"the matrix of {len(rows):,} rows of {len(columns):,} numbers has {strays[0]}; if they "
        "are the same nodes, spell them alike; pass ",
        Option("bipartite", True),
        " if rows and columns are different things, or ",
        Option("bipartite", False),
        " to match the labels as they are",
    )


def _as_numbers(matrix: Any) -> NDArray[Any]:
    array = np.asarray(np.ma.filled(matrix, 0) if hasattr(matrix, "mask") else matrix)
    if array.dtype != object:
        return array.view(np.uint8) if array.dtype == bool else array
    try:
        return array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"an adjacency matrix must hold numbers: {error}") from None


def _check_matrix(matrix: Any, bipartite: bool | None) -> None:
    shape = matrix.shape
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"an adjacency matrix must hold real numbers, not {matrix.dtype}")
    if len(shape) != 2 or (shape[0] != shape[1] and not bipartite):
        raise InputError(
            f"an adjacency matrix must be square, not of shape {shape}; a list of edges goes to "
            "Graph.from_edges or Graph.from_edge_index, and if rows and columns are different "
            "things, pass ",
            Option("bipartite", True),
        )


def _check_finite(
    values: NDArray[Any], labels: Labels, rows: NDArray[Any], columns: NDArray[Any]
) -> None:
    for bad in np.flatnonzero(~np.isfinite(values))[:1]:
        edge = labels[rows[bad]], labels[columns[bad]]
        advice = ("; to ignore the diagonal, pass ", Option("loops", False)) * (edge[0] == edge[1])
        raise InputError(f"the weight of edge {edge!r} is not a finite number", *advice)


def _without_missing(
    matrix: NDArray[Any], labels: Labels, drop: bool
) -> tuple[NDArray[Any], Labels]:
    """Mirror a triangle into its missing half, and drop or name the nodes that have no value."""
    off_diagonal = ~np.eye(len(matrix), dtype=bool)
    missing = np.isnan(matrix) & off_diagonal
    lower = np.tri(len(matrix), k=-1, dtype=bool)
    for half in (lower, lower.T):
        if len(matrix) > 2 and missing[half].all():
            matrix, missing = np.where(half, matrix.T, matrix), np.where(half, missing.T, missing)
    absent = ((missing & missing.T) | ~off_diagonal).all(axis=1)
    if not absent.any() and len(matrix) > 2:  # as of someone who did not answer a survey
        absent = (missing | ~off_diagonal).all(axis=1) | (missing | ~off_diagonal).all(axis=0)
    if absent.any() and not absent.all():
        if not drop:
            names = ", ".join(repr(labels[i]) for i in np.flatnonzero(absent)[:5].tolist())
            raise InputError(
                f"the whole row or column of node {names} is missing (NaN); to leave such nodes "
                "out, pass ",
                Option("drop_missing", True),
            )
        kept = np.flatnonzero(~absent)
        matrix, labels = matrix[np.ix_(kept, kept)], tuple(labels[i] for i in kept.tolist())
    matrix = _without_gaps(matrix, labels, 0, drop)
    rows, columns = np.nonzero(~np.eye(len(matrix), dtype=bool) & ~np.isfinite(matrix))
    _check_finite(matrix[rows, columns], labels, rows, columns)
    return np.ascontiguousarray(matrix), labels


def _without_gaps(matrix: NDArray[Any], labels: Labels, first: int, drop: bool) -> NDArray[Any]:
    """Drop or name the missing entries between nodes. Column 0 is that of node ``first``."""
    gaps = np.isnan(matrix)
    if not first:
        np.fill_diagonal(gaps, False)
    if gaps.any() and not drop:
        row, column = np.argwhere(gaps)[0]
        raise InputError(
            f"the weight of edge {labels[row], labels[first + column]!r} is not a finite number; "
            "to read missing entries as no edges, pass ",
            Option("drop_missing", True),
        )
    return np.where(gaps, 0, matrix) if drop else matrix


def _compress(
    survey: DenseMatrix, n: int, n_loops: int, weighted: bool
) -> tuple[Indices, Indices, Floats | None]:
    if weighted and not n_loops and survey.nonzero == n * (n - 1) and n <= _LARGEST_SHARED_PATTERN:
        return *_complete_pattern(n), survey.off_diagonal(slabs.empty(survey.nonzero))
    return survey.rows(n_loops, weighted)


@lru_cache(maxsize=2)
def _complete_pattern(n: int) -> tuple[Indices, Indices]:
    return DenseMatrix(np.ones((n, n), np.uint8)).rows(0, weighted=False)[:2]


@cache
def _epsilon(dtype: np.dtype[Any]) -> float:
    return float(np.finfo(dtype).eps)


def _is_nearly_symmetric(matrix: NDArray[Any], eps: float) -> bool:
    top = matrix[0, 1:], matrix[1:, 0]  # most digraphs show in their first row
    if abs(top[0] / 2 - top[1] / 2).max() > 1e-3 * max(abs(top[0]).max(), abs(top[1]).max(), 1):
        return False
    unequal = matrix != matrix.T
    np.fill_diagonal(unequal, False)
    return _differ_by_rounding(matrix[unequal], matrix.T[unequal], matrix, eps)


def _differ_by_rounding(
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


def _symmetrise_rounding(graph: Graph, eps: float) -> Graph:
    """The undirected graph of the mean with the transpose, if they differ only by rounding."""
    matrix = graph.to_scipy()
    rows, columns = (matrix != matrix.T).nonzero()
    if not _differ_by_rounding(matrix[rows, columns], matrix[columns, rows], matrix.data, eps):
        return graph
    mean = (matrix / 2 + matrix.T / 2).tocoo()
    graph = _from_entries(graph.nodes, mean.row, mean.col, mean.data)
    return graph.rebuilt(graph.weights, directed=False)


def _from_clean_rows(labels: Labels, matrix: Any, directed: bool | None) -> Graph | None:
    """The graph of sorted rows without repeats, zeros or NaN, as most are; else None."""
    weights: Floats | None = None
    if np.count_nonzero(matrix.data != 1):
        weights = matrix.data.astype(float)
        if not (weights.all() and np.isfinite(weights).all()):
            return None
    rows: tuple[Indices, Indices] = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)
    if not directed and (n_loops := scans.count_loops_if_symmetric(*rows, weights)) >= 0:
        return Graph(labels, *rows, weights, False, n_loops)
    n_loops = scans.count_loops_if_canonical(*rows) if matrix.format == "csr" else -1
    return None if n_loops < 0 else Graph(labels, *rows, weights, True, n_loops)


def _from_any_entries(
    labels: Labels, matrix: Any, loops: bool | None, bipartite: bool | None
) -> Graph:
    entries = matrix.tocoo()
    rows, columns, values = entries.row, entries.col, entries.data
    for ends, size in zip((rows, columns), matrix.shape, strict=True):
        if len(ends) and not 0 <= ends.min() <= ends.max() < size:
            raise ValueError("the sparse matrix is damaged: it has an entry outside its shape")
    undefined = not (loops or np.isfinite(values).all())  # which no graph holds, even for a while
    if bipartite:
        columns = columns + matrix.shape[0]
    elif undefined and (loops is False or is_self_similarity(entries.diagonal(), entries)):
        rows, columns, values = (array[rows != columns] for array in (rows, columns, values))
    graph = _from_entries(labels, rows, columns, values)
    return graph.unweighted() if matrix.dtype == bool else graph  # True stored twice is True


def _from_entries(
    labels: Labels, rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any]
) -> Graph:
    """The digraph of any entries: repeats add, and zeros are no edge."""
    graph = Graph.from_positions(labels, rows, columns, values.astype(float), True)
    if graph.weights is not None and not graph.weights.all():
        keep = graph.weights != 0
        rows, columns = graph.arc_sources()[keep], graph.indices[keep]
        graph = Graph.from_positions(labels, rows, columns, graph.weights[keep], True)
    # A matrix's edges go row by row, in whatever order they were stored.
    return Graph(labels, graph.indptr, graph.indices, graph.weights, True, graph.n_loops)
