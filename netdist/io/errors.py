"""How a reader says where a fault lies, and asks for the options that settle a reading."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from netdist._core.text.cells import LineError
from netdist._utils.errors import InputError, NetdistError, Option, Part, prefix

ASK_DIRECTION = ("pass ", Option("directed", True), " or ", Option("directed", False))
ASK_ENDS = (Option("source_column"), " and ", Option("target_column"))

Choice = tuple[str, dict[str, object]]
"""A plausible reading in words, and the options that select it."""


class RowError(InputError, LineError):
    """A fault in one line of a file."""

    def __init__(self, line: int, *parts: Part) -> None:
        InputError.__init__(self, f"line {line}: ", *parts)
        self.line = line


class NodeTableError(InputError):
    """A table that seems to describe nodes. In a folder it is passed over."""


def extended(error: BaseException, *advice: Part) -> InputError:
    """The error with more advice at its end."""
    if isinstance(error, InputError):
        error.args += advice
        return error
    longer = InputError(str(error), *advice)
    if isinstance(error, LineError) and "line" in vars(error):
        vars(longer)["line"] = vars(error)["line"]
    return longer


def together(options: Mapping[str, object]) -> list[Part]:
    """Options that are to be passed together, as parts of a message."""
    parts: list[Part] = [part for option in options.items() for part in (", ", Option(*option))]
    return parts[1:]


def ask(problem: str, choices: Iterable[Choice], first_rows: str = "") -> InputError:
    """The error for a file that does not settle its own reading.

    >>> print(ask("it is unclear", [("for arcs", {"directed": True, "weight": 3})], "'a b 1'"))
    it is unclear (it starts 'a b 1'); pass directed=True, weight=3 for arcs
    """
    parts: list[Part] = [f"{problem} (it starts {first_rows})" if first_rows else problem]
    joint = "; pass "
    for meaning, options in choices:
        parts += [joint, *together(options), f" {meaning}"]
        joint = "; or "
    return InputError(*parts)


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Say in a ValueError which file, or which part of one, it is about."""
    try:
        yield
    except UnicodeError as error:  # its message is not among its arguments
        raise InputError(f"{place}: {error}") from error
    except ValueError as error:
        starts_with_line = vars(error).pop("line", None) is not None
        prefix(error, f"{place}, " if starts_with_line else f"{place}: ")
        raise


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Say in a ValueError which line it is about."""
    try:
        yield
    except ValueError as error:
        raise RowError(line, *error.args) from None


@contextmanager
def library_errors(kind: str) -> Iterator[None]:
    """Libraries raise all manner of errors on damaged input. Users get a ValueError."""
    try:
        yield
    except (MemoryError, NetdistError):
        raise
    except Exception as error:
        raise InputError(f"it is not a readable {kind}: {error}") from error
