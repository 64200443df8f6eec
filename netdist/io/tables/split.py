"""From the columns of a list to its graphs: one, one for each layer, or one for each window."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from netdist._utils.arrays import Floats, Indices
from netdist.io.direction import ONE_WAY, check_one_way
from netdist.io.errors import ask
from netdist.io.parsed import Edges, Job, Parts, groups_of
from netdist.io.tables import companions, times
from netdist.io.tables.columns import Columns, arc_or_edge
from netdist.io.tables.gaps import Tag

MOST_INSTANTS = 12
"""More graphs than this, of about one edge each, are a stream of events and no collection."""


def to_parts(
    labels: Sequence[Hashable],
    ends: Indices,
    weights: Floats | None,
    tags: dict[int, Tag],
    chosen: Columns,
    job: Job,
) -> Parts:
    """``tags`` holds the columns ``chosen.by`` and ``chosen.direction``."""
    edges = Edges(labels, ends[0], ends[1], weights, chosen.directed)
    if job.file.path:
        edges = companions.with_listed_nodes(edges, chosen.by is not None, job)
    is_arc = None
    if job.options.bipartite:
        edges, job.report.direction = edges.between_sides(), "its two columns are different things"
    elif chosen.direction is not None:
        words, codes = tags[chosen.direction]
        is_arc = np.array(list(map(arc_or_edge, words)))[codes]
    if chosen.by is None:
        return {"": _with_directions(edges, is_arc)}

    if job.options.window is None:
        groups = _layers(*tags[chosen.by], job)
    else:
        edges, groups = _as_events(edges, is_arc, job), times.windows(*tags[chosen.by], job.options)
    parts: Parts = {}
    for name, rows in groups.items():
        part = edges.rows(rows)
        part = part if chosen.shared_nodes or not len(rows) else _on_own_nodes(part)
        default = is_arc is not None and bool(is_arc.any())  # of an empty window
        parts[name] = _with_directions(part, None if is_arc is None else is_arc[rows], default)
    if len(parts) > 1:
        own = "each graph has its own nodes"
        job.note("the graphs share their nodes" if chosen.shared_nodes else own)
    return parts


def _layers(names: Sequence[str], codes: Indices, job: Job) -> dict[str, NDArray[np.intp]]:
    is_guess = job.options.by is None and job.options.format is None
    if is_guess and len(names) > MOST_INSTANTS and len(codes) < 2 * len(names):
        raise ask(
            f"its {len(codes):,} rows would make {len(names):,} graphs",
            [
                ("for windows of time", {"window": ...}),
                ("for a graph for each value all the same", {"by": ...}),
                ("for one graph", {"format": "edgelist"}),
            ],
        )
    if job.file.path:
        titles = companions.multiplex_labels("layers", job)
        job.titles = {name: titles[name] for name in names if name in titles}
    groups = list(groups_of(codes, len(names)))
    return {names[i]: groups[i] for i in times.in_order(names, job.options)}


def _as_events(edges: Edges, is_arc: NDArray[np.bool_] | None, job: Job) -> Edges:
    """Rows that each happened once, so that they add up whichever way round they are listed."""
    job.has_times = True
    if edges.weights is None:
        job.report.weights = "the number of rows in the window"
        edges.weights = np.ones(len(edges.sources))
    if job.options.directed is None and edges.directed is None and is_arc is None:
        check_one_way(edges)
        edges.directed, job.report.direction = False, ONE_WAY
    elif edges.directed is None:
        edges.directed = job.options.directed
    return replace(edges, parallel=True)


def _with_directions(
    edges: Edges, is_arc: NDArray[np.bool_] | None, default: bool = False
) -> Edges:
    if is_arc is None:
        return edges
    ends = edges.sources, edges.targets
    mixed = Edges.mixed(edges.labels, ends, edges.weights, is_arc, default)
    return replace(mixed, parallel=edges.parallel, types=edges.types)


def _on_own_nodes(edges: Edges) -> Edges:
    used, ends = np.unique([edges.sources, edges.targets], return_inverse=True)
    sources, targets = ends.reshape(2, -1)
    labels = tuple(edges.labels[i] for i in used.tolist())
    types = edges.types and [edges.types[i] for i in used.tolist()]
    return replace(edges, labels=labels, sources=sources, targets=targets, types=types)
