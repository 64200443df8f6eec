"""Whether the first row of an edge list names its columns or is an edge."""

import re

from netdist._utils.errors import Option
from netdist.io import names
from netdist.io.errors import RowError
from netdist.io.parsed import Job, is_count
from netdist.io.tables.sample import Row, Sample, are_names, column
from netdist.io.tables.values import MANY_ROWS, counts_up, holds_times, is_number, is_value

ASK_HEADER = ("pass ", Option("header", True), " or ", Option("header", False))
READ_AS_EDGE = (
    "the first row was read as an edge; if it is a header, pass ",
    Option("header", True),
)


def find_header(sample: Sample, job: Job) -> tuple[list[str] | None, list[Row]]:
    """The names of the columns, if they have any, and the rows of data."""
    options, (top, *below) = job.options, sample.rows
    if options.header is False:
        return None, sample.rows
    asked = [options.source_column, options.target_column, options.time_column]
    asked += [options.by, options.weight]
    named = {names.plain(name) for name in asked if isinstance(name, str)} - {"weight"}
    if any(names.plain(cell) in named for cell in top.cells if not is_number(cell)):
        return top.cells, below
    if _is_header(sample, top, below):
        return top.cells, below
    if (commented := sample.commented_header) and _is_commented_header(commented, sample):
        return commented, sample.rows
    return (top.cells, below) if options.header else (None, sample.rows)


def without_units(body: list[Row], job: Job) -> list[Row]:
    """The rows under a header, less one that gives the units or types of the columns."""
    if not _gives_units(body):
        return body
    job.doubt(f"line {body[0].line} was skipped, as it seems to give the columns' units or types")
    return body[1:]


def _gives_units(rows: list[Row]) -> bool:
    """Whether the first row has no number, and has words above columns of numbers.

    Above one such column the word may be a faulty weight, unless the row names no two nodes.
    """
    if len(rows) < 4 or len(cells := rows[0].cells) < 3 or any(map(is_number, cells)):
        return False
    words = [i for i, cell in enumerate(cells) if not is_value(cell)]
    units = [i for i in words if all(map(is_number, column(rows[1:], i)))]
    others = {cell for i, cell in enumerate(cells) if i not in units}
    is_filler = len(others) == 1 and not any(others & set(row.cells) for row in rows[1:])
    return len(units) + is_filler > 1


def _is_header(sample: Sample, top: Row, below: list[Row]) -> bool:
    cells = top.cells[sample.margin :]
    if below and not cells[0] and len(cells) > 2 and all(column(below, sample.margin)):
        return True  # the corner above an index
    if (named := names.named_ends(top.cells)) and are_names(sample, top, ends := named.columns):
        # Other columns may be called "2019", but "gene1 gene2 5" is an edge among its like.
        pair = [top.cells[i] for i in ends]
        return not any(map(is_number, cells)) or not _is_numbered_like(pair, below, ends)
    if not below:
        return False
    if _are_positions(cells):
        return not any(is_number(row.cell(sample.margin + i)) for row in below for i in (0, 1))
    if any(map(is_number, cells)):
        return False
    if _gives_units(below):
        return True
    numeric = [
        bool(set(values := column(below, i)) - {"", "-"})
        and (all(map(is_value, values)) or holds_times(values))
        for i in range(sample.margin, len(top.cells))
    ]
    if any(numeric[2:]) and names.matching(names.WEIGHT, cells[2:]):
        return True
    if len(cells) > 2 and _is_above_categories(sample, top, below):
        return True
    is_telling = len(below) >= MANY_ROWS or (numeric[0] and len(cells) > 2)
    if not (all(numeric[:2]) or any(numeric[2:]) or (any(numeric) and is_telling)):
        return False
    if all(map(is_value, cells[2:3] or cells[:1])) or any(holds_times([cell]) for cell in cells):
        return False
    return not any(sample.occurs_below(cell, top) for cell in cells[:2])


def _is_above_categories(sample: Sample, top: Row, below: list[Row]) -> bool:
    """Whether no cell of this row stands again, although a column has only a few values."""
    columns = (column(below, i) for i in range(sample.margin, len(top.cells)))
    has_categories = len(below) > 2 and any(2 * len(set(x)) <= len(x) + 1 for x in columns)
    return has_categories and not any(sample.occurs_below(cell, top) for cell in top.cells if cell)


def _are_positions(cells: list[str]) -> bool:
    """pandas calls columns that have no names 0, 1, 2, ..."""
    return len(cells) > 1 and cells[0] == "0" and counts_up(cells)


def _is_numbered_like(pair: list[str], below: list[Row], ends: tuple[int, ...]) -> bool:
    """Whether both labels hold a number, and are spelled as those of later rows are."""
    return all("9" in _spelling(label) for label in pair) and all(_are_usual(pair, below, ends))


def _are_usual(pair: list[str], below: list[Row], ends: tuple[int, ...]) -> list[bool]:
    spellings = {_spelling(row.cell(i)) for row in below for i in ends}
    return [_spelling(label) in spellings for label in pair]


def _is_commented_header(cells: list[str], sample: Sample) -> bool:
    """Whether a comment names the columns, and is no edge that was put out of use."""
    if any(map(is_number, cells)):
        return False
    top = sample.rows[0]
    return not any(cell in top.cells or sample.occurs_below(cell, top) for cell in cells[:2])


def check_first_edge(sample: Sample, ends: tuple[int, ...], job: Job) -> None:
    """Refuse a first row that may as well be a header in words that we do not know.

    That is a row of words, in a spreadsheet's format, whose two nodes have no other edge,
    where the rows after it are not like that.
    """
    top, *below = sample.rows
    pair = [top.cell(i) for i in ends]
    if job.options.header is not None or not below:
        return
    if _are_positions(top.cells) and sample.delimiter != " ":
        _check_positions(sample, job)
    if len(pair) < 2 or any(is_number(cell) or holds_times([cell]) for cell in top.cells):
        return
    if any(sample.occurs_below(label, top) for label in pair):
        return
    usual, letters = _are_usual(pair, below, ends), "".join(pair)
    if all(usual) and (min(map(len, pair)) < 2 or any(map(str.isdigit, letters))):
        return
    if sample.delimiter == " " and any(usual):
        return
    are_known = (sample.occurs_below(row.cell(i), row) for row in below[:3] for i in ends)
    if len(below) > 2 and any(are_known):
        problem = "stand nowhere else, so this may be a header or an edge; "
        raise RowError(top.line, f"{pair[0]!r} and {pair[1]!r} {problem}", *ASK_HEADER)
    job.doubt(*READ_AS_EDGE)


def _check_positions(sample: Sample, job: Job) -> None:
    """Above numbered nodes, "0,1" is as often an edge as it is the header that pandas writes."""
    top, *below = sample.rows
    repeated = any(row.cells[:2] == top.cells[:2] for row in below)
    lonely = not any(sample.occurs_below(label, top) for label in top.cells[:2])
    odd_weight = len(top.cells) > 2 and not any(map(is_count, column(below, 2)))
    if len(below) >= MANY_ROWS and (repeated or lonely or odd_weight):
        problem = "may be an edge, or the header of a table whose columns have no names; "
        raise RowError(top.line, f"{' '.join(top.cells)!r} {problem}", *ASK_HEADER)
    if below[0].cell(0) not in ("0", "1"):  # a sorted list would go on with one of the two
        job.doubt(*READ_AS_EDGE)


def _spelling(label: str) -> str:
    """``"YBR112c"`` as ``"A9a"``."""
    for pattern, kind in ((r"[^\W\dA-Z_]+", "a"), (r"[A-Z]+", "A"), (r"\d+", "9")):
        label = re.sub(pattern, kind, label)
    return label
