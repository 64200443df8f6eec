"""Whether a table is a matrix or a list of edges.

A matrix proves itself by labels that match on its two axes, or by numbers that are symmetric or
have an empty diagonal. Without either, it must be too wide for a list, or look like a web.
"""

import numpy as np

from netdist.io import names
from netdist.io.errors import ask
from netdist.io.matrix import AS_TWO_SIDES
from netdist.io.parsed import Job
from netdist.io.tables.layout import (
    WIDEST_LIST,
    WIDEST_LONG_LIST,
    MatrixLayout,
    matching_levels,
    with_both_labels,
    with_some_labels,
)
from netdist.io.tables.sample import Sample, are_names, column
from netdist.io.tables.values import (
    as_number,
    counts_up,
    holds_counts,
    holds_times,
    is_index,
    is_number,
    is_value,
)


def matrix_layout(sample: Sample, job: Job) -> MatrixLayout | None:
    """How the table is laid out if it is a matrix, and None if it is a list."""
    options, top = job.options, sample.rows[0]
    forced = options.format == "matrix"
    is_narrow = top.width == sample.rows[-1].width < WIDEST_LIST < len(sample.rows) and top.cells[0]
    is_layered = top.width <= 5 and names.MULTIPLEX_NAME.search(job.file.name)
    if not forced and (is_layered or (is_narrow and not options.bipartite)):
        return None
    if options.header is not False and (layout := with_both_labels(sample)):
        if matched := matching_levels(layout):
            return matched
        if len(layout.heads) > 1 and not (forced or options.bipartite):
            ends = names.named_ends(top.cells)
            is_list = ends is not None and set(ends.columns) <= set(layout.sides)
            if is_list or is_index(column(layout.body, sample.margin)):
                return None  # a list with a row of units
            raise ask(
                "it has two rows of labels, or more, and none matches its rows; delete any that "
                "only gives types or units",
                [AS_TWO_SIDES],
                sample.shown,
            )
        if len(layout.heads) > 1 or (_may_be_labels(layout) and (forced or _is_web(layout, job))):
            return layout
    layout = with_some_labels(sample, job)
    return layout if layout and (forced or _is_matrix(layout, job)) else None


def _may_be_labels(layout: MatrixLayout) -> bool:
    """Beside a corner that is filled, numbers are labels only if they run like ids."""
    labels, columns = layout.labels, layout.names
    if not layout.corner:
        return True
    if layout.diagonal_mark(-1):
        return False
    if all(map(is_number, labels)):
        is_id = is_index(labels) or names.plain(layout.corner).endswith("id")
        return is_id and not all(map(is_value, columns))
    return not all(map(is_value, columns)) or (layout.n > 2 and counts_up(columns))


def _is_web(layout: MatrixLayout, job: Job) -> bool:
    """Whether these are labels on both sides of a matrix, although they do not match."""
    labels, columns, cells = layout.labels, layout.names, layout.cells(layout.body[:10])
    cells = [cell.rstrip("*%") for cell in cells]  # the reader will name such a cell
    if not all(map(is_value, cells)) or not all(labels) or _names_ends(layout):
        return False
    if len(layout.sides) > 1 and is_index(column(layout.body, layout.sides[0])):
        return False  # a list with its index
    is_numbered = all(map(is_number, labels))
    if not layout.corner:  # a narrow table may be a list with its index
        return layout.n > 3 or not is_numbered or layout.is_adjacency
    if any(map(is_value, columns)) and not counts_up(columns):
        return False
    if len(set(labels)) < len(labels) * 0.9 or names.matching(names.WEIGHT, columns):
        return False
    if len(layout.sides) > 1 and not job.options.bipartite:  # those may be a list's two ends
        return False
    if job.options.bipartite:
        return layout.n > 2 or not is_numbered
    may_match = is_numbered or names.is_series(columns) or not set(labels).isdisjoint(columns)
    if layout.n > 3 and layout.is_square and (may_match or layout.is_adjacency):
        return True
    # A table of the nodes' measurements is full, and a web of interactions has gaps.
    values = np.array([as_number(cell) for cell in cells])
    has_gaps = (values == 0).any() or np.isnan(values).mean() > 0.5
    is_wide = layout.n > (WIDEST_LONG_LIST if is_numbered else 2)
    return bool(is_wide and has_gaps and not (values < 0).any() and not holds_times(labels))


def _names_ends(layout: MatrixLayout) -> bool:
    sample = layout.sample
    if sample.commented_header and names.named_ends(sample.commented_header):
        return True
    top = sample.rows[0]
    ends = names.named_ends(top.cells)
    # In a matrix, the nodes "gene1" and "gene2" are followed by "gene3".
    is_series = layout.n > 2 and names.is_series(layout.names)
    return ends is not None and not is_series and are_names(sample, top, ends.columns)


def _is_matrix(layout: MatrixLayout, job: Job) -> bool:
    n, body = layout.n, layout.body
    if n < 2 or (n <= WIDEST_LIST and len(body) > n + 1 and not job.options.bipartite):
        return False
    cells = [cell for cell in layout.cells(body[:5] + body[-1:]) if cell != layout.diagonal_mark()]
    if not all(map(is_value, cells)) or (layout.heads and layout.sides):
        return False
    if _names_ends(layout):  # as "V1" and "V2" seem to among the regions of a brain
        return n > 3 and (layout.is_adjacency or (n > WIDEST_LONG_LIST and layout.is_square))
    if layout.is_ragged_triangle:
        return True
    starts = column(body, layout.first)
    if layout.heads and len(body) == n > 3 and counts_up(starts) and not layout.is_adjacency:
        return False  # its first column may hold the labels
    if job.options.bipartite:
        has_gaps = 4 * sum(as_number(cell) == 0 for cell in cells) > len(cells)
        return n > 3 or (n > 2 and has_gaps and not _could_be_list(layout))
    if n <= WIDEST_LIST:
        return len(body) == n and _small_table_is_matrix(layout)
    is_long = len(body) > n + 1 and n <= WIDEST_LONG_LIST
    return not (is_long or (len(body) != n and holds_times(starts)))


def _could_be_list(layout: MatrixLayout) -> bool:
    """Whether no two rows start with the same pair, and none goes on with a weight of 0."""
    rows = [row.cells[layout.first :] for row in layout.body]
    is_weighed = all(as_number(cell) for row in rows for cell in row[2:])
    return is_weighed and len({tuple(row[:2]) for row in rows}) == len(rows)


def _small_table_is_matrix(layout: MatrixLayout) -> bool:
    """Up to four rows and columns of numbers can be either."""
    n, values, hollow, symmetric = layout.n, layout.values, layout.is_hollow, layout.is_symmetric
    ends = [(row.cell(layout.first), row.cell(layout.first + 1)) for row in layout.body]
    binary = bool(np.isin(values, (0, 1)).all())
    if layout.heads or layout.sides:
        return (hollow and binary) or layout.is_adjacency
    if not all(map(holds_counts, ends)):
        return n > 2 or hollow or symmetric
    if n == 2:
        return hollow and (binary or symmetric)
    is_list = _could_be_list(layout) and len(set(map(frozenset, ends))) == n
    if hollow or (not is_list and (binary or symmetric)):
        return True
    if values[:, 2:].all() and not symmetric:
        return False
    raise ask(
        f"its {n} rows of {n} numbers may be a matrix or a list of edges",
        [("for the first", {"format": "matrix"}), ("for the second", {"format": "edgelist"})],
        layout.sample.shown,
    )
