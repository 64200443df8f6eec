"""Where a table starts, below any title."""

import re
from dataclasses import replace

from netdist._utils.errors import InputError, Option
from netdist.io.names import named_ends
from netdist.io.parsed import Job
from netdist.io.tables.delimiters import split_first_rows
from netdist.io.tables.sample import (
    SAMPLE_ROWS,
    Row,
    Sample,
    are_names,
    column,
    is_series_header,
    usual_width,
)
from netdist.io.tables.values import is_index, is_number, is_value

MOST_TITLE_ROWS = 10
_RULE = re.compile(r"[-:=+]*(---|===)[-:=+]*")


def take_sample(data: bytes, job: Job, delimiter: str | None = None) -> Sample:
    comments = job.options.comments
    delimiter, rows = split_first_rows(
        data, delimiter or job.options.delimiter, comments, job.file.suffix
    )
    if not rows:
        advice = "; if its comments are edges, pass ", Option("comments", "")
        raise InputError("it has no rows of data", *(advice if data.strip() else ()))
    sample = Sample(data, delimiter, comments, rows, len(rows) < SAMPLE_ROWS)
    if titles := _count_titles(sample):
        job.note(f"skipped a title above line {rows[titles].line}")
        del rows[:titles]
    is_ruled = len(rows) > 2 and _RULE.fullmatch("".join(rows[1].cells))  # as Markdown's header is
    if is_ruled and job.options.header is not False:
        job.options = replace(job.options, header=True)
        del rows[1]
    return sample


def _count_titles(sample: Sample) -> int:
    """How many leading rows are a title. A row that could be a damaged edge is none."""
    rows = sample.rows
    width = usual_width(reversed(rows))
    for n, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if n + 1 == len(rows) or not _is_title(sample, row, rows[n + 1 :], width):
            return n
    return 0


def _is_title(sample: Sample, row: Row, below: list[Row], width: int) -> bool:
    cells = [cell for cell in row.cells if cell]
    if is_number(cells[0]) or is_series_header(row.cells, below[0].cells):
        return False
    if named_ends(row.cells) and abs(row.width - width) <= 1:
        return False
    lacks_only_index = row.width == below[-1].width - 1 and is_index(column(below, 0))  # as R's
    if len(cells) > 1 and (row.width == width or lacks_only_index):
        # As wide as the table, it is still a title if it is prose above a header.
        prose = " " in cells[0] or cells[0].endswith(":") or len(cells) < width
        is_padded = 2 * len(cells) <= len(below[0].cells) and bool(row.cells[0]) and width > 3
        if is_padded and not any(map(is_value, below[0].cells[1:])):
            return True
        return (prose or sample.delimiter == " ") and _header_follows(sample, below)
    if _header_follows(sample, below):
        return True
    is_prose = len(cells) == 1 or " " in cells[0] or all(map(is_number, below[-1].cells))
    labels = [cell for cell in cells[:2] if not is_number(cell)]
    # R writes no cell above the row names of a matrix.
    is_header = len(cells) == width - 1 > 2 and not is_value(below[0].cells[0])
    is_header = is_header and all(map(is_value, below[0].cells[1:]))
    return is_prose and not is_header and not any(sample.occurs_below(x, row) for x in labels)


def _header_follows(sample: Sample, rows: list[Row]) -> bool:
    for row in rows[: min(MOST_TITLE_ROWS, len(rows) - 1)]:
        if is_number(row.cells[-1]) and row.width == rows[-1].width and row.cells[0]:
            return False
        if (ends := named_ends(row.cells)) and row.width >= rows[-1].width - 1:
            return are_names(sample, row, ends.columns)
    return False
