"""What a cell, or the first cells of a column, look like."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from netdist._core.text.cells import MISSING
from netdist._utils.arrays import Floats, Indices
from netdist.io.parsed import is_count

MANY_ROWS = 10
"""A pattern that holds for this many rows is hardly chance."""
UNIX_SECONDS, UNIX_MILLISECONDS = (3e8, 4e9), (3e11, 4e12)
"""The years 1979 to 2096."""
YEARS = 1900, 2100
COMMA_DECIMAL = re.compile(r"[-+]?\d*,\d+(?:e[-+]?\d+)?", re.I)
_NUMBER = re.compile(
    r"[-+\u2212]?(?:(?:\d+(?:[.,]\d*|['\xa0\u202f]\d{3})*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)",
    re.I,
)
_SIGN_PAIRS = ({"+": 1.0, "-": -1.0}, {"positive": 1.0, "negative": -1.0})
_SIGNS = {word: sign for pair in _SIGN_PAIRS for word, sign in pair.items()} | {"": np.nan}
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T].*)?|\d\d?:\d\d(?::\d\d)?")


@lru_cache(maxsize=1024)  # several rules ask about the same cells
def is_number(cell: str) -> bool:
    return cell.isdecimal() or _NUMBER.fullmatch(cell) is not None


@lru_cache(maxsize=1024)
def is_value(cell: str) -> bool:
    """Whether this can stand in a column of numbers."""
    return (
        is_number(cell)
        or not cell
        or (word := cell.upper()) in MISSING
        or word in ("TRUE", "FALSE")
    )


def is_fraction(cell: str) -> bool:
    return not cell.isdecimal() and is_number(cell) and as_number(cell) % 1 > 0


def as_number(cell: str) -> float:
    """A rough reading for judging a layout, in which NaN is whatever is no plain number."""
    try:
        return float(cell.replace(",", ".") or 0)
    except ValueError:
        return float({"TRUE": 1, "FALSE": 0}.get(cell.upper(), "nan"))


def holds_signs(cells: Iterable[object]) -> bool:
    """Whether any cell can only be a sign. A dash alone may mark a missing number."""
    return any(cell != "-" and _SIGNS.get(str(cell).lower()) in (1, -1) for cell in cells)


def holds_both_signs(cells: Iterable[str]) -> bool:
    """Whether there are both signs here, in one spelling, and otherwise only blanks."""
    return {cell.lower() for cell in cells if cell} in map(set, _SIGN_PAIRS)


def signs_as_weights(words: Sequence[str], codes: Indices) -> Floats:
    """Activation and repression, as regulatory networks write them. A blank, or -1, gives NaN."""
    if others := {word for word in words if word.lower() not in _SIGNS}:
        raise ValueError(f"the sign {min(others)!r} is neither '+' nor '-'")
    return np.array([_SIGNS[word.lower()] for word in (*words, "")])[codes]


def are_distinct(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2, ... or 1, 2, 3, ..."""
    first = int(len(cells) > 0 and cells[0] == "1")
    return all(cell == str(i) for i, cell in enumerate(cells, first))


def is_index(cells: Sequence[str]) -> bool:
    """Whether these could be row numbers: whole, and ascending."""
    return is_in_order(cells) and are_distinct(cells)


def is_in_order(cells: Sequence[str]) -> bool:
    """Whether these are whole numbers that never descend."""
    return holds_counts(cells) and (numbers := list(map(int, cells))) == sorted(numbers)


def holds_counts(cells: Sequence[str]) -> bool:
    return all(map(is_count, set(cells)))


def holds_numbers(cells: Sequence[str]) -> bool:
    """Whether numbers are the rule here, so that any other cell is a fault."""
    cells = list(filter(None, cells))
    return any(map(is_number, cells)) and not holds_words(cells)


def holds_fractions(cells: Sequence[str]) -> bool:
    """Whether these are measurements, which label nothing."""
    if "".join(cells).isalnum() or holds_times(cells):
        return False
    return 3 * sum(map(is_fraction, cells)) > len(cells)


def holds_words(cells: Sequence[str]) -> bool:
    """Whether most cells are neither numbers nor missing."""
    return not "".join(cells).isdecimal() and 2 * sum(map(is_value, cells)) < len(cells)


def holds_remarks(cells: Sequence[str]) -> bool:
    """Whether there are words here, and no numbers."""
    return not any(map(is_number, cells)) and not all(map(is_value, cells))


def holds_times(cells: Sequence[str]) -> bool:
    """Whether these are dates, times of day, or Unix time stamps."""
    if _DATE.fullmatch(cells[0]):
        return all(map(_DATE.fullmatch, cells))
    return any(
        all(low < as_number(cell) < high for cell in cells)
        for low, high in (UNIX_SECONDS, UNIX_MILLISECONDS)
    )


def holds_identifiers(cells: Sequence[str]) -> bool:
    """Whether these are long whole numbers of about one length, as those of papers are."""
    return all(is_count(cell) and len(cell) >= 7 for cell in cells) and (
        max(map(len, cells)) - min(map(len, cells)) <= 1
    )


def overlap(first: Sequence[str], second: Sequence[str]) -> float:
    """The share of the two columns' distinct labels that stand in both."""
    one, other = set(first) - {""}, set(second) - {""}
    return len(one & other) / max(len(one | other), 1)
