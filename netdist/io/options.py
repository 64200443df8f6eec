"""The options of the readers."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

import numpy as np

from netdist._utils.errors import InputError, Option
from netdist.io.errors import ASK_ENDS

FORMATS = (
    *("edgelist", "matrix", "multiplex", "orca", "graphml", "gexf", "gml", "pajek", "leda"),
    *("sif", "adjlist", "mtx", "numpy", "mat", "json", "metis", "graph6", "tu"),
)

Column = str | int
"""A name in the header, or a position counted from 1."""
Span = float | str | timedelta
"""A length of time: a number in the unit of the times, or such as ``"20min"``."""
Wanted = Literal["one", "several", "any"]
"""How many graphs a file is expected to hold. Only "several" takes bare numbers for layers."""

_SWITCHES = (
    *("directed", "header", "shared_nodes", "loops", "bipartite"),
    *("drop_missing", "count_repeats", "skip_unreadable"),
)


@dataclass(frozen=True)
class ReadOptions:
    """What a file leaves open. Each option is the command line's flag of the same name.

    Parameters
    ----------
    directed : bool, optional
        Whether edges have a direction. By default, what the file declares or shows.
    weight : str, int or None, default "weight"
        The column or edge attribute that holds weights. None ignores weights.
    format : str, optional
        One of ``FORMATS``. By default, what the file's name and content show.
    header : bool, optional
        Whether a table's first row names its columns.
    source_column, target_column : str or int, optional
        The columns of each edge's two nodes: names, or positions counted from 1.
    by : str or int, optional
        The column that names each edge's graph, layer or time step.
    shared_nodes : bool, optional
        Whether the graphs of one table all have all of its nodes. Layers and time steps do.
    delimiter : str, optional
        The character between cells. A space stands for any run of spaces and tabs.
    decimal : str, optional
        The decimal mark: a point or a comma.
    comments : str, default "#%"
        The characters that start a comment line.
    label : str, optional
        The node attribute that holds labels, or "id" for the file's own ids.
    part : str, optional
        The one sheet, array, relation, layer or graph to take from a file that holds several.
    encoding : str, optional
        The text encoding. By default it is detected.
    loops : bool, optional
        True keeps a matrix's diagonal whatever it holds, and False drops all self-loops.
    bipartite : bool, optional
        Whether rows and columns, or a list's two columns, are different things. The graph is then
        directed from the first to the second.
    node_type : str, optional
        The node attribute that holds each node's category. A TU data set's node labels need none.
    drop_missing : bool, default False
        Whether to leave out a matrix's missing nodes and entries, and a list's rows with a gap.
    count_repeats : bool, default False
        Whether each row adds to its edge, whichever way round it is listed: its weight, or 1.
    window : float, str or timedelta, optional
        Cut a time-stamped list into windows of this length: a number, or such as "20min".
    step : float, str or timedelta, optional
        The time from the start of one window to that of the next. By default, ``window``.
    time_column : str or int, optional
        The column of the times for ``window``. By default it is found by its name.
    time_format : str, optional
        How dates are written, as for ``strptime``, if day and month cannot be told apart.
    skip_unreadable : bool, default False
        Whether to pass over the files that cannot be read, with a warning for each.

    Examples
    --------
    >>> ReadOptions(delimiter="tab").delimiter == chr(9)
    True
    """

    directed: bool | None = None
    weight: Column | None = "weight"
    format: str | None = None
    header: bool | None = None
    source_column: Column | None = None
    target_column: Column | None = None
    by: Column | None = None
    shared_nodes: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    comments: str = "#%"
    label: str | None = None
    part: str | None = None
    encoding: str | None = None
    loops: bool | None = None
    bipartite: bool | None = None
    node_type: str | None = None
    drop_missing: bool = False
    count_repeats: bool = False
    window: Span | None = None
    step: Span | None = None
    time_column: Column | None = None
    time_format: str | None = None
    skip_unreadable: bool = False

    def __post_init__(self) -> None:
        for name in _SWITCHES:
            if not isinstance(value := getattr(self, name), bool | np.bool_ | None):
                raise TypeError(f"{name} must be True, False or None, not {value!r}")
            object.__setattr__(self, name, None if value is None else bool(value))
        if self.format not in (None, *FORMATS):
            raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {self.format!r}")
        self._check_marks()
        if (self.source_column is None) != (self.target_column is None):
            raise InputError("give both ", *ASK_ENDS, ", or neither")
        if self.window is None and self.step is not None:
            raise InputError(Option("step"), " needs ", Option("window"))
        if self.window is not None and self.by is not None:
            raise InputError("give ", Option("window"), " or ", Option("by"), ", not both")

    def _check_marks(self) -> None:
        if self.delimiter in ("\\t", "tab"):  # as typed in a shell
            object.__setattr__(self, "delimiter", "\t")
        mark = self.delimiter
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '\0\r\n"'):
            advice = "; replace that with a tab in the file" * bool(mark.strip('\0\r\n"'))
            raise ValueError(f"delimiter must be one ASCII character, not {mark!r}{advice}")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}")
        object.__setattr__(self, "comments", self.comments or "")
        if not (isinstance(self.comments, str) and self.comments.isascii()):
            raise ValueError(f"comments must be ASCII characters, not {self.comments!r}")
