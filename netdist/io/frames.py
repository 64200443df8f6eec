"""A DataFrame with a row for each edge. Its columns get their roles as those of a file do."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from netdist._utils.arrays import Floats, Indices
from netdist._utils.errors import InputError
from netdist.graph.adjacency import from_frame
from netdist.io import names
from netdist.io.parsed import Job, Parts
from netdist.io.tables import gaps
from netdist.io.tables.columns import choose_columns
from netdist.io.tables.doubts import check_lookalikes
from netdist.io.tables.layout import WIDEST_LIST, WIDEST_LONG_LIST
from netdist.io.tables.sample import SAMPLE_ROWS
from netdist.io.tables.split import to_parts
from netdist.io.tables.table import EVIDENCE_ROWS, Table
from netdist.io.tables.values import holds_signs, signs_as_weights


def lists_edges(frame: Any) -> bool:
    """Whether this is a list of edges, and no matrix."""
    n_rows, n_columns = frame.shape
    if n_columns < 2 or frame.columns.name is not None:
        return False
    if frame.index.equals(frame.columns):
        return n_columns <= WIDEST_LIST and frame.index.dtype.kind in "iu" and _is_short_list(frame)
    header = list(map(str, frame.columns))
    if set(header) == set(map(str, frame.index)):
        return False
    is_text = [kind.kind not in "biuf" for kind in frame.dtypes]
    has_words = sum(
        is_text[i] and _holds_words(frame.iloc[:, i]) for i in range(min(n_columns, 50))
    )
    if has_words > 1:
        return True
    if frame.index.dtype.kind not in "iu":
        return False
    if names.named_ends(header):
        # "gene1" and "gene2" may be two of a matrix's nodes.
        may_be_nodes = n_columns > WIDEST_LONG_LIST or names.is_series(header)
        return not (n_rows == n_columns > 2 and may_be_nodes and not any(is_text))
    if names.matching(names.WEIGHT, header[2:3]) and n_columns == 3:
        return True
    return n_columns <= WIDEST_LIST and (n_rows > n_columns or _is_short_list(frame))


def _is_short_list(frame: Any) -> bool:
    """Whether so few rows chain whole numbers together, as the rows of a matrix hardly do."""
    kinds = "".join(kind.kind for kind in frame.dtypes)
    is_bare = frame.columns.dtype.kind in "iu"
    if not re.fullmatch("[iu]{2}f+" if is_bare else "[iu]{2}[iuf]*", kinds):
        return False
    values = frame.to_numpy(float, na_value=np.nan)
    first, second = values[:, 0], values[:, 1]
    is_square = len(values) == len(kinds)
    if is_square and len(kinds) > 2 and (values == values.T).all():
        return False
    is_chain = np.isin(first, second).any() and not (first == second).any()
    has_mirror = np.array_equal(first, second[::-1])
    return bool(is_chain and not has_mirror and values[:, 2:].all() and values.diagonal().any())


def _holds_words(column: Any) -> bool:
    return any(isinstance(value, str | tuple) for value in column.iloc[:SAMPLE_ROWS].tolist())


def parse_frame(frame: Any, job: Job) -> Parts:
    """Nodes keep their labels as they are, whatever their type."""
    import pandas

    if frame.empty:
        raise ValueError(f"it has no {'columns' if len(frame) else 'rows'}")
    if (options := job.options).format == "matrix":
        job.report.format = "adjacency matrix"
        how = {"loops": options.loops, "bipartite": options.bipartite}
        return {"": from_frame(frame, options.directed, drop_missing=options.drop_missing, **how)}
    job.report.format = "edge list"
    is_bare = frame.columns.tolist() == list(range(frame.shape[1]))
    table = Table(
        None if is_bare else list(map(str, frame.columns)),
        _as_text(frame.iloc[:SAMPLE_ROWS]),
        list(range(frame.shape[1])),
        lambda: _as_text(frame.iloc[:EVIDENCE_ROWS]),
    )
    chosen = choose_columns(table, job)
    if len(chosen.ends) != 2:
        raise ValueError("it needs two columns of nodes")
    for i in () if options.drop_missing else chosen.used():
        if (missing := frame.iloc[:, i].isna()).any() and (i != chosen.weight or options.weight):
            problem = f"column {table.address(i)!r} has no value in row {missing.idxmax()!r}"
            raise InputError(problem, *gaps.ASK_DROPPING)
    ends = frame.iloc[:, list(chosen.ends)]
    is_whole = [kind.kind in "iu" for kind in ends.dtypes]
    if sum(is_whole) == 1 and _shares_numerals(*(ends.iloc[:, i] for i in np.argsort(is_whole))):
        ends = ends.astype(str).where(ends.notna())
    codes, found = pandas.factorize(
        ends.to_numpy(None if len(set(ends.dtypes)) == 1 else object).ravel()
    )
    labels: Sequence[Any] = tuple(found.tolist())
    positions: Indices = np.ascontiguousarray(codes.reshape(-1, 2).T, np.int32)
    weights = None if chosen.weight is None else _weights(frame.iloc[:, chosen.weight], job)
    tags = {i: _tag(frame.iloc[:, i]) for i in (chosen.by, chosen.direction) if i is not None}
    if options.drop_missing:
        labels, positions = gaps.without_unknown_nodes(labels, positions, b"", job)
        positions, weights, tags = gaps.complete_rows(positions, weights, tags, job)
    if found.dtype.kind == "O":
        gaps.check_unknown_nodes(labels, b"", job)
    if all(isinstance(label, str) for label in labels):
        check_lookalikes(labels, job)
    return to_parts(labels, positions, weights, tags, chosen, job)


def _shares_numerals(text: Any, numbers: Any) -> bool:
    """One word in a file's column makes ``read_csv`` leave all of its numbers as text."""
    return text.dtype.kind == "O" and bool(text.isin(numbers.unique().astype(str)).any())


def _as_text(frame: Any) -> list[list[str]]:
    rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return [[str(value).removesuffix(".0") for value in row] for row in rows]


def _weights(column: Any, job: Job) -> Floats | None:
    import pandas

    if holds_signs(column.iloc[:SAMPLE_ROWS].dropna().tolist()) and job.options.weight is not None:
        return signs_as_weights(*_tag(column))
    weights: Floats = pandas.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    if column.dtype.kind == "O":  # to_numeric may round the last digit of text wrongly
        weights = column.astype(object).where(~np.isnan(weights), np.nan).to_numpy(float)
    if job.options.weight is not None:
        for word in column[np.isnan(weights)].dropna().unique().tolist():
            if str(word) not in gaps.GAP_MARKS:
                raise ValueError(f"the weight {word!r} is not a number")
            if not job.options.drop_missing:
                raise InputError(f"{word!r} stands in place of a weight", *gaps.ASK_DROPPING)
    return None if job.options.weight is None and not np.isfinite(weights).all() else weights


def _tag(column: Any) -> gaps.Tag:
    codes, found = column.factorize()
    if found.dtype.kind == "m":
        found = found.total_seconds()
    return found.astype(str).tolist(), codes.astype(np.int32)
