"""Read the numbers and labels of a matrix in text."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from netdist._utils import parallel
from netdist._utils.arrays import Floats
from netdist._utils.resources import require_memory
from netdist.graph import Graph
from netdist.graph.adjacency.margins import MARGIN, holds_sums
from netdist.io import names
from netdist.io.errors import ask
from netdist.io.matrix import AS_TWO_SIDES, matrix_graph
from netdist.io.parsed import Job
from netdist.io.tables.layout import MatrixLayout, join_levels
from netdist.io.tables.marks import find_marks
from netdist.io.tables.sample import as_labels, usual_width
from netdist.io.tables.values import counts_up

Labels = list[str] | None


def read_matrix(layout: MatrixLayout, job: Job) -> Graph:
    job.report.format = "adjacency matrix"
    values, rows = _read_cells(layout, job)
    columns = layout.names or None
    if columns and len(columns) != values.shape[1]:
        raise ValueError(f"it has {len(columns):,} names above {values.shape[1]:,} columns")
    if layout.n_remarks > (max(layout.sides, default=0) > layout.first):
        job.note("ignored the text to the right of the numbers")
    if len(values) == values.shape[1] + 1 and not (columns or rows or job.options.bipartite):
        raise ask(
            f"it has {len(values):,} rows of {values.shape[1]:,} numbers",
            [("if the first names the nodes", {"header": True}), AS_TWO_SIDES],
        )
    bipartite = None
    if rows and columns:
        values, rows = _without_margin(values, rows, job)
        transposed, columns = _without_margin(values.T, columns, job)
        transposed, columns, rows = _uncut(transposed, columns, rows)
        values, rows, columns = _uncut(transposed.T, rows, columns)
        rows, columns = _pair_labels(rows, columns, job)
        # The corner of a crosstab names its rows.
        ends = [names.named_ends([layout.corner, name]) for name in ("target", "to")]
        bipartite = False if any(ends) else None
    rows, columns = _distinct(rows, "rows"), _distinct(columns, "columns")
    values = _without_gaps(_fill_blanks(values, rows, columns, job), job)
    is_crosstab = bool(rows and columns and set(rows) != set(columns))
    return matrix_graph(values, job, rows, columns, bipartite=bipartite, declared=is_crosstab)


def _read_cells(layout: MatrixLayout, job: Job) -> tuple[Floats, Labels]:
    """The numbers, with -0.0 for a blank cell, and the labels of the rows."""
    sample, first, n, top, tags = (
        layout.sample,
        layout.first,
        layout.n,
        layout.body[0],
        layout.sides,
    )
    cells = (cell for row in layout.body for cell in row.cells[first:])
    marks = find_marks(cells, sample, job.options.decimal)
    if is_ragged := layout.is_ragged_triangle:
        n = len(layout.body) + sample.n_later_rows
        require_memory(n * n * np.dtype(float).itemsize, f"a matrix of {n:,} rows")
    elif not layout.names:
        n = max(usual_width(layout.body) - first, 1)
    least, most = first if is_ragged else first + n, first + n + layout.n_remarks
    words, codes, values = sample.splitter(top).columns(
        (), tags, first, first + n, least, most, marks, True, parallel.run
    )
    if is_ragged:
        values = _complete_triangle(values, layout)
    elif not layout.names:
        values = _without_blank_columns(values, is_indented=first > len(tags))
    levels = zip(map(as_labels, words[1:]), codes.tolist(), strict=True)
    return values, join_levels([[labels[i] for i in rows] for labels, rows in levels]) or None


def _is_blank(values: Floats) -> NDArray[np.bool_]:
    return np.signbit(values) & (values == 0)


def _without_blank_columns(values: Floats, is_indented: bool) -> Floats:
    """Delimiters at the end of each row are no columns, unless they are a triangle's diagonal.

    A triangle whose diagonal is blank has a row and a column of nothing, which are restored.
    """
    n, width = values.shape
    while width > 1 and width != n and _is_blank(values[:, width - 1]).all():
        width -= 1
    kept, is_trimmed = values[:, :width], width < values.shape[1]
    if width != n or not (is_indented or is_trimmed) or (kept.diagonal() == 1).all():
        return kept
    lower = np.tri(n, k=-1, dtype=bool)
    if n < 2 or not _is_blank(kept[lower if is_indented else lower.T]).all():
        return kept
    return np.pad(kept, [(0, 1), (1, 0)] if is_indented else [(1, 0), (0, 1)], constant_values=-0.0)


def _complete_triangle(values: Floats, layout: MatrixLayout) -> Floats:
    """Rows that stop at the diagonal, or start there, in their places."""
    if layout.body[0].width > layout.body[1].width:
        values = np.array([np.roll(row, i) for i, row in enumerate(values)])
    diagonal, is_labelled = values.diagonal(), layout.sides or layout.heads
    if not (is_labelled or (diagonal == diagonal[0]).all() or not np.isfinite(diagonal).all()):
        raise ValueError("it is a triangle that seems to lack its diagonal; save the whole matrix")
    return values


def _fill_blanks(values: Floats, rows: Labels, columns: Labels, job: Job) -> Floats:
    """Blank cells are no edges, unless they are all of one half, or of some nodes: then NaN."""
    blank = _is_blank(values)
    is_one_mode = not job.options.bipartite and (rows is None or columns in (None, rows))
    if not blank.any() or len(values) != values.shape[1] or len(values) < 3 or not is_one_mode:
        return values
    given, gaps = values.diagonal()[~blank.diagonal()], np.flatnonzero(blank.diagonal())
    if len(gaps) == np.count_nonzero(blank) and len(given) > len(gaps):
        # A gap in an otherwise full matrix is like the rest of its diagonal. Fisher's z of just
        # over 1, for one, is NaN, which pandas leaves blank.
        values[gaps, gaps] = np.inf if np.isinf(given).any() else float((given == 1).all())
    np.fill_diagonal(blank, False)
    absent = blank.sum(axis=0) + blank.sum(axis=1) == 2 * (len(values) - 1)
    lower = np.tri(len(values), k=-1, dtype=bool)
    for half in (lower, lower.T):
        if blank[half].all() and not blank[half.T].all():
            return values if job.options.directed else np.where(half, values.T, values)
    if absent.any() and not blank[np.ix_(~absent, ~absent)].any() and (~absent).sum() > 2:
        return np.where(blank, np.nan, values)
    return values


def _without_gaps(values: Floats, job: Job) -> Floats:
    """R leaves NA for the pairs that never met: then there is no zero, and most cells are NA."""
    missing = np.isnan(values)
    if 2 * np.count_nonzero(missing) <= missing.size or (values <= 0).any():
        return values
    is_half = np.triu(~missing, 1).any() != np.tril(~missing, -1).any()
    if is_half and len(values) == values.shape[1]:
        return values
    job.doubt("most cells are missing and none is 0, so the missing ones are read as no edges")
    return np.where(missing, 0, values)


def _uncut(
    values: Floats, rows: list[str], columns: list[str]
) -> tuple[Floats, list[str], list[str]]:
    """Printed without its diagonal, a triangle lacks one node's row and another's column."""
    if len(rows) == len(columns) > 2 and rows[:-1] == columns[1:]:
        upper = ~np.tri(len(rows), dtype=bool)
        if (_is_blank(values) | np.isnan(values))[upper].all():
            whole = np.pad(np.where(upper, -0.0, values), [(1, 0), (0, 1)], constant_values=-0.0)
            return whole, [columns[0], *rows], [columns[0], *rows]
    return values, rows, columns


def _without_margin(values: Floats, labels: list[str], job: Job) -> tuple[Floats, list[str]]:
    """Without a row of totals, or of what the Web of Life says about its species."""
    for i in {0, len(labels) - 1} if len(labels) > 2 else ():
        word, rest = names.plain(labels[i]), values[1:] if i == 0 else values[:-1]
        is_named = bool(MARGIN.fullmatch(word))
        if names.ANNOTATION.fullmatch(word) or holds_sums(values[i], rest, is_named):
            job.note(f"left out {labels[i]!r}, which is no node")
            return _without_margin(rest, labels[:i] + labels[i + 1 :], job)
        if is_named:
            job.doubt(f"{labels[i]!r} does not hold the sums of the others, and is read as a node")
    return values, labels


def _pair_labels(rows: list[str], columns: list[str], job: Job) -> tuple[Labels, Labels]:
    """In a square table, one side may only count the nodes, or be R's spelling of the other."""
    if rows == columns or job.options.bipartite or set(rows) == set(columns):
        return rows, columns
    spelled = {names.loose(label): label for label in rows}
    if len(spelled) == len(columns) and spelled.keys() == set(map(names.loose, columns)):
        return rows, [spelled[names.loose(label)] for label in columns]
    if len(rows) == len(columns) and (
        _are_default_names(columns) or names.as_in_r(rows) == columns
    ):
        return rows, None
    if _are_default_names(rows) and set(rows).isdisjoint(columns):
        return None, columns
    return rows, columns


def _are_default_names(labels: list[str]) -> bool:
    """R's V1, V2, ... and X1, X2, ..., or the numbers that R and pandas count rows with."""
    if all(label[:1] in ("V", "X") for label in labels):
        labels = [label[1:] for label in labels]
    return counts_up(labels)


def _distinct(labels: Labels, side: str) -> Labels:
    if labels and len(set(labels)) < len(labels):
        label = Counter(labels).most_common(1)[0][0]
        raise ValueError(f"two {side} have the label {label!r}; give each node a label of its own")
    return labels
