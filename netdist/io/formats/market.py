"""Matrix Market. ``scipy.io.mmread`` reads "0,5" as 0, and can crash on a damaged last line."""

import re
from itertools import islice

import numpy as np

from netdist._core.text.cells import Splitter
from netdist._utils import parallel
from netdist._utils.arrays import Floats
from netdist._utils.errors import Option
from netdist.graph import Graph
from netdist.graph.adjacency.diagonal import settle_diagonal
from netdist.io.errors import RowError
from netdist.io.matrix import matrix_graph
from netdist.io.parsed import Job, Numbered, Parts, is_count
from netdist.io.sources.limits import check_declared_nodes

_BANNER = re.compile(
    rb"\s*%%?matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|pattern)\s+"
    rb"(general|symmetric|skew-symmetric)"
)
_SIZE = re.compile(
    rb"(?:%[^\r\n]*+|\s)*+(\d{1,18})[ \t]+(\d{1,18})[ \t]+(\d{1,18})[ \t]*+[\r\n]"
    rb"(?:%[^\r\n]*+|\s)*+\d+[ \t]+\d++(?!\S)([ \t]+\S)?"
)
"""The row of the size, and the first entry with or without a value."""


def lacks_only_banner(data: bytes, is_expected: bool = True) -> bool:
    """Whether the first row can only be the size: square, or a cell wider than the rest.

    In a file of another name, it must also count the rows that follow.
    """
    if not (size := _SIZE.match(data)):
        return False
    n, columns, n_entries = map(int, size.groups()[:3])
    if not (size[4] is None or n == columns > 0):
        return False
    return is_expected or len(data[size.end(3) :].strip().splitlines()) == n_entries > 2


def read_matrix_market(data: bytes, job: Job) -> Parts:
    """Nodes count from 0, as those of a matrix do in any other format."""
    from scipy.sparse import coo_array

    job.report.format = "Matrix Market"
    layout, kind, symmetry = _read_banner(data)
    rows = Splitter(data, " ", "%")
    line, _, sizes, _ = next(rows, (2, 0, [], 0))
    if len(sizes) != 2 + (layout == "coordinate") or not all(map(is_count, sizes)):
        advice = "; to read its rows as edges, pass ", Option("format", "edgelist")
        raise RowError(line, "expected the size of the matrix", *advice)
    shape = n, columns = check_declared_nodes(int(sizes[0])), check_declared_nodes(int(sizes[1]))
    if n != columns and symmetry not in ("general", ""):
        raise RowError(line, f"a {symmetry} matrix must be square, not {n} by {columns}")
    width = 1 if layout == "array" else 2 if kind == "pattern" else 3
    table = rows.columns((), (), 0, width, width, width, ".", True, parallel.run)[2]
    skew = symmetry == "skew-symmetric"
    stored = n * columns if symmetry == "general" else n * (n + 1 - 2 * skew) // 2
    if len(table) != (expected := stored if layout == "array" else int(sizes[2])):
        raise ValueError(f"it declares {expected:,} entries but lists {len(table):,}")
    if layout == "coordinate":
        i, j = _coordinates(table, shape, data)
    elif symmetry == "general":  # column by column
        j, i = np.divmod(np.arange(stored), n)
    else:
        j, i = np.triu_indices(n, skew)
    values = np.ones(len(table), bool) if kind == "pattern" else table[:, -1]
    is_half = (i <= j).all() or (i >= j).all()
    if symmetry == "symmetric" and not is_half:
        return {"": _sloppy_symmetric(n, i, j, values, job)}
    if symmetry.endswith("symmetric") or (not symmetry and is_half and n == columns):
        off = i != j
        mirrored = -values[off].astype(float) if skew else values[off]
        i, j, values = np.append(i, j[off]), np.append(j, i[off]), np.append(values, mirrored)
    matrix = coo_array((values, (i, j)), shape=shape)
    return {"": matrix_graph(matrix, job, bipartite=n != columns or None, declared=True)}


def _read_banner(data: bytes) -> tuple[str, str, str]:
    """The layout, the kind of entry and the symmetry, which is "" if there is no banner."""
    if banner := _BANNER.match(data[:200].lower()):
        return banner[1].decode(), banner[2].decode(), banner[3].decode()
    if b"matrixmarket" in data[:200].lower() or not lacks_only_banner(data):
        raise RowError(1, "expected the banner of a Matrix Market matrix of real numbers")
    entry = next(islice(Splitter(data, " ", "%"), 1, None))[2]
    return "coordinate", "pattern" if len(entry) == 2 else "real", ""


def _coordinates(table: Floats, shape: tuple[int, int], data: bytes) -> np.ndarray:
    ends = table[:, :2]
    if (bad := ~((ends >= 1) & (ends <= shape) & (ends == np.floor(ends))).all(axis=1)).any():
        line = next(islice(Splitter(data, " ", "%"), int(bad.argmax()) + 1, None))[0]
        raise RowError(line, f"rows count from 1 to {shape[0]:,}, and columns to {shape[1]:,}")
    return ends.T.astype(np.int32) - 1


def _sloppy_symmetric(n: int, i: np.ndarray, j: np.ndarray, values: np.ndarray, job: Job) -> Graph:
    """Entries from both halves are read as a list of edges, so that a mirrored one counts once."""
    labels, keep = Numbered.counting(int(job.options.label == "id"), n), values != 0
    weights = None if values.dtype == bool else values[keep]
    graph = Graph.from_positions(labels, i[keep], j[keep], weights, False)
    return settle_diagonal(graph, job.options.loops)
