"""The first rows of a table, and what they show of how it is written."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from netdist._core.text.cells import Splitter
from netdist._utils import parallel
from netdist._utils.arrays import Floats, Indices
from netdist.io.names import named_ends
from netdist.io.parsed import Job, Numbered
from netdist.io.tables.values import COMMA_DECIMAL, is_index, is_number, is_value, overlap

SAMPLE_ROWS = 50
MOST_TITLE_ROWS = 10
_RULE = re.compile(r"[-:=+]*(---|===)[-:=+]*")


class Row(NamedTuple):
    line: int
    offset: int
    cells: list[str]
    """Without trailing empty ones, which ``width`` counts."""
    width: int

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Sample:
    data: bytes
    delimiter: str
    comments: str
    rows: list[Row]
    """From the header or the first row of data on."""
    complete: bool
    """Whether ``rows`` reaches the end of the file."""

    @cached_property
    def preamble(self) -> list[str]:
        """The comment and title lines above the table."""
        lines = self.data[: self.rows[0].offset].decode(errors="replace").splitlines()
        return [line.strip() for line in lines if line.strip(" \t" + self.delimiter)]

    @cached_property
    def commented_header(self) -> list[str] | None:
        """The cells of a last comment such as "# source target weight", if it is as wide."""
        for line in self.preamble[-1:]:
            text = line.replace('"', "").lstrip(self.comments).lstrip(" ")
            for delimiter in (self.delimiter, " ") if line.lstrip('"')[0] in self.comments else ():
                for _, _, cells, _ in Splitter(text.encode(), delimiter, ""):
                    is_set_apart = delimiter != " " or named_ends(cells)
                    widths = self.rows[0].width, len(self.rows[0].cells)
                    if len(cells) > 1 and len(cells) in widths and is_set_apart:
                        return cells
        return None

    @cached_property
    def margin(self) -> int:
        """How many columns on the left are empty."""
        if self.rows[-1].cells[0]:
            return 0
        return min(next(i for i, cell in enumerate(row.cells) if cell) for row in self.rows)

    @cached_property
    def n_later_rows(self) -> int:
        """How many rows follow ``rows``."""
        if self.complete:
            return 0
        lines = self.data[self.rows[-1].offset :].splitlines()
        starts = (line.lstrip(b" \t" + self.delimiter.encode())[:1] for line in lines[1:])
        return sum(start not in self.comments.encode() for start in starts)

    @property
    def shown(self) -> str:
        """The first rows, for a message."""
        rows = [row.cells for row in self.rows[:3]]
        return show_rows([self.commented_header, *rows[:2]] if self.commented_header else rows)

    def splitter(self, row: Row) -> Splitter:
        return Splitter(self.data, self.delimiter, self.comments, row.offset, row.line)

    def read_list(
        self,
        top: Row,
        ends: tuple[int, ...],
        weight: int | None,
        least: int,
        most: int,
        marks: str = ".",
        tags: tuple[int, ...] = (),
    ) -> tuple[list[Sequence[str]], Indices, Floats | None]:
        """What ``Splitter.columns`` gives for the rows from ``top`` on, with one weight or none."""
        span = (0, 0) if weight is None else (weight, weight + 1)
        words, codes, numbers = self.splitter(top).columns(
            ends, tags, *span, least, most, marks, False, parallel.run
        )
        return list(map(as_labels, words)), codes, None if weight is None else numbers[:, 0]

    def occurs_below(self, label: str, row: Row) -> bool:
        """Whether this is a whole cell anywhere after that row."""
        later = [other for other in self.rows if other.line > row.line]
        if any(label in other.cells for other in later):
            return True
        if self.complete or not label:
            return False
        word, edge = re.escape(label.encode()), rb'\s"' + re.escape(self.delimiter.encode())
        whole = re.compile(rb"%s(?<![^%s]%s)(?![^%s])" % (word, edge, word, edge))
        return whole.search(self.data, later[-1].offset if later else row.offset) is not None


def as_labels(words: list[str] | np.ndarray) -> Sequence[str]:
    """The labels that ``Splitter.columns`` found, which are an array if all are plain numbers."""
    return Numbered(words) if isinstance(words, np.ndarray) else tuple(words)


def show_rows(rows: Iterable[Sequence[str]]) -> str:
    texts = (" | ".join(cells[:30]) for cells in rows)
    return ", ".join(repr(text[:70] + "..." * (len(text) > 70)) for text in texts)


def column(rows: list[Row], position: int) -> list[str]:
    return [row.cells[position] if position < len(row.cells) else "" for row in rows]


def usual_width(rows: Iterable[Row]) -> int:
    """The most common width; of two as common, the earlier."""
    return Counter([row.width for row in rows]).most_common(1)[0][0]


def take_sample(data: bytes, job: Job, delimiter: str | None = None) -> Sample:
    comments = job.options.comments
    delimiter, rows = split_first_rows(
        data, delimiter or job.options.delimiter, comments, job.file.suffix
    )
    if not rows:
        raise ValueError("it has no rows of data")
    sample = Sample(data, delimiter, comments, rows, len(rows) < SAMPLE_ROWS)
    if titles := _count_titles(sample):
        job.note(f"skipped a title above line {rows[titles].line}")
        del rows[:titles]
    if len(rows) > 2 and _RULE.fullmatch("".join(rows[1].cells)):  # as under Markdown's header
        job.options = replace(job.options, header=True)
        del rows[1]
    return sample


def split_first_rows(
    data: bytes, delimiter: str | None, comments: str, suffix: str
) -> tuple[str, list[Row]]:
    """The delimiter, which is found unless it is given, and the first rows."""
    if delimiter is None and (declared := re.match(rb'"?sep=([,;|\t])"?\s', data)):  # Excel's
        delimiter = declared[1].decode()
    if delimiter is None:
        return _find_delimiter(data, comments, suffix)
    return delimiter, _first_rows(data, delimiter, comments)


def _first_rows(data: bytes, delimiter: str, comments: str) -> list[Row]:
    return list(map(Row._make, islice(Splitter(data, delimiter, comments), SAMPLE_ROWS)))


def _find_delimiter(data: bytes, comments: str, suffix: str) -> tuple[str, list[Row]]:
    """The mark that splits most rows into the same number of cells."""
    splits: dict[str, list[Row]] = {}
    failures = []
    present = [mark for mark in "\t;, |" if data.find(mark.encode(), 0, 1 << 16) >= 0]
    if present == [","] and suffix == ".csv":
        return ",", _first_rows(data, ",", comments)
    for mark in "\t;, |":
        if mark == " " or mark in present:
            try:
                splits[mark] = _first_rows(data, mark, comments)
            except ValueError as error:
                failures.append(error)
    if not splits:
        raise failures[0]
    if len(splits) == 1 and not failures:
        return splits.popitem()

    def evenness(mark: str) -> float:
        widths = Counter(row.width for row in splits.get(mark, []) if row.width > 1)
        return max(widths.values()) / len(splits[mark]) if widths else 0

    def splits_most(mark: str) -> bool:
        rows = splits.get(mark, [])
        return 2 * sum(row.width > 1 for row in rows) + (suffix == ".csv") > max(len(rows), 1)

    blanks = splits.get(" ", [])
    best = max(filter(splits_most, "\t;,"), key=evenness, default=" ")
    if best == " " and splits_most("|"):
        if evenness("|") > evenness(" ") or any("|" in row.cells for row in blanks):
            best = "|"
    elif best == "\t":
        words = [cell for row in blanks[1:] for cell in row.cells]
        aligned = not any(row.cell(1) for row in splits[best])
        mixed = any(" " in cell for row in splits[best][1:] for cell in row.cells)
        uneven = evenness(" ") > evenness(best) and all(row.cell(0) for row in splits[best])
        is_even = evenness(" ") == 1
        has_pair = (
            is_even and blanks[0].width == 3 and overlap(column(blanks, 0), column(blanks, 1))
        )
        has_pair = has_pair and all(map(is_number, column(splits[best], 1)))  # "a b<tab>4"
        if uneven or (aligned and is_even) or (mixed and (has_pair or all(map(is_number, words)))):
            best = " "
    elif best == "," and evenness(" ") >= evenness(",") and usual_width(blanks) > 2:
        with_comma = [cell for row in blanks for cell in row.cells if "," in cell]
        if all(map(COMMA_DECIMAL.fullmatch, with_comma)):
            best = " "
    if best != " " and _names_ends(blanks) and not _names_ends(splits[best]) and evenness(" ") == 1:
        best = " "
    if best == " " and failures and (not blanks or evenness(" ") < 1 or suffix == ".csv"):
        raise failures[0]
    return best, splits[best]


def _names_ends(rows: list[Row]) -> bool:
    return bool(rows and named_ends(rows[0].cells))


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


def is_series_header(cells: list[str], next_cells: list[str]) -> bool:
    """pandas leaves the two levels of a stacked matrix without names: ",,0"."""
    return len(cells) == 3 and not any(cells[:2]) and len(next_cells) > 1 and all(next_cells[:2])


def _header_follows(sample: Sample, rows: list[Row]) -> bool:
    for row in rows[: min(MOST_TITLE_ROWS, len(rows) - 1)]:
        if is_number(row.cells[-1]) and row.width == rows[-1].width and row.cells[0]:
            return False
        if (ends := named_ends(row.cells)) and row.width >= rows[-1].width - 1:
            return are_names(sample, row, ends.columns)
    return False


def are_names(sample: Sample, row: Row, ends: tuple[int, int]) -> bool:
    """Whether two cells that read like the names of columns are not just two more nodes.

    "node1 node2" is an edge in a file that goes on with "node3 node4".
    """
    below = [other for other in sample.rows if other.line > row.line and other.cells != row.cells]
    labels = {label for i in ends for label in column(below, i)}
    titles = {row.cells[i] for i in ends}
    stems = {title[:-1] for title in titles}
    alike = [label for label in labels if label[:-1] in stems]
    return titles.isdisjoint(alike) and all(map(is_number, alike))
