"""Pajek's networks and project files. Each relation of a network is a graph of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from netdist._core.text.cells import Splitter
from netdist.io.errors import RowError
from netdist.io.formats.lines import labels_or_numbers, node_position
from netdist.io.formats.records import parse_weight
from netdist.io.parsed import Edges, Job, Numbered, Parts, is_count, part_names
from netdist.io.sources.files import line_at
from netdist.io.sources.limits import check_declared_nodes
from netdist.io.tables.values import is_number

_START = re.compile(
    rb"(?:\A|[\r\n])[ \t]*(\*(?:vertices|network|partition|vector)\b)", re.IGNORECASE
)
"""Whatever stands above this is a title."""
_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
_NODE_LISTS = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")


@dataclass
class _Relation:
    title: str = ""
    rows: list[tuple[int, int, float, bool]] = field(default_factory=list)
    """Source, target, weight, and whether it is an arc."""
    has_arcs: bool = False


@dataclass
class _Network:
    name: str
    n: int
    first_mode: int
    """How many nodes the first side of a two-mode network has, or 0."""
    labels: dict[int, str] = field(default_factory=dict)
    partitions: dict[str, list[str]] = field(default_factory=dict)
    relations: dict[str, _Relation] = field(default_factory=dict)
    """By number, and "" for the edges that have none."""
    section: str = "*vertices"
    relation: str = ""
    matrix_rows: int = 0

    def open(self, section: str, rest: list[str]) -> None:
        """A line such as ``*Arcs :2 "avoids"``."""
        self.check_matrix()
        text = " ".join(rest)
        number, _, title = text[1:].strip().partition(" ") if text[:1] == ":" else ("", "", "")
        relation = self.relations.setdefault(number, _Relation())
        relation.title, relation.has_arcs = title or relation.title, section.startswith("*arcs")
        self.section, self.relation, self.matrix_rows = section, number, 0

    def check_matrix(self) -> None:
        if 0 < self.matrix_rows < (self.first_mode or self.n):
            raise ValueError("it is cut short: its matrix lacks rows")

    def add(self, cells: list[str], line: int, weighted: bool) -> None:
        if self.section == "*vertices":
            self.labels[node_position(cells[0], self.n, line)] = cells[len(cells) > 1]
            return
        number = self.relation
        if cells[0].endswith(":") and len(cells) > 1:  # "2: 1 4" is an edge of relation 2
            number, cells = cells[0][:-1], cells[1:]
        rows = self.relations.setdefault(number, _Relation()).rows
        is_arc = self.section.startswith("*arcs")
        if self.section == "*matrix":
            rows += self.matrix_row(cells, line)
        elif self.section.endswith("list"):  # Pajek ignores the sign of a number here
            node, *others = (node_position(cell.removeprefix("-"), self.n, line) for cell in cells)
            rows += [(node, other, 1, is_arc) for other in others]
        elif len(cells) < 2:
            raise RowError(line, "an edge needs two nodes")
        else:  # a word after the ends starts the drawing options
            given = len(cells) > 2 and (is_number(cells[2]) or (weighted and len(cells) == 3))
            weight = parse_weight(cells[2], line) if given and cells[2][:1] != "[" else 1
            source, target = (node_position(cell, self.n, line) for cell in cells[:2])
            rows.append((source, target, weight, is_arc))

    def matrix_row(self, cells: list[str], line: int) -> list[tuple[int, int, float, bool]]:
        if len(cells) != self.n - self.first_mode:
            raise RowError(line, f"expected {self.n - self.first_mode} numbers")
        self.matrix_rows += 1
        node = node_position(str(self.matrix_rows), self.first_mode or self.n, line)
        weights = enumerate((parse_weight(cell, line) for cell in cells), self.first_mode)
        return [(node, other, weight, True) for other, weight in weights if weight]

    def to_parts(self, job: Job) -> dict[str, Edges]:
        self.check_matrix()
        if not self.relations:
            raise ValueError("it is cut short: it has no *Edges or *Arcs")
        job.mutual_is_undirected |= self.matrix_rows > 0
        labels: Sequence[str] = Numbered.counting(1, self.n)
        if self.labels:
            labels = labels_or_numbers([self.labels.get(i, x) for i, x in enumerate(labels)], job)
        relations = {key: r for key, r in self.relations.items() if key or r.rows} or self.relations
        names = part_names([r.title or key or "0" for key, r in relations.items()])
        parts = [self.to_edges(relation, labels, job) for relation in relations.values()]
        return dict(zip(names, parts, strict=True))

    def to_edges(self, relation: _Relation, labels: Sequence[str], job: Job) -> Edges:
        table = np.array(relation.rows, float).reshape(-1, 4).T
        weights = table[2] if (table[2] != 1).any() else None
        edges = Edges.mixed(labels, table[:2], weights, table[3], relation.has_arcs)
        if len(types := self.partitions.get(str(job.options.node_type), [])) == self.n:
            edges.types = types
        if self.first_mode and job.options.bipartite:
            return edges.from_side(np.arange(self.n) >= self.first_mode)
        return edges


def read_pajek(data: bytes, job: Job) -> Parts:
    job.report.format, job.report.weights = "Pajek", "column 3"
    job.refuse_named_weight()
    networks = _read_networks(data, job.options.weight is not None)
    by_name = dict(zip(part_names([network.name for network in networks]), networks, strict=True))
    return {
        "/".join(filter(None, [name, relation])): edges
        for name, network in by_name.items()
        for relation, edges in network.to_parts(job).items()
    }


def _read_networks(data: bytes, weighted: bool) -> list[_Network]:
    networks: list[_Network] = []
    partitions: dict[str, list[str]] = {}  # the last network's, or else those of the first
    name, values = "", None  # values: those of a list about the nodes, while it is being read
    start = _START.search(data)
    offset = start.start(1) if start else 0
    for line, _, cells, _ in Splitter(data, " ", "%#", offset, line_at(data, offset)):
        word = cells[0].lower()
        if word == "*network":
            name, values = " ".join(cells[1:]), None
        elif word in _NODE_LISTS:
            values = partitions.setdefault(" ".join(cells[1:]), [])
        elif values is not None:  # it has a *Vertices line of its own
            values += [] if word.startswith("*") else cells
        elif word == "*vertices":
            counts = [int(cell) for cell in cells[1:3] if is_count(cell)]
            if not counts or sum(counts[1:]) > check_declared_nodes(counts[0]):
                raise RowError(line, "*Vertices needs the number of nodes")
            partitions = {} if networks else partitions
            networks.append(_Network(name, counts[0], sum(counts[1:]), partitions=partitions))
        elif networks and word in _SECTIONS:
            networks[-1].open(word, cells[1:])
        elif word.startswith("*") or not networks:
            raise RowError(line, f"{cells[0][:40]!r} is out of place in a Pajek file")
        else:
            networks[-1].add(cells, line, weighted)
    if not networks:
        raise ValueError("it is cut short: it has no *Vertices")
    return networks
