"""A table's row or column of totals, which is no node."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

MARGIN = re.compile(
    r"(grand|row|col|column)?(totals?|sums?)|all|summe|gesamt|(in|out)?(degree|strength)"
)


def holds_sums(row: NDArray[Any], rest: NDArray[Any], is_named: bool) -> bool:
    """Whether ``row`` has the sum of each column of ``rest``.

    If it is named as a total, the corner may be blank and each sum may have been rounded.
    Otherwise the sums must be exact, and have too many terms to be so by chance.
    """
    if is_named:
        return bool((~np.isclose(row, np.nansum(rest, axis=0), 0.01, 0.01)).sum() < 2)
    if not np.allclose(row[:2], rest[:, :2].sum(axis=0)):
        return False
    n_terms = np.count_nonzero(rest > 0) - np.count_nonzero(row > 0)
    return bool(n_terms > 2 and np.allclose(row[:-1], rest[:, :-1].sum(axis=0)))


def without_margins(frame: Any) -> Any:
    """A DataFrame less the last row and column that ``crosstab(margins=True)`` adds."""
    if min(frame.shape) > 1 and _ends_in_totals(frame):
        frame = frame.iloc[:-1]
    is_named = min(frame.shape) > 1 and _is_named(frame.columns[-1])
    return frame.iloc[:, :-1] if is_named and _ends_in_totals(frame.T) else frame


def _is_named(label: object) -> bool:
    return isinstance(label, str) and bool(MARGIN.fullmatch(label.casefold().replace(" ", "")))


def _ends_in_totals(frame: Any) -> bool:
    if len(frame) < 3 or not _is_named(frame.index[-1]):
        return False
    values = frame.to_numpy(float, na_value=np.nan)
    return holds_sums(values[-1], values[:-1], is_named=True)
