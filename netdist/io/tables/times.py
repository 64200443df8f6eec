"""Times and dates as numbers: the order of a collection, and windows over a time-stamped list."""

import math
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netdist._utils.arrays import Floats
from netdist._utils.errors import InputError, Option
from netdist._utils.resources import require_memory
from netdist.io.errors import ask
from netdist.io.options import ReadOptions, Span
from netdist.io.sources.limits import MAX_WINDOWS
from netdist.io.tables.values import UNIX_MILLISECONDS, as_number

_FORMATS = ("%H:%M:%S", "%H:%M", "%B", "%b", "%B %Y", "%b %Y", "%b-%y", "%d-%b-%y", "%m/%Y")
_SHORT_YEARS = [f"%{a}{mark}%{b}{mark}%y" for a, b in ("dm", "md") for mark in "/."]
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DIGITS = 9
"""Times are compared to this many decimals of a step, so that 0.1 + 0.2 falls on 0.3."""


class Times(NamedTuple):
    values: Floats
    """For dates, the seconds since ``origin``."""
    origin: Any = None
    """A pandas Timestamp, or None if the times are plain numbers."""


def in_order(words: Sequence[str], options: ReadOptions) -> list[int]:
    """The positions of graphs' names by value if they are numbers or dates, else as they stand."""
    readings = _readings(words, options) if len(words) > 1 else {}
    orders = {key: np.argsort(t.values, kind="stable").tolist() for key, t in readings.items()}
    if len(set(map(tuple, orders.values()))) > 1:
        raise _ask_format(words, readings)
    return next(iter(orders.values()), list(range(len(words))))


def windows(
    words: Sequence[str], codes: NDArray[np.integer], options: ReadOptions
) -> dict[str, NDArray[np.intp]]:
    """The rows of each window, by its start. Row i has the time ``words[codes[i]]``."""
    readings = _readings(words, options)
    if not readings:
        stray = next((word for word in words if math.isnan(as_number(word))), words[0])
        raise InputError(f"the time {stray!r} is no number or date; see ", Option("time_format"))
    times, *others = readings.values()
    if any(not np.array_equal(other.values, times.values) for other in others):
        raise _ask_format(words, readings)
    assert options.window is not None
    length = _length("window", options.window, times)
    step = length if options.step is None else _length("step", options.step, times)
    first = times.values.min()
    steps = np.round((times.values - first) / step, _DIGITS)[codes]
    if (count := steps.max() + 1) > MAX_WINDOWS:
        raise InputError(
            f"that makes {count:,.0f} windows, and the limit is {MAX_WINDOWS:,}; pass a longer ",
            Option("window" if options.step is None else "step"),
        )
    require_memory(32 * len(steps) * length / step, "cutting the list into overlapping windows")
    order, starts = np.argsort(steps, kind="stable"), np.arange(int(count))
    bounds = np.searchsorted(steps[order], [starts, np.round(starts + length / step, _DIGITS)])
    names = _names(first + step * starts, times)
    return {name: order[low:high] for name, low, high in zip(names, *bounds, strict=True)}


def _readings(words: Sequence[str], options: ReadOptions) -> dict[str, Times]:
    """The times by each format that fits them all."""
    if options.time_format is None:
        numbers = np.array([as_number(word) for word in words])
        if np.isfinite(numbers).all():
            return {"": Times(numbers)}
        if not (words[0][:1].isdecimal() or words[0][:3].title() in _MONTHS):
            return {}
    import pandas
    from pandas.tseries.api import guess_datetime_format

    formats = [options.time_format or "ISO8601"]
    if options.time_format is None and not (words[0][:4].isdecimal() and words[0][4:5] == "-"):
        with warnings.catch_warnings(action="ignore"):  # pandas warns if the day must come first
            guesses = [guess_datetime_format(words[0], dayfirst=first) for first in (False, True)]
        formats = [form for form in guesses if form and not form.startswith(("%Y/%d", "%Y.%d"))]
        formats = formats or [*_FORMATS, *_SHORT_YEARS]
    found = {}
    for form in dict.fromkeys(formats):
        with suppress(ValueError, OverflowError):
            dates = pandas.to_datetime(list(words), format=form, utc=True).tz_localize(None)
            if not dates.hasnans:
                found[form] = Times((dates - dates.min()).total_seconds().to_numpy(), dates.min())
    if options.time_format and not found:
        raise InputError(f"times such as {words[0]!r} do not all fit ", Option("time_format", form))
    return found


def _ask_format(words: Sequence[str], readings: dict[str, Times]) -> InputError:
    return ask(
        f"dates such as {words[0]!r} may start with the day or with the month",
        [
            (f"for the {'day' if form.startswith('%d') else 'month'}", {"time_format": form})
            for form in readings
        ],
    )


def _length(name: str, span: Span, times: Times) -> float:
    """A length of time in the unit of ``times.values``."""
    if isinstance(span, str) and math.isfinite(as_number(span)):
        span = as_number(span)
    if isinstance(span, Real) and not isinstance(span, bool | np.timedelta64):
        if times.origin is not None:
            raise InputError("dates need a length with a unit, such as ", Option(name, "20min"))
        length = float(span)
    elif isinstance(span, str | timedelta | np.timedelta64):
        import pandas

        try:
            # pandas has deprecated "d" and "w" in lower case.
            text = (
                re.sub(r"\d ?[dw]$", lambda m: m[0].upper(), span)
                if isinstance(span, str)
                else span
            )
            length = pandas.Timedelta(text).total_seconds()
        except ValueError:
            raise InputError(Option(name, span), " is no length, such as 20min or 7D") from None
        low, high = UNIX_MILLISECONDS
        length *= 1000 if times.origin is None and low < times.values.min() < high else 1
    else:
        raise TypeError(f"{name} must be a number or a length of time, not {span!r}")
    if not 0 < length < math.inf:
        raise InputError(Option(name, span), " must be positive")
    return length


def _names(starts: Floats, times: Times) -> list[str]:
    if times.origin is None:
        return [f"{start:.0f}" if start % 1 == 0 else f"{start:.15g}" for start in starts.tolist()]
    import pandas

    return (times.origin + pandas.to_timedelta(starts, unit="s")).astype(str).tolist()
