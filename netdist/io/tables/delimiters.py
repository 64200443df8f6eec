"""The mark between a table's cells."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from netdist._core.text.cells import Splitter
from netdist.io.names import named_ends
from netdist.io.tables.sample import SAMPLE_ROWS, Row, column, usual_width
from netdist.io.tables.values import COMMA_DECIMAL, is_number, overlap

UNUSUAL_MARKS = "#~^!@$&"


def split_first_rows(
    data: bytes, delimiter: str | None, comments: str, suffix: str
) -> tuple[str, list[Row]]:
    """The delimiter, which is found unless it is given, and the first rows."""
    if delimiter is None and (declared := re.match(rb'"?sep=([,;|\t])"?\s', data)):  # Excel's
        delimiter = declared[1].decode()
    if delimiter is not None:
        return delimiter, _first_rows(data, delimiter, comments)
    delimiter, rows = _find_delimiter(data, comments, suffix)
    if len(rows) > 1 and rows[0].width == 1:  # a title, unless an unusual mark splits all alike
        for mark in filter(rows[0].cells[0].count, UNUSUAL_MARKS):
            with suppress(ValueError):
                if _evenness(other := _first_rows(data, mark, comments)) == 1 < other[0].width - 1:
                    return mark, other
    return delimiter, rows


def _first_rows(data: bytes, delimiter: str, comments: str) -> list[Row]:
    return list(map(Row._make, islice(Splitter(data, delimiter, comments), SAMPLE_ROWS)))


def _find_delimiter(data: bytes, comments: str, suffix: str) -> tuple[str, list[Row]]:
    """The mark that splits most rows into the same number of cells."""
    present = [mark for mark in "\t;, |" if data.find(mark.encode(), 0, 1 << 16) >= 0]
    if present in ([], [" "]) or (present == [","] and suffix == ".csv"):
        return (mark := "".join(present) or " "), _first_rows(data, mark, comments)
    splits: dict[str, list[Row]] = {mark: [] for mark in "\t;, |"}
    failures = []
    for mark in dict.fromkeys([*present, " "]):
        try:
            splits[mark] = _first_rows(data, mark, comments)
        except ValueError as error:
            failures.append(error)

    def splits_most(mark: str) -> bool:
        rows = splits[mark]
        return 2 * sum(row.width > 1 for row in rows) + (suffix == ".csv") > max(len(rows), 1)

    marks = list(filter(splits_most, "\t;,")) or list(filter(splits_most, "|"))
    best, blanks = max(marks, key=lambda mark: _evenness(splits[mark]), default=" "), splits[" "]
    if best != " " and not (blanks and _blanks_fit_better(blanks, best, splits[best])):
        return best, splits[best]
    if failures and (_evenness(blanks) < 1 or suffix == ".csv"):
        raise failures[0]
    return " ", blanks


def _evenness(rows: list[Row]) -> float:
    """The share of the rows that have the usual number of cells, if that is more than one."""
    widths = Counter(row.width for row in rows if row.width > 1)
    return max(widths.values()) / len(rows) if widths else 0


def _blanks_fit_better(blanks: list[Row], mark: str, rows: list[Row]) -> bool:
    """Whether a mark that splits the rows is yet part of their cells, or one kind of blank."""
    is_even, lead = _evenness(blanks) == 1, _evenness(blanks) - _evenness(rows)
    words = [cell for row in blanks[1:] for cell in row.cells]
    if is_even and named_ends(blanks[0].cells) and not named_ends(rows[0].cells):
        return True
    if mark == "|":  # as in "sp|P1|A"
        return lead >= 0 and not any("|" in row.cells for row in blanks)
    if mark == ",":  # as in "a b 0,5"
        with_comma = [cell for cell in blanks[0].cells + words if "," in cell]
        is_decimal = all(map(COMMA_DECIMAL.fullmatch, with_comma))
        return lead >= 0 and usual_width(blanks) > 2 and is_decimal
    if mark != "\t":
        return False
    if (lead > 0 and all(column(rows, 0))) or (is_even and not any(column(rows, 1))):
        return True  # tabs line the columns up
    if not any(" " in cell for row in rows[1:] for cell in row.cells):
        return False
    has_pair = is_even and blanks[0].width == 3 and overlap(column(blanks, 0), column(blanks, 1))
    return all(map(is_number, column(rows, 1) if has_pair else words))  # as in "a b<tab>4"
