"""The options that say how to read graphs, shared by every subcommand that reads any."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from netdist import io
from netdist._utils import parallel
from netdist.cli.changes import Graphs, Selection, Thinning, listed_nodes
from netdist.cli.errors import flag, printable, say
from netdist.cli.options import option_bundle
from netdist.cli.output import check_outputs
from netdist.graph import Graph

Outputs = Sequence[Path | None]


@dataclass(frozen=True)
class Inputs:
    """Reads graphs as the options ask, says what it read, and guards the files it read."""

    directed: bool
    undirected: bool
    weight: str | None
    unweighted: bool
    densities: tuple[float, ...]
    min_weight: float | None
    absolute: bool
    unsigned: bool
    subgraph: str | None
    drop_isolated: bool
    # These go to the readers as they are.
    format: str | None
    header: bool | None
    source_column: str | None
    target_column: str | None
    by: str | None
    shared_nodes: bool | None
    delimiter: str | None
    decimal: str | None
    comments: str | None
    label: str | None
    part: str | None
    encoding: str | None
    loops: bool | None
    bipartite: bool | None
    node_type: str | None
    drop_missing: bool
    count_repeats: bool
    window: str | None
    step: str | None
    time_column: str | None
    time_format: str | None
    skip_unreadable: bool

    notes: list[str] = field(default_factory=list, init=False)
    """All that was said so far, for a report."""

    def __post_init__(self) -> None:
        if self.directed and self.undirected:
            raise click.UsageError("give --directed or --undirected, not both")
        if self.densities and self.min_weight is not None:
            raise click.UsageError("give --threshold or --min-weight, not both")
        if self.min_weight is not None and math.isnan(self.min_weight):
            raise click.UsageError("--min-weight must be a number")

    def read_graphs(self, sources: Sequence[str], outputs: Outputs = ()) -> dict[str, Graph]:
        """All graphs of these files, folders and globs, by name.

        Raises if one of ``outputs`` cannot be written or is an input.
        """
        return dict(self.stream(sources, outputs, wanted="any", batch_bytes=math.inf))

    def stream(
        self, sources: Sequence[str], outputs: Outputs = (), *, sweep: bool = False, **more: Any
    ) -> io.Stream:
        """:meth:`read_graphs` a batch at a time. What was read is said with the last batch.

        With ``sweep`` there may be several densities, and the caller then applies each with
        :meth:`thinned`. ``more`` goes to :func:`netdist.io.stream`.
        """
        if len(self.densities) > 1 and not sweep:
            raise click.UsageError("this takes one --threshold, not several")
        check_outputs(outputs, sources)
        nodes = None if self.subgraph is None else listed_nodes(self.subgraph, self.encoding)
        unsigned = self.unsigned or (self.absolute and not self._thins)
        steps: list[Selection | Thinning] = [Selection(nodes, self.undirected, unsigned)]
        if len(self.densities) < 2:
            steps.append(self._thinning(self.densities[0] if self.densities else None))
        raw = io.stream(
            sources,
            outputs=filter(None, outputs),
            arcs_on_conflict=self.undirected,  # an edge of two weights is averaged afterwards
            warn=False,  # the summary has the warnings
            **self._reader_options(),
            **more,
        )
        return io.Stream(self._prepared(raw, steps, outputs), raw.reading)

    def thinned(self, graphs: Graphs, density: float) -> Graphs:
        """The graphs at one density of a sweep, after --unweighted and --drop-isolated."""
        thinning, graphs = self._thinning(density), dict(graphs)
        thinning.apply(graphs)
        for line in thinning.notes():
            self.note(line)
        return graphs

    def note(self, line: str) -> None:
        self.notes.append(line)
        say(line)

    @property
    def _thins(self) -> bool:
        return bool(self.densities) or self.min_weight is not None

    def _thinning(self, density: float | None) -> Thinning:
        by_size = self.absolute and self._thins
        return Thinning(density, self.min_weight, by_size, self.unweighted, self.drop_isolated)

    def _reader_options(self) -> dict[str, Any]:
        given = {f.name: getattr(self, f.name) for f in fields(io.ReadOptions)}
        options = {name: value for name, value in given.items() if value is not None}
        options["directed"] = self.directed if self.directed or self.undirected else None
        if self.unweighted and not self._thins and self.weight is None:  # thinning needs weights
            options["weight"] = None
        return options

    def _prepared(
        self, raw: io.Stream, steps: list[Selection | Thinning], outputs: Outputs
    ) -> Iterator[Graphs]:
        reading = raw.reading
        outlines: dict[str, io.Outline] = {}
        for graphs in raw.batches():
            if not reading.unread:
                check_outputs(outputs, [*reading.files, *reading.unreadable])
                for line in reading.summary(flag):
                    self.note(printable(line))
            for step in steps:
                step.apply(graphs)
            outlines |= {name: io.Outline.of(graph) for name, graph in graphs.items()}
            if not reading.unread:
                for line in (line for step in steps for line in step.notes()):
                    self.note(line)
                reading.outlines = outlines
            yield graphs


def _parse_densities(
    ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
) -> tuple[float, ...]:
    densities = []
    for text in (text.strip() for value in values for text in value.split(",")):
        try:
            density = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            density = math.nan
        if not 0 < density <= 1:
            raise click.BadParameter(
                f"{text!r} is not a density, such as 0.1 or 10%; "
                "to cut at a weight, use --min-weight"
            )
        densities.append(density)
    return tuple(dict.fromkeys(densities))


def _check_jobs(ctx: click.Context, param: click.Parameter, value: int | None) -> int | None:
    if value == 0:
        raise click.BadParameter("give a number of threads, or -1 for all cores")
    return value


def _flag(name: str, text: str) -> Any:
    return click.option(name, is_flag=True, help=text)


def _switch(name: str, text: str) -> Any:
    return click.option(f"--{name}/--no-{name}", default=None, help=text)


def _value(name: str, metavar: str, text: str, **more: Any) -> Any:
    return click.option(name, metavar=metavar, help=text, **more)


def jobs_option(command: Callable[..., None]) -> Callable[..., None]:
    """The option that limits the threads of a whole command, its reading included."""

    @click.option(
        "-j",
        "--jobs",
        type=int,
        metavar="N",
        callback=_check_jobs,
        help="The most threads to use. Default: all cores.",
    )
    @wraps(command)
    def limited(*args: Any, jobs: int | None, **kwargs: Any) -> None:
        with parallel.Session(jobs):
            command(*args, **kwargs)

    return limited


input_options = option_bundle(
    "inputs",
    Inputs,
    _flag("--directed", "Read each edge as an arc."),
    _flag("--undirected", "Forget direction. Arcs both ways become an edge of their mean weight."),
    _value("--weight", "COLUMN", "The column or edge attribute that holds weights."),
    _flag("--unweighted", "Ignore weights, except to choose the edges to keep."),
    click.option(
        "--threshold",
        "densities",
        metavar="DENSITY",
        multiple=True,
        callback=_parse_densities,
        help="Keep each graph's heaviest edges, up to this density: 0.1 or 10%.",
    ),
    _value("--min-weight", "WEIGHT", "Keep the edges of at least this weight.", type=float),
    _flag("--absolute", "Go by the size of weights. The edges that a threshold keeps stay signed."),
    _flag("--unsigned", "Replace each weight by its absolute value, before any threshold."),
    _switch("loops", "Keep a matrix's diagonal whatever it holds, or drop all self-loops."),
    _value("--subgraph", "NODES", "Keep these nodes: a file with one a line, or a list a,b,c."),
    _flag("--drop-isolated", "Remove the nodes that have no edge."),
    _value(
        "--format",
        "FORMAT",
        f"One of {', '.join(io.FORMATS)}. Default: what the file shows.",
        type=click.Choice(io.FORMATS, case_sensitive=False),
    ),
    _switch("header", "Whether a table has a header row."),
    _switch(
        "bipartite", "Whether rows and columns, or two columns of nodes, are different things."
    ),
    _flag("--drop-missing", "Leave out missing nodes and entries, and rows that lack a value."),
    _flag("--count-repeats", "Add up an edge's rows: their weights, or their number."),
    _value(
        "--source-column",
        "COLUMN",
        "The column of each edge's first node: a name, or a place from 1.",
    ),
    _value("--target-column", "COLUMN", "The column of each edge's second node."),
    _value("--by", "COLUMN", "The column that names each edge's graph, layer or time step."),
    _switch("shared-nodes", "Whether the graphs of one table all have all of its nodes."),
    _value("--window", "LENGTH", "Cut a time-stamped list into windows, such as 1200 or 20min."),
    _value(
        "--step", "LENGTH", "The time from one window's start to the next. Default: its length."
    ),
    _value("--time-column", "COLUMN", "The column of the times for --window."),
    _value("--time-format", "FORMAT", "How dates are written, such as %d/%m/%Y."),
    _value("--delimiter", "CHAR", "The character between cells, or `tab`."),
    _value("--decimal", "CHAR", "The decimal mark: a point or a comma."),
    _value("--comments", "CHARS", "The characters that start a comment line. Default: #%"),
    _value("--label", "NAME", "The node attribute that holds labels, or `id`."),
    _value("--node-type", "NAME", "The node attribute that holds each node's category."),
    _value("--part", "NAME", "The one sheet, array, layer or graph to take from a file."),
    _value("--encoding", "NAME", "The text encoding. Default: what is detected."),
    _flag("--skip-unreadable", "Pass over the files that cannot be read, and list them."),
)
"""Adds the options for reading. The command gets them as one argument, ``inputs``."""
