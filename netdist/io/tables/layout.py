"""Where a table has its labels and its numbers, if it is a matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations, pairwise, product

import numpy as np

from netdist._core.text.cells import CROSSES
from netdist._utils.arrays import Floats
from netdist.graph.adjacency.margins import MARGIN
from netdist.io import names
from netdist.io.parsed import Job
from netdist.io.tables.sample import Row, Sample, column
from netdist.io.tables.values import (
    are_distinct,
    as_number,
    counts_up,
    holds_counts,
    holds_remarks,
    is_number,
    is_value,
)

WIDEST_LIST = 4
"""A wider table of nothing but numbers is a matrix, unless it is far longer than it is wide."""
WIDEST_LONG_LIST = 12
MOST_LEVELS = 4


@dataclass
class MatrixLayout:
    """``n`` columns of numbers from column ``first`` on, in the rows that start with ``body``."""

    sample: Sample
    body: list[Row]
    first: int
    n: int
    heads: Sequence[list[str]] = ()
    """The rows of labels above the numbers, as wide as the table."""
    sides: tuple[int, ...] = ()
    """The columns of labels beside the numbers."""
    n_remarks: int = 0
    """How many columns of text follow the numbers."""

    @cached_property
    def names(self) -> list[str]:
        return join_levels([head[self.first : self.first + self.n] for head in self.heads])

    @cached_property
    def labels(self) -> list[str]:
        return join_levels([column(self.body, side) for side in self.sides])

    @property
    def corner(self) -> str:
        return self.heads[0][self.sides[0]] if self.heads and self.sides else ""

    def cells(self, rows: list[Row]) -> list[str]:
        return [row.cell(self.first + i) for row in rows for i in range(self.n)]

    @cached_property
    def values(self) -> Floats:
        """The upper left square of the numbers."""
        size = range(min(self.n, len(self.body)))
        return np.array(
            [[as_number(self.body[i].cell(self.first + j)) for j in size] for i in size]
        )

    @property
    def is_square(self) -> bool:
        return len(self.body) <= self.n == len(self.body) + self.sample.n_later_rows

    def diagonal_mark(self, shift: int = 0) -> str | None:
        """A sign such as "*" that fills the diagonal, or the line this many cells to its right."""
        marks = {row.cell(self.first + shift + i) for i, row in enumerate(self.body)}
        return marks.pop() if len(marks) == 1 < len(self.body) and marks <= CROSSES else None

    @property
    def is_hollow(self) -> bool:
        return not np.nan_to_num(self.values.diagonal(), posinf=0, neginf=0).any()

    @property
    def is_symmetric(self) -> bool:
        return bool(np.allclose(self.values, self.values.T, equal_nan=True))

    @property
    def is_adjacency(self) -> bool:
        return self.n > 2 and self.is_square and (self.is_hollow or self.is_symmetric)

    @property
    def is_ragged_triangle(self) -> bool:
        """Whether each row is a cell longer than the one before, or each a cell shorter."""
        steps = {b.width - a.width for a, b in pairwise(self.body)}
        return len(self.body) > 2 and steps in ({1}, {-1})


def join_levels(levels: Sequence[list[str]]) -> list[str]:
    """Labels such as "East farm". A blank in an outer level is part of a merged cell."""
    outer: list[Iterable[str]]
    outer = [accumulate(level, lambda last, cell: cell or last) for level in levels[:-1]]
    return [" ".join(cells).strip() for cells in zip(*outer, *levels[-1:], strict=False)]


def with_both_labels(sample: Sample) -> MatrixLayout | None:
    """The table as a header above rows that each have a label, if it can be that."""
    (top, *body), margin = sample.rows, sample.margin
    header = top.cells
    if (commented := sample.commented_header) and set(column(sample.rows, 0)) <= set(commented):
        header, body = commented, sample.rows
    if not body:
        return None
    stop = max(len(row.cells) for row in body)
    is_labelled_last = is_value(body[-1].cell(margin)) and not any(
        map(is_value, column(body, stop - 1))
    )
    if len(header) == stop - 1 and header[margin]:  # R writes no corner
        header = [*header, ""] if is_labelled_last else [*header[:margin], "", *header[margin:]]
    elif holds_remarks(body[0].cells[-2:]) and top.width == stop:  # it ends in a merged cell
        header = [top.cell(i) for i in range(stop)]
    first, stop = margin + 1, len(header)
    while stop - first > 3 and holds_remarks(column(body, stop - 1)):
        stop -= 1
    while stop - first > 2 and holds_remarks(column(body[1:] or body, first)):
        first += 1
    sides = tuple(range(margin, first))
    if is_labelled_last and len(header) > 3 and column(body, margin) != header[first:stop]:
        first, stop, sides = margin, min(stop, len(header) - 1), (len(header) - 1,)
    layout = MatrixLayout(sample, body, first, stop - first, [header], sides, len(header) - stop)
    if is_number(layout.corner) and not (layout.n >= WIDEST_LIST and counts_up(layout.names)):
        return None
    if layout.corner and layout.n < 2:
        return None
    if body[-1].width >= stop and all(map(is_value, layout.cells(body[-1:]))):
        return _with_further_heads(layout)
    has_numbers = any(map(is_number, layout.cells(body[:3])))
    return layout if has_numbers and (layout.n > 2 or not layout.corner) else None


def _with_further_heads(layout: MatrixLayout) -> MatrixLayout:
    heads, body = list(layout.heads), layout.body
    while len(heads) < MOST_LEVELS and len(body) > 2 and holds_remarks(layout.cells(body[:1])):
        heads, body = [*heads, [body[0].cell(i) for i in range(len(heads[0]))]], body[1:]
    is_bare = len(body) > 1 and len(body[0].cells) <= layout.first
    is_node = body[0].cells[-1] in heads[-1][layout.first :]
    if is_bare and not is_node and (len(heads) > 1 or not layout.corner):
        body = body[1:]  # pandas gives the index's name a row
    return replace(layout, heads=heads, body=body)


def matching_levels(layout: MatrixLayout) -> MatrixLayout | None:
    """With the one level of each axis that names the nodes, or else with several of each."""
    heads, sides = layout.heads, layout.sides
    depth = min(len(heads), len(sides))
    whole = [head for head in heads if depth == 1 or are_distinct(["", *head[layout.first :]])]
    choices: list[tuple[list[list[str]], tuple[int, ...]]]
    choices = [([head], (side,)) for head, side in product(whole[::-1], sides[::-1])]
    choices += [(list(heads[-depth:]), some) for some in combinations(sides, depth)]
    layouts = (replace(layout, heads=heads, sides=sides) for heads, sides in choices)
    return next(filter(_labels_match, layouts), None)


def _labels_match(layout: MatrixLayout) -> bool:
    labels, columns = layout.labels, layout.names
    labels = list(filter(None, labels))  # the reader will name such a row
    if not (labels and are_distinct(labels)):
        return False
    labels = [label for label in labels if not MARGIN.fullmatch(names.plain(label))] or labels
    is_among = set(map(names.loose, labels)) <= set(map(names.loose, columns))
    is_cut = len(labels) > 2 and (labels[1:] == columns[:-1] or labels[:-1] == columns[1:])
    is_respelled = names.as_in_r(labels) == columns[: len(labels)]
    return is_among or is_respelled or (is_cut and not layout.corner)


def with_some_labels(sample: Sample, job: Job) -> MatrixLayout | None:
    """The table as a matrix with a header, with a column of labels, or with neither."""
    rows, margin = sample.rows, sample.margin
    width = max(len(row.cells) for row in rows) - margin

    def cut(has_header: bool, has_labels: bool) -> MatrixLayout:
        heads = [[""] * (margin + width - len(rows[0].cells)) + rows[0].cells] * has_header
        first, sides = margin + has_labels, (margin,) * has_labels
        return MatrixLayout(sample, rows[has_header:], first, width - has_labels, heads, sides)

    has_header = job.options.header
    if has_header is None:
        has_header = not all(map(is_value, rows[0].cells[margin + 1 :]))
    if len(rows) == has_header:
        return None
    plain = cut(has_header, not any(map(is_value, column(rows[has_header:], margin))))
    if plain.heads or plain.sides or len(rows) < 2:
        return plain
    numbered = [cut(True, False)] * (job.options.header is None) + [cut(False, True)]
    return next((layout for layout in numbered if _is_numbered(layout, job)), plain)


def _is_numbered(layout: MatrixLayout, job: Job) -> bool:
    """Whether its row or column of labels, which are numbers like the rest, can only be that."""
    ids = layout.names or layout.labels
    if not (holds_counts(ids) and are_distinct(ids)):
        return False
    if job.options.bipartite:
        return len(ids) > WIDEST_LIST and counts_up(ids)
    return layout.is_square and (counts_up(ids) or (layout.n > 2 and layout.is_symmetric))
