"""The first rows of a table, and what they show of how it is written."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netdist._core.text.cells import Splitter
from netdist._utils import parallel
from netdist._utils.arrays import Floats, Indices
from netdist.io.names import named_ends
from netdist.io.parsed import Numbered
from netdist.io.tables.values import is_number

SAMPLE_ROWS = 50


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
            is_comment = line.lstrip('"').startswith(tuple(self.comments))
            for delimiter in (self.delimiter, " ") if is_comment else ():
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
        gaps: bool = False,
    ) -> tuple[list[Sequence[str]], Indices, Floats | None]:
        """What ``Splitter.columns`` gives for the rows from ``top`` on, with one weight or none."""
        span = (0, 0) if weight is None else (weight, weight + 1)
        words, codes, numbers = self.splitter(top).columns(
            ends, tags, *span, least, most, marks, False, parallel.run, gaps, call_both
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


def call_both(*calls: Callable[[], object]) -> None:
    parallel.map_items(operator.call, calls, "Reading", len(calls), units=lambda _: 1)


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


def is_series_header(cells: list[str], next_cells: list[str]) -> bool:
    """pandas leaves the two levels of a stacked matrix without names: ",,0"."""
    return len(cells) == 3 and not any(cells[:2]) and len(next_cells) > 1 and all(next_cells[:2])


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
