"""Nodes and edges with attributes, as GraphML, GEXF, GML and JSON list them."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from netdist._utils.errors import InputError, Option, Part
from netdist.io import names
from netdist.io.errors import RowError
from netdist.io.parsed import Edges, Job, Parts, part_names
from netdist.io.tables.gaps import ASK_DROPPING, GAP_MARKS
from netdist.io.tables.values import as_number

Attributes = dict[str, str]
DRAWN_LABEL = "NodeLabel"
"""The attribute under which the text that yEd draws on a node is kept."""
_NEVER_WEIGHTS = ("source", "target", "from", "to", "id", "label", "name", "key", "SUID")
_SERIAL = re.compile(r"(n\d+::)*n?\d+(\.0)?")  # yEd puts its groups' ids in front


@dataclass
class Records:
    """One graph. Its methods' errors leave the line to the caller."""

    name: str = ""
    directed: bool | None = None
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[tuple[int, str, str, bool | None, Attributes]] = field(default_factory=list)
    """Line (0 if unknown), source, target, own direction and attributes."""

    def add_node(self, key: str | None, attributes: Attributes) -> None:
        if key is None or key in self.nodes:
            raise ValueError(
                "a node has no id" if key is None else f"two nodes have the id {key!r}"
            )
        self.nodes[key] = attributes

    def add_edge(self, line: int, own: Attributes, directed: bool | None, more: Attributes) -> None:
        if "source" not in own or "target" not in own:
            raise ValueError("an edge lacks its source or its target")
        self.edges.append((line, own["source"], own["target"], directed, more))


def to_parts(graphs: list[Records], job: Job) -> Parts:
    if not graphs:
        raise ValueError("it holds no graph")
    by_name = dict(zip(part_names([graph.name for graph in graphs]), graphs, strict=True))
    return {name: _to_edges(by_name[name], job) for name in job.pick(by_name)}


def _to_edges(graph: Records, job: Job) -> Edges:
    place = {key: position for position, key in enumerate(graph.nodes)}
    key = _weight_attribute(graph, job)
    ends, weights, is_arc = [], [], []
    for line, source, target, directed, attributes in graph.edges:
        if job.options.weight and key is not None and attributes.get(key) in GAP_MARKS:
            if job.options.drop_missing:
                continue
            problem = f"the edge from {source!r} to {target!r} has no number for its {key!r}"
            raise _fault(line, problem, *ASK_DROPPING)
        for end in (source, target):
            if end not in place:
                raise _fault(line, f"an edge ends at {end!r}, which is no node")
            ends.append(place[end])
        is_arc.append(graph.directed if directed is None else directed)
        if key is not None:
            text = attributes.get(key, "1")
            # Weights that are not wanted only say which edges are absent, and may be anything.
            weights.append(
                parse_weight(text, line) if job.options.weight else as_number(text or "1") != 0
            )
    pairs = np.reshape(ends, (-1, 2)).T
    edges = Edges.mixed(_labels(graph, job), pairs, weights or None, is_arc, bool(graph.directed))
    edges.directed = None if graph.directed is None else edges.directed
    edges.parallel = graph.directed is not None
    if job.options.node_type is not None:
        edges.types = _node_attribute(graph, job.options.node_type)
    if job.options.bipartite and not edges.directed:
        sides = _node_attribute(graph, "bipartite", "type")
        return edges.from_side(np.array([as_number(str(side)) == 1 for side in sides]))
    return edges


def _node_attribute(graph: Records, *keys: str) -> list[str | None]:
    """Each node's value of the first of these attributes that any node has."""
    present = dict.fromkeys(key for attributes in graph.nodes.values() for key in attributes)
    if (key := next((key for key in keys if key in present), None)) is None:
        have = ", ".join(map(repr, list(present)[:12])) or "none"
        raise ValueError(f"no node has the attribute {keys[0]!r}; they have {have}")
    return [attributes.get(key) for attributes in graph.nodes.values()]


def _fault(line: int, *parts: Part) -> InputError:
    return RowError(line, *parts) if line else InputError(*parts)


def parse_weight(text: str, line: int) -> float:
    try:
        if math.isfinite(weight := float(text)) and "_" not in text:
            return weight
    except ValueError:
        pass
    raise _fault(line, f"the weight {text[:40]!r} is not a finite number")


def _weight_attribute(graph: Records, job: Job) -> str | None:
    wanted = job.options.weight or "weight"
    if not graph.edges:
        return None
    present = sorted(
        {key for *_, attributes in graph.edges for key in attributes if attributes[key]}
    )
    found = [key for key in present if key == wanted]
    for name in [str(wanted).lower(), "value"][: 1 + (wanted == "weight")]:
        found += [key for key in present if key.lower() == name]
    if found:
        job.report.weights = f"the attribute {found[0]!r}"
        return found[0]
    job.refuse_named_weight()
    others = [key for key in present if key not in _NEVER_WEIGHTS]
    if (named := names.matching(names.WEIGHT, others)) and job.options.weight:
        key = others[named[0]]
        job.doubt(f"ignored the edges' {key!r}; for weights, pass ", Option("weight", key))
    elif others:
        job.note(f"ignored the edges' {', '.join(others[:8])}")
    return None


def _labels(graph: Records, job: Job) -> tuple[str, ...]:
    """Names or labels where ids are mere serial numbers, so that nodes match across formats."""
    ids, asked = tuple(graph.nodes), job.options.label
    if asked == "id" or (asked is None and not all(map(_SERIAL.fullmatch, ids))):
        return ids
    usual = ("label", "name") if job.report.format != "GraphML" else ("name", "label", "Label")
    partial = []
    for key in (*usual, "_nx_name", DRAWN_LABEL) if asked is None else (asked,):
        labels = tuple(attributes.get(key, "") for attributes in graph.nodes.values())
        if all(labels) and len(set(labels)) == len(ids):
            if labels != ids:
                job.note(f"nodes go by their {key!r}, not their id")
            return labels
        if asked is not None:
            raise ValueError(f"not every node has a {asked!r} of its own")
        partial += [key] * any(labels)
    if partial:
        job.doubt(f"nodes go by id, since not every node has a {partial[0]!r} of its own")
    return ids
