"""Read delimited text: an edge list, a table of several graphs, or an adjacency matrix."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from netdist._utils.arrays import Floats, Indices
from netdist._utils.errors import Option, Part
from netdist.io.errors import RowError, extended, together
from netdist.io.names import is_node_table, is_series, named_ends
from netdist.io.parsed import Edges, Job, Numbered, Parts
from netdist.io.tables import conventions, doubts, gaps
from netdist.io.tables.columns import Columns, choose_columns
from netdist.io.tables.header import check_first_edge, find_header, without_units
from netdist.io.tables.layout import WIDEST_LIST
from netdist.io.tables.marks import find_marks
from netdist.io.tables.matrices import read_matrix
from netdist.io.tables.matrix_proofs import matrix_layout
from netdist.io.tables.sample import Row, Sample, column, usual_width
from netdist.io.tables.shapes import ask_node_table
from netdist.io.tables.split import to_parts
from netdist.io.tables.table import EVIDENCE_ROWS, Table
from netdist.io.tables.titles import take_sample
from netdist.io.tables.values import (
    are_distinct,
    holds_signs,
    is_fraction,
    is_index,
    is_number,
    signs_as_weights,
)

_CYTOSCAPE_NAME = re.compile(r"(.+?) \([^()]*\) (.+)")


def read_table(data: bytes, job: Job, delimiter: str | None = None) -> Parts:
    expanded = conventions.expand_networkx(data, job)
    sample = take_sample(expanded, job, delimiter)
    if expanded is not data and (wide := [row for row in sample.rows if row.width > 3]):
        raise RowError(
            wide[0].line,
            "the labels hold spaces or delimiters, so it is not clear where the first ends; write "
            "the file with tabs between its cells, or as GraphML",
        )
    options = job.options
    if options.format is None and (parts := conventions.read_konect(sample, job)):
        return parts
    try:
        return _read_matrix_or_list(sample, job)
    except ValueError as error:
        if advice := _other_reading(sample):
            raise extended(error, *advice) from None
        # A list with tabs may have had rows added by hand, with spaces.
        is_tabbed = sample.delimiter == "\t" and not options.delimiter
        if hasattr(error, "line") and is_tabbed and b"\t\t" not in data:
            with suppress(ValueError):
                if (by_blanks := take_sample(sample.data, job, " ")).rows == sample.rows:
                    return _read_matrix_or_list(by_blanks, job)
        raise


def _other_reading(sample: Sample) -> tuple[Part, ...]:
    """Advice for a table that could not be read, if it looks like something else."""
    rows = [row.cells for row in sample.rows]
    if len(rows) < 2 and any(mark.encode() in sample.data for mark in sample.comments):
        return "; if the rows that were taken for comments are edges, pass ", Option("comments", "")
    if named_ends(rows[0]) or any(map(is_fraction, rows[-1])):
        return ()
    is_ragged = len(set(map(len, rows))) > 2 and all(map(all, rows))
    if is_ragged and are_distinct(column(sample.rows, 0)):
        has_header = len(rows[0]) > 2 and is_series(rows[0][1:]) and not is_number(rows[0][1])
        options = {"format": "adjlist"} | ({"header": True} if has_header else {})
        return "; if each row lists a node's neighbours, pass ", *together(options)
    if sample.delimiter == " " and sum(not is_number(cell) for cell in rows[-1]) > 2:
        return ("; labels with spaces need double quotes, or tabs between the cells",)
    return ()


def _read_matrix_or_list(sample: Sample, job: Job) -> Parts:
    options = job.options
    names_columns = any(x is not None for x in (options.source_column, options.by, options.window))
    if options.format == "matrix" or not (options.format or names_columns):
        if layout := matrix_layout(sample, job):
            return {"": read_matrix(layout, job)}
        if options.format:
            raise ValueError("it has no rows of numbers")
        if edges := conventions.read_counted(sample, job):
            return {"": edges}
    return _read_list(sample, job)


def _read_list(sample: Sample, job: Job) -> Parts:
    header, body = find_header(sample, job)
    body = without_units(body, job) if header else body
    table = _as_table(sample, header, body, job)
    header, width = table.names, sample.margin + table.width
    _check_brackets(body[0], sample.margin)
    chosen = choose_columns(table, job)
    if header is None:
        check_first_edge(sample, chosen.ends, job)
    job.report.format = "edge list"
    if chosen.by is not None and job.options.window is None:
        job.report.format = f"table by {header[chosen.by]!r}" if header else "multiplex"

    tags = tuple(i for i in (chosen.by, chosen.direction) if i is not None)
    read = partial(_read_columns, sample, body, chosen, tags, header, width, job)
    try:
        words, codes, weights = read(job.options.drop_missing)
    except ValueError as error:
        if _reads_with_gaps(read):
            raise extended(error, *gaps.ASK_DROPPING) from None
        raise
    labels, ends = words[0], codes[: len(chosen.ends)]
    columns = dict(zip(tags, zip(words[1:], codes[len(chosen.ends) :], strict=True), strict=True))
    if job.options.drop_missing:
        if not isinstance(labels, Numbered):  # plain numbers, whose strings need not be made
            labels, ends = gaps.without_unknown_nodes(labels, ends, sample.data, job)
        columns = {i: gaps.without_marks(*tag) for i, tag in columns.items()}
        ends, weights, columns = gaps.complete_rows(ends, weights, columns, job)
    if not ends.size:
        raise ValueError("its columns of nodes are empty")
    if len(ends) == 1:
        labels, ends = _split_cytoscape_names(labels, ends[0])
    doubts.check_comments(sample, labels, width, sample.rows[0].offset if header else 0, job)
    if not isinstance(labels, Numbered):  # plain numbers have none of these faults
        gaps.check_unknown_nodes(labels, sample.data, job)
        doubts.check_lookalikes(labels, job)
        if header is not None and len(chosen.ends) == 2:
            doubts.check_header_stands_once(sample, body[0], header, chosen.ends, labels)
    if weights is not None and (header is None or not weights.any()):
        doubts.check_zeros(weights, table.ends_options(chosen.ends), job)

    parts = to_parts(labels, ends, weights, columns, chosen, job)
    if job.options.format is None and isinstance(edges := parts.get(""), Edges):
        conventions.apply_snap(sample, edges, job)
    return parts


def _as_table(sample: Sample, header: list[str] | None, body: list[Row], job: Job) -> Table:
    if not body:
        raise ValueError("it has a header but no edges")
    is_guess = job.options.format is None and job.options.source_column is None
    usual = usual_width(body)
    width = max([len(row.cells) for row in body if row.width <= usual])
    if header is not None:
        # R writes no name above its row names.
        if width == len(header) + 1 and is_index(column(body, 0)):
            header = header if any(map(is_fraction, column(body, 2))) else ["", *header]
        width = len(header)
    elif len(body) == 1 and width > WIDEST_LIST and is_guess:
        raise ValueError(f"it has one row of {width:,} cells: neither a matrix nor a list of edges")
    rows = [row.cells for row in body]

    def read_more() -> list[list[str]]:
        if sample.complete:
            return rows
        return [row[2] for row in islice(sample.splitter(body[0]), EVIDENCE_ROWS)]

    table = Table(header, rows, list(range(sample.margin, width)), read_more)
    if is_guess and is_node_table(sample.rows[0].cells[sample.margin :]):
        raise ask_node_table(table, (sample.margin, sample.margin + 1))
    return table


def _read_columns(
    sample: Sample,
    body: list[Row],
    chosen: Columns,
    tags: tuple[int, ...],
    header: list[str] | None,
    width: int,
    job: Job,
    with_gaps: bool,
) -> tuple[list[Sequence[str]], Indices, Floats | None]:
    # A row may stop short only of columns that are not read, if it is sure which those are.
    least = most = width
    if sample.delimiter != " " and header:
        least = max(chosen.used()) + 1
    elif job.options.source_column is not None and len({row.width for row in body}) > 2:
        least, most = max(chosen.used()) + 1, len(sample.data)
    numbers = [] if chosen.weight is None else column(body, chosen.weight)
    read = partial(sample.read_list, body[0], chosen.ends, least=least, most=most, gaps=with_gaps)
    if chosen.weight is None:
        return read(None, tags=tags)
    try:
        if holds_signs(numbers):
            words, codes, _ = read(None, tags=(*tags, chosen.weight))
            return words[:-1], codes[:-1], signs_as_weights(words[-1], codes[-1])
        marks = find_marks(numbers, sample, job.options.decimal)
        return read(chosen.weight, marks=marks, tags=tags)
    except ValueError as error:
        unweighted = read(None, tags=tags)  # any other fault comes first
        if job.options.weight is None:  # they were read only for their zeros, and may be anything
            return unweighted
        raise extended(error, "; to ignore the weights, pass ", Option("weight", None)) from None


def _reads_with_gaps(read: Callable[[bool], object]) -> bool:
    try:
        return bool(read(True))
    except ValueError:
        return False


def _split_cytoscape_names(names: Sequence[str], codes: Indices) -> tuple[Sequence[str], Indices]:
    place: dict[str, int] = {}
    pairs = []
    for name in names:
        if not (match := _CYTOSCAPE_NAME.fullmatch(name)):
            raise ValueError(f"the edge name {name!r} is not of the form 'a (interaction) b'")
        pairs.append([place.setdefault(label, len(place)) for label in match.groups()])
    return tuple(place), np.array(pairs, np.int32)[codes].T


def _check_brackets(row: Row, first: int) -> None:
    label = row.cell(first)
    if label.startswith(("(", "[")) and not re.search(r"[)\]]", label):
        raise RowError(
            row.line,
            f"the label that starts {label!r} was cut at a delimiter; put labels in double quotes, "
            "or write the file with tabs and pass ",
            Option("delimiter", "tab"),
        )
