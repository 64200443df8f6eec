"""The graph of a matrix whose rows and columns have labels, such as a DataFrame."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._utils.errors import InputError, Option
from netdist.graph import Graph
from netdist.graph.adjacency.dense import from_dense
from netdist.graph.adjacency.entries import Labels, as_numbers
from netdist.graph.adjacency.margins import without_margins
from netdist.graph.labels import distinct_labels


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
        return from_labelled(as_numbers(values), rows, columns, directed, **options)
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
    return from_labelled(as_numbers(values), rows, columns, directed, **options)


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
