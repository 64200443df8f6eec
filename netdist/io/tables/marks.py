"""The marks in a table's numbers: for decimals, and between thousands."""

import re
from collections.abc import Iterable

from netdist.io.errors import ask
from netdist.io.tables.sample import Sample
from netdist.io.tables.values import COMMA_DECIMAL

_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?\d{1,3}([.,])\d{3}(?:\1\d{3})*(?:\1\d{3}|(?!\1)[.,]\d+)")


def find_marks(cells: Iterable[str], sample: Sample, decimal: str | None) -> str:
    """The decimal mark of these numbers, and then that of thousands if it is sure to be one."""
    if decimal:
        return ".," if decimal == "." else ",."
    cells = list(cells)
    marked = [cell for cell in cells if "," in cell or "." in cell]
    if not marked:
        is_later = not sample.complete and sample.delimiter == ";" and b"," in sample.data
        return "," if is_later else "."
    if grouped := next(filter(None, map(_GROUPED.fullmatch, marked)), None):
        return ",." if grouped[1] == "." else ".,"
    if all(map(_EITHER.fullmatch, marked)) and _may_be_thousands(marked, cells, sample.delimiter):
        mark, other = (",", ".") if "," in marked[0] else (".", ",")
        raise ask(
            f"the {mark!r} in {marked[0]!r} may mark decimals or thousands",
            [("for decimals", {"decimal": mark}), ("for thousands", {"decimal": other})],
        )
    ungrouped = (re.sub(r"['\s]", "", cell) for cell in marked)
    return "," if any(map(COMMA_DECIMAL.fullmatch, ungrouped)) else "."


def _may_be_thousands(marked: list[str], cells: list[str], delimiter: str) -> bool:
    """Decimal commas go with semicolons, and a program that writes 5 does not write 2.500."""
    has_commas = "," in marked[0]
    if has_commas and delimiter != ";":
        return True
    has_whole = any(cell.isdecimal() and cell != "0" for cell in cells)
    is_odd = (delimiter == ";" and not has_commas) or any(cell[-1] == "0" for cell in marked)
    return has_whole and is_odd
