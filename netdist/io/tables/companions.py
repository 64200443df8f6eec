"""The files that come with a list of edges, and hold its nodes' labels and types."""

import re
from dataclasses import replace

import numpy as np

from netdist._core.text.cells import Splitter
from netdist.io import names
from netdist.io.errors import RowError, blaming
from netdist.io.parsed import Edges, Job
from netdist.io.sources.files import File
from netdist.io.tables.delimiters import split_first_rows

_LAYERED = re.compile(r"[-_.]?multi[-_]?(plex|layer)$", re.IGNORECASE)
_EDGES = re.compile(r"[-_. ]?(edge_?list|edges|links)$", re.IGNORECASE)


def with_listed_nodes(edges: Edges, is_layered: bool, job: Job) -> Edges:
    """On the nodes of a multiplex's or Netzschleuder's list, and with the types that are asked."""
    file = job.file
    if job.options.node_type is not None:
        edges = replace(edges, types=_node_types(edges, job))
    if is_layered and (nodes := multiplex_labels("nodes", job)):
        return on_nodes(edges, nodes, job)
    if file.stem == "edges" and file.beside("gprops.csv") and (table := file.beside("nodes.csv")):
        job.report.format = "Netzschleuder"
        header, rows = _read_table(table, job)
        key = job.options.label or next((x for x in ("name", "label") if x in header), "id")
        column = _column_of(key, header, table) if key != "id" else 0
        return on_nodes(edges, {row[0]: "".join(row[column : column + 1]) for row in rows}, job)
    return edges


def on_nodes(edges: Edges, nodes: dict[str, str], job: Job) -> Edges:
    """The edges among all of ``nodes``, which gives the label of each id."""
    place = {key: position for position, key in enumerate(nodes)}
    if missing := [label for label in edges.labels if label not in place]:
        raise ValueError(f"the node {missing[0]!r} is not in {job.companions[-1].name}")
    positions = np.array([place[str(label)] for label in edges.labels], np.int32)
    distinct = len(set(nodes.values()) - {""}) == len(nodes)
    if not distinct:
        job.note("nodes go by id, since some share a label")
    labels = tuple(nodes.values() if distinct and job.options.label != "id" else nodes)
    types = None
    if edges.types is not None:
        known = dict(zip(edges.labels, edges.types, strict=True))
        types = [known.get(key) for key in nodes]
    sources, targets = positions[edges.sources], positions[edges.targets]
    return replace(edges, labels=labels, sources=sources, targets=targets, types=types)


def multiplex_labels(kind: str, job: Job) -> dict[str, str]:
    """The rows "id label ..." of NAME_nodes.txt or NAME_layers.txt, if there is such a file."""
    if (file := _multiplex_file(kind, job.file)) is None:
        return {}
    text = job.text_of(file)
    labels: dict[str, str] = {}
    with blaming(file.name):
        rows = list(Splitter(text, "\t" if b"\t" in text else " ", "#%"))
        has_header = bool(rows) and rows[0][2][0].lower() in ("id", f"{kind[:-1]}id")
        more_columns = has_header and len(rows[0][2]) > 2
        for line, _, (key, *rest), _ in rows[has_header:]:
            if key in labels:
                raise RowError(line, f"the id {key!r} stands a second time")
            labels[key] = " ".join(rest[:1] if more_columns else rest) or key
    job.note(f"{kind} are listed in {file.name}")
    return labels


def _multiplex_file(kind: str, file: File) -> File | None:
    stems = dict.fromkeys([_LAYERED.sub("", file.stem), file.stem])
    return next(filter(None, (file.beside(f"{stem}_{kind}.txt") for stem in stems)), None)


def _node_types(edges: Edges, job: Job) -> list[str | None]:
    """A column of the table of nodes: nodes.csv beside edges.csv, or NAME-nodes.csv."""
    file, stem = job.file, _EDGES.sub("", job.file.stem)
    titles = [f"{stem}{mark}nodes{file.suffix}" for mark in ("_", "-", ".", " ", "")]
    found = [*map(file.beside, [*titles, f"nodes{file.suffix}"]), _multiplex_file("nodes", file)]
    if (table := next(filter(None, found), None)) is None:
        raise ValueError(
            f"its nodes' types need a table beside it, such as {titles[0].lstrip('_')}"
        )
    header, rows = _read_table(table, job)
    column = _column_of(str(job.options.node_type), header, table)
    labels = set(map(str, edges.labels))
    # The ids are in the column that holds most of the edges' labels.
    key = max(
        range(len(header)),
        key=lambda i: len(labels.intersection(x for r in rows for x in r[i : i + 1])),
    )
    types = {row[key]: row[column] for row in rows if len(row) > max(key, column)}
    return [types.get(str(label)) or None for label in edges.labels]


def _read_table(file: File, job: Job) -> tuple[list[str], list[list[str]]]:
    text = job.text_of(file).removeprefix(b"#")
    with blaming(file.name):
        delimiter = "," if file.beside("gprops.csv") else split_first_rows(text, None, "", "")[0]
        # Netzschleuder escapes a quote with a backslash.
        rows = [row[2] for row in Splitter(text.replace(b'\\"', b'""'), delimiter, "")]
        if not rows:
            raise ValueError("it is empty")
    return rows[0], rows[1:]


def _column_of(name: str, header: list[str], file: File) -> int:
    plain = [names.plain(title) for title in header]
    if names.plain(name) not in plain:
        raise ValueError(f"{file.name} has no column {name!r}; it has {', '.join(header[:20])}")
    return plain.index(names.plain(name))
