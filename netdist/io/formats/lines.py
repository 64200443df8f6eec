"""Formats with a record a line: LEDA, METIS, SIF and NetworkX's adjacency lists."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

import numpy as np

from netdist._core.text.cells import Splitter
from netdist.io.errors import RowError
from netdist.io.formats.records import parse_weight
from netdist.io.parsed import Edges, Job, Numbered, Parts, is_count
from netdist.io.tables.delimiters import split_first_rows

_LEDA_NODE = re.compile(r"\|\{(.*)\}\|")
_LEDA_EDGE = re.compile(r"(\d+)\s+(\d+)\s+\d+\s+\|\{(.*)\}\|")
_LEDA_NUMBERS = ("int", "long", "short", "float", "double")


def node_position(text: str, n: int, line: int) -> int:
    if not (is_count(text) and 1 <= int(text) <= n):
        raise RowError(line, f"{text[:40]!r} is not a node number from 1 to {n:,}")
    return int(text) - 1


def labels_or_numbers(labels: list[str], job: Job) -> Sequence[str]:
    if job.options.label != "id" and len(set(labels)) == len(labels):
        return tuple(labels)
    if job.options.label != "id":
        job.note("nodes go by number, since some share a label")
    return Numbered.counting(1, len(labels))


def read_leda(data: bytes, job: Job) -> Parts:
    job.report.format, job.report.weights = "LEDA", "the edges' values"
    job.refuse_named_weight()
    numbered = ((i, line.decode().strip()) for i, line in enumerate(data.splitlines(), 1))
    lines = ((i, line) for i, line in numbered if line and not line.startswith("#"))
    _, _, edge_type = (_expect(lines, kind)[1][0] for kind in (r"LEDA\.GRAPH", ".+", ".+"))
    size = _expect(lines, r"-[12]|\d{1,18}", "-1, -2 or the number of nodes")[1][0]
    directed = {"-1": True, "-2": False}.get(size)  # old files do not say
    if directed is not None:
        size = _expect(lines, r"\d{1,18}", "the number of nodes")[1][0]
    labels = [_expect(lines, _LEDA_NODE, "|{label}|")[1][1] or str(i + 1) for i in range(int(size))]
    ends, values = [], []
    for _ in range(int(_expect(lines, r"\d{1,18}", "the number of edges")[1][0])):
        line, match = _expect(lines, _LEDA_EDGE, "source target reverse |{value}|")
        ends.append([node_position(match[i], len(labels), line) for i in (1, 2)])
        if edge_type in _LEDA_NUMBERS and job.options.weight is not None:
            values.append(parse_weight(match[3] or "1", line))
    if extra := next(lines, None):
        raise RowError(extra[0], "it has more edges than it declares")
    sources, targets = np.array(ends, np.int32).reshape(-1, 2).T
    weights = np.array(values) if any(values) else None  # 0 throughout is LEDA's "no value"
    return {"": Edges(labels_or_numbers(labels, job), sources, targets, weights, directed)}


def _expect(
    lines: Iterator[tuple[int, str]], pattern: str | re.Pattern[str], what: str = "LEDA's header"
) -> tuple[int, re.Match[str]]:
    number, line = next(lines, (0, ""))
    if not number:
        raise ValueError(f"it is cut short: expected {what}")
    if not (match := re.fullmatch(pattern, line)):
        raise RowError(number, f"expected {what}, found {line[:60]!r}")
    return number, match


def is_metis(data: bytes) -> bool:
    """Whether a ".graph" file is no plain list: its rows differ in width, or fit its first."""
    lines = _metis_lines(data)
    if not lines or not 2 <= len(sizes := lines[0][1]) <= 4 or not all(map(is_count, sizes)):
        return False
    rows = [cells for _, cells in lines[1:] if cells]
    is_even = all(len(cells) == len(sizes) for cells in rows)
    return not is_even or (len(rows) == int(sizes[0]) and sum(map(len, rows)) == 2 * int(sizes[1]))


def _metis_lines(data: bytes) -> list[tuple[int, list[str]]]:
    """A blank line is a node without neighbours."""
    numbered = enumerate(data.decode().splitlines(), 1)
    lines = [(i, line.split()) for i, line in numbered if not line.lstrip().startswith("%")]
    return list(dropwhile(lambda line: not line[1], lines))


def read_metis(data: bytes, job: Job) -> Parts:
    """A line "nodes edges [flags [count]]", then each node's neighbours, counted from 1."""
    job.report.format, job.report.weights = "METIS", "the edges' weights"
    job.refuse_named_weight()
    (line, sizes), *rows = _metis_lines(data) or [(1, [])]
    if not 2 <= len(sizes) <= 4 or not all(map(is_count, sizes)):
        raise RowError(line, "expected METIS's numbers of nodes and of edges")
    n, m, flags, n_node_weights = map(int, [*sizes, *["0", "1"][len(sizes) - 2 :]])
    # The digits of the flags say whether there are sizes of nodes, their weights, and edge weights.
    skipped, stride = flags // 100 + flags // 10 % 10 * n_node_weights, 1 + bool(flags % 10)
    ends, weights = [], []
    for node, (line, cells) in enumerate(rows):
        if cells and (node >= n or (len(cells) - skipped) % stride):
            raise RowError(line, f"this does not fit METIS's first line, {' '.join(sizes)!r}")
        ends += [(node, node_position(cell, n, line)) for cell in cells[skipped::stride]]
        weights += [parse_weight(cell, line) for cell in cells[skipped + 1 :: 2] if stride > 1]
    sources, targets = np.array(ends, np.int32).reshape(-1, 2).T
    if (found := int(np.count_nonzero(sources <= targets))) != m and len(ends) != 2 * m:
        raise ValueError(f"it declares {m:,} edges in METIS's way, but lists {found:,}")
    values = np.array(weights) if stride > 1 else None
    return {"": Edges(Numbered.counting(1, n), sources, targets, values, False)}


def read_sif(data: bytes, job: Job) -> Parts:
    """Rows "node relation node ...", or a node alone. With any tab, only tabs set cells apart."""
    job.report.format = "SIF"
    return {"": _read_neighbours(Splitter(data, "\t" if b"\t" in data else " ", ""), 2, job)}


def read_adjlist(data: bytes, job: Job) -> Parts:
    """Rows "node neighbour ...", perhaps with a colon after the node."""
    job.report.format = "adjacency list"
    if re.search(rb"[ \t,]\{(?:\}|')", data):
        raise ValueError("it is a multiline adjacency list, which is not read; save it as GraphML")
    options = job.options
    found = split_first_rows(data, options.delimiter, options.comments, job.file.suffix)[0]
    rows = Splitter(data, options.delimiter or found.replace("|", " "), options.comments)
    if options.header:
        next(rows, None)
    return {"": _read_neighbours(rows, 1, job)}


def _read_neighbours(rows: Splitter, first: int, job: Job) -> Edges:
    job.refuse_named_weight()
    place: dict[str, int] = {}
    ends = []
    for line, _, cells, _ in rows:
        if 1 < len(cells) <= first or not all(cells):
            raise RowError(line, f"a cell is missing from {' '.join(cells)[:60]!r}")
        source = place.setdefault(cells[0].removesuffix(":"), len(place))
        ends += [(source, place.setdefault(cell, len(place))) for cell in cells[first:]]
    sources, targets = np.array(ends, np.int32).reshape(-1, 2).T
    return Edges(tuple(place), sources, targets)
