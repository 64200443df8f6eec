"""Graphs in JSON: node-link data, as NetworkX and D3 write it, and Cytoscape's elements.

NetworkX's readers need to be told the dialect, and merge parallel edges unless a flag is set.
"""

import json
import re
from typing import Any

from netdist._utils.errors import InputError
from netdist.io.errors import RowError
from netdist.io.formats.records import Attributes, Records, to_parts
from netdist.io.frames import parse_frame
from netdist.io.names import WEIGHT, named_ends
from netdist.io.parsed import Job, Parts
from netdist.io.sources.files import JSON_LINES

_ENDS = ("source", "target", "from", "to")


def read_json(data: bytes, job: Job) -> Parts:
    job.report.format = "JSON"
    whole = _load(data, job)
    first = whole[0] if isinstance(whole, list) and whole else None
    if isinstance(first, dict) and "data" in first and not _is_graph(first):
        whole = {"elements": whole}
    elif isinstance(first, dict) and not _is_graph(first) and _names_ends(first, job):
        return _read_rows(whole, job)
    elif isinstance(whole, dict) and isinstance(whole.get("graphs"), list):  # JSON Graph Format
        whole = whole["graphs"]
    if _is_graph(whole):
        found = {"": whole}
    else:
        entries = whole.items() if isinstance(whole, dict) else enumerate(_as_list(whole))
        found = {str(name): value for name, value in entries if _is_graph(value)}
    if not found:
        raise InputError(
            'it is JSON, but neither node-link data with "nodes" and "links" or "edges", nor '
            'Cytoscape\'s with "elements", nor records with "source" and "target"; '
            "save it as one of those, or as GraphML"
        )
    return to_parts([_to_records(name, graph) for name, graph in found.items()], job)


def _load(data: bytes, job: Job) -> Any:
    if job.file.suffix in JSON_LINES:
        data = b"[%s]" % re.sub(rb"(?<=\})(?=\s*\n\s*\{)", b",", data)
    try:
        # Numbers stay text, as in any other format, so that labels are as the file writes them.
        return json.loads(data, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = f"the JSON is damaged or cut short: {error.msg}"
        if error.msg == "Extra data":
            problem = "more follows the JSON; if it has a record to a line, name the file .jsonl"
        raise RowError(error.lineno, problem) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None


def _names_ends(row: dict[str, Any], job: Job) -> bool:
    return job.options.source_column in row or named_ends(list(row)) is not None


def _read_rows(rows: list[Any], job: Job) -> Parts:
    """A record for each edge, as pandas writes them, is a table like any other."""
    import pandas

    frame = pandas.DataFrame(list(map(_attributes, rows)), dtype=object)
    parts = parse_frame(frame.mask(frame.isin(["", "NaN"])), job)
    job.report.format = "JSON"
    return parts


def _is_graph(value: Any) -> bool:
    keys = value.keys() if isinstance(value, dict) else set()
    lists = (value[key] for key in ("links", "edges") if key in keys)
    return "elements" in keys or any("nodes" in keys or _lists_edges(x) for x in lists)


def _lists_edges(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and len(first.keys() & _ENDS) == 2


def _to_records(name: str, graph: dict[str, Any]) -> Records:
    # JSON Graph Format, which keys the nodes by id, is directed unless it says otherwise.
    directed = graph.get("directed", isinstance(graph.get("nodes"), dict) or None)
    options = graph.get("options")
    if isinstance(options, dict) and options.get("type") in ("directed", "undirected"):
        directed = options["type"] == "directed"  # as graphology writes it
    records = Records(name, directed if isinstance(directed, bool) else None)
    nodes, edges = _nodes_and_edges(graph)
    # D3's older files give the ends as positions in the list of nodes.
    by_position = not any("id" in node or "key" in node for node in nodes)
    names = {node.get("name") for node in nodes}
    by_name = by_position and all(edge.get("source") in names for edge in edges)
    for position, node in enumerate(nodes):
        key = str(position) if by_position else node.get("id", node.get("key"))
        records.add_node(node.get("name") if by_name else key, node)
    for edge in edges:
        ends = {"source": edge.get("from"), "target": edge.get("to")} | edge
        records.add_edge(0, {key: end for key, end in ends.items() if end is not None}, None, edge)
    return records


def _nodes_and_edges(graph: dict[str, Any]) -> tuple[list[Attributes], list[Attributes]]:
    elements = graph.get("elements", graph)
    if not isinstance(elements, dict):  # Cytoscape.js also takes one list of both
        both = list(map(_attributes, _as_list(elements)))
        elements = {"edges": [x for x in both if "source" in x]}
        if listed := [x for x in both if "source" not in x]:
            return listed, elements["edges"]
    nodes, edges = elements.get("nodes"), elements.get("links", elements.get("edges"))
    edges = list(map(_attributes, _as_list(edges)))
    if isinstance(nodes, dict):  # by id
        nodes = [_attributes(node) | {"id": key} for key, node in nodes.items()]
    elif "nodes" not in elements:
        nodes = list(dict.fromkeys(e[end] for e in edges for end in _ENDS if end in e))
    return list(map(_attributes, _as_list(nodes))), edges


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, list | None):
        raise ValueError(f"expected a list of nodes or edges, not {str(value)[:40]!r}")
    return value or []


def _attributes(record: Any) -> Attributes:
    if isinstance(record, str):
        return {"id": record}
    if not isinstance(record, dict):
        raise ValueError(f"expected a node or an edge, not {str(record)[:40]!r}")
    record = record["data"] if isinstance(record.get("data"), dict) else record
    if isinstance(record.get("attributes"), dict):
        record = record["attributes"] | record
    # A weight of null is missing, where an edge without the key has the default weight.
    return {
        key: "" if value is None else _as_text(value)
        for key, value in record.items()
        if value is not None or WEIGHT.fullmatch(key.lower())
    }


def _as_text(value: Any) -> str:
    """A list stands for a tuple, such as a node of a grid."""
    return f"({', '.join(map(str, value))})" if isinstance(value, list) else str(value)
