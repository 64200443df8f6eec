"""Which files of a folder are no networks: documents, tables of nodes, and netdist's own output."""

import os
import re
from typing import NamedTuple

from netdist.io.names import (
    GRAPH,
    GROUP,
    LAYER,
    MULTIPLEX_NAME,
    TIME,
    is_node_table,
    matching,
    named_ends,
)
from netdist.io.sources.files import ARCHIVES, JSON_LINES, File

NETWORK_SUFFIXES = frozenset([
    ".graphml", ".gexf", ".gml", ".net", ".paj", ".gw", ".sif", ".adjlist", ".edgelist", ".edges",
    ".el", ".ncol", ".mtx", ".mat", ".npy", ".npz", ".g6", ".s6", ".d6", ".graph6", ".sparse6",
    ".graph", ".metis", ".mpx", ".cyjs", ".orca",
])  # fmt: skip
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".xlsx", ".json", *ARCHIVES)
_OTHER_SUFFIX = re.compile(
    r"\.(md|rst|pdf|docx?|pptx?|html?|png|jpe?g|gif|svg|tiff?|eps|pyc?|ipynb|r|rmd|m|sh|bat|log"
    r"|bib|tex|ya?ml|toml|ini|cfg|db|entry|bak|tmp|lnk|url|cff|md5|sha256|nii|clu|vec|per|cls|node)"
)
_DOCUMENT = re.compile(
    r"(.*[\W_])?read_?me(\b|_).*|(licen[cs]e|copying|changelog)(\b|_).*|citation|makefile"
    r"|(fdl|l?gpl)-[\d.]+",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(
    r"sources|notes?|participants|subjects|meta(data)?|(node_?)?labels|groups|nodes|layers|classes"
    r"|info|references?",
    re.IGNORECASE,
)
_ATTRIBUTES = re.compile(
    r"(.+?)[-_. ](.*[-_. ])?(node_?)?(nodes?|labels|attributes|features|communities|names|coords"
    r"|coordinates|metadata|target)",
    re.IGNORECASE,
)
_NODE_HINT = re.compile(r"nodes?$|attrib|metadata|names$|coord|centres$", re.IGNORECASE)
_DELIMITER = re.compile(r"[,;\t]")
_LABEL_FILE = re.compile(r"(.+)_(nodes|layers|layout|config)")
_TU_FILE = re.compile(r"(.+)_(?:graph|node|edge)_(?:indicator|labels|attributes)")
_KONECT_FILE = re.compile(r"(?:meta|ent|rel|README)\.([^.]+).*")
_JSON_GRAPH = re.compile(rb'"(nodes|links|edges|elements)"\s*:\s*[\[{]')
_JSON_KEY = re.compile(rb'"([^"]{1,60})"\s*:')
_OUR_TABLE = re.compile(
    rb"graph_a,graph_b,|[a-z,]+,(orbit|graphlet)_0,|(graph,)?distance,0,1"
    rb"|(graph,)?node,(n|hd|cl|cn|cb)\d+,"
    rb"|(source,target|node|feature),statistic,p_value|(method|component),[\w,]+,p_value"
)
_ROW_PER_GRAPH = re.compile(rb",([^,\n]+),[^\n]+\n\1,0\.0,|graph,")
"""How our square table of distances starts, and our table of features."""


class Verdict(NamedTuple):
    why: str
    is_sure: bool = True
    """False if only its name speaks against the file."""


class Neighbours(NamedTuple):
    """What is known of the files that were found together."""

    stems: set[str]
    folders: set[str]
    """The names of the folders beside them, and of what lies in those."""
    networks: set[str]
    """The stems of those whose suffix is a network's."""
    has_collection: bool
    """Whether one of them seems to hold many graphs, which are not named after files."""
    n_inputs: int
    """How many of them are neither outputs nor documents."""
    outputs: set[str]
    """The real paths that the running command will write."""

    @classmethod
    def of(cls, files: list[File], folders: set[str], outputs: set[str]) -> "Neighbours":
        stems = {name for file in files for name in (file.stem, konect_name(file)) if name}
        several = any(MULTIPLEX_NAME.search(stem) or _TU_FILE.fullmatch(stem) for stem in stems)
        several = several or (len(files) == 2 and any(map(_may_hold_several, files)))
        inputs = [
            file
            for file in (files if outputs else [])
            if not (_OTHER_SUFFIX.fullmatch(file.suffix) or _DOCUMENT.fullmatch(file.stem))
            and not (_DESCRIPTION.fullmatch(file.stem) or os.path.realpath(str(file)) in outputs)
        ]
        networks = {file.stem for file in files if file.suffix in NETWORK_SUFFIXES}
        return cls(stems, folders, networks, several, len(inputs), outputs)


def _may_hold_several(file: File) -> bool:
    """Whether this is a workbook, a bundle of arrays, or a list with a column for the graph."""
    if file.suffix in (".xlsx", ".npz", ".g6", ".s6"):
        return True
    header = re.split(r"[,;\t ]", "".join(file.head().decode(errors="replace").splitlines()[:1]))
    splits = any(matching(kind, header[:20]) for kind in (GRAPH, LAYER, TIME, GROUP))
    return splits and named_ends(header[:20]) is not None


def konect_name(file: File) -> str | None:
    """NAME, if this is KONECT's out.NAME."""
    is_ordinary = _OTHER_SUFFIX.fullmatch(file.suffix) or file.suffix in _TABLE_SUFFIXES
    if not file.name.startswith("out.") or is_ordinary or file.suffix in NETWORK_SUFFIXES:
        return None
    return file.name.removeprefix("out.") or None


def _why_json_is_skipped(head: bytes) -> Verdict | None:
    if _JSON_GRAPH.search(head):
        return None
    keys = [key.decode(errors="replace") for key in _JSON_KEY.findall(head.partition(b"}")[0])]
    is_list = head.lstrip().startswith(b"[")
    if (is_list or re.search(rb"\}\s*\{", head)) and named_ends(keys):
        return None  # a record for each edge
    return Verdict("JSON without nodes or edges", is_sure=not (is_list and keys))


def why_skipped(file: File, neighbours: Neighbours) -> Verdict | None:
    """None if the file is to be read."""
    if file.name.startswith((".", "~$")) or file.name.endswith("~"):
        return Verdict("hidden or temporary")
    if file.suffix in NETWORK_SUFFIXES or file.suffix in ARCHIVES or konect_name(file):
        return None
    if owner := _part_of(file, neighbours.stems):
        return Verdict(f"part of {owner}")
    if _OTHER_SUFFIX.fullmatch(file.suffix):
        return Verdict("no network, by its name")
    if file.suffix in (".json", *JSON_LINES):
        return _why_json_is_skipped(file.head())
    describes = _is_named_as_description(file, neighbours)
    hints = _NODE_HINT.search(file.stem) or (
        file.suffix == ".txt" and file.stem in neighbours.networks
    )
    is_document = _DOCUMENT.fullmatch(file.stem)
    if not (
        describes or hints or is_document or (file.suffix in (".csv", ".tsv") and neighbours.stems)
    ):
        return None
    head = file.head()
    if _OUR_TABLE.match(head):
        return Verdict("a table of netdist's results")
    lines = re.split(r"[\r\n]+", head.decode(errors="replace"), maxsplit=20)[:20]
    rows = list(map(_DELIMITER.split, lines))
    if len(rows[0]) > 1 and named_ends(rows[0]):
        return None
    if is_document:
        return Verdict("no network, by its name")
    has_company = len(neighbours.stems) > 1 or neighbours.folders
    verdict = _by_content(file, head, rows, neighbours) if has_company else None
    if not verdict and (describes or (hints and _lists_nodes_or_prose(lines))):
        return Verdict("no network, by its name", _has_edges_beside(file, neighbours.stems))
    return verdict


def _is_named_as_description(file: File, neighbours: Neighbours) -> bool:
    """Whether this is such as "groups.csv", or "net-labels.txt" beside "net.txt"."""
    if (attributes := _ATTRIBUTES.fullmatch(file.stem)) is None:
        return _DESCRIPTION.fullmatch(file.stem) is not None
    ends = ("", "_edge", "_edges", "-edges", "_EDGES", "-EDGES")
    return any(attributes[1] + end in neighbours.stems for end in ends) or bool(
        _DESCRIPTION.fullmatch(file.stem)
    )


def _has_edges_beside(file: File, stems: set[str]) -> bool:
    """Whether this is such as "nodes.csv" beside "edges.csv"."""
    stem = file.stem.lower()
    others = {re.sub("nodes?", word, stem) for word in ("edge", "edges", "links", "edgelist")} - {
        stem
    }
    return any(name.lower() in others for name in stems)


def _lists_nodes_or_prose(lines: list[str]) -> bool:
    """Whether every line starts with another word, as the rows of an edge list do not."""
    firsts = [re.split(r"[,;\s]", line.strip())[0] for line in lines if line.strip()]
    is_prose = len({len(line.split()) for line in lines if len(line.split()) > 5}) > 2
    return is_prose or len(set(firsts)) == len(firsts) > 8


def _part_of(file: File, stems: set[str]) -> str | None:
    """The download that this file comes with, if the file of its edges is there too."""
    label = _LABEL_FILE.fullmatch(file.stem) if file.suffix == ".txt" else None
    if label and (
        any(label[1] + end in stems for end in ("_multiplex", "_multilayer"))
        or file.beside(f"{label[1]}.edges")
    ):
        return "a multiplex file"
    names = (file.stem[: cut.start()] for cut in re.finditer("_", file.stem))
    is_tu = any({f"{name}_A", f"{name}_graph_indicator"} <= stems for name in names)
    if is_tu and file.suffix == ".txt" and not file.stem.endswith("_A"):
        return "a TU data set"
    if (konect := _KONECT_FILE.fullmatch(file.name)) and file.siblings(f"out.{konect[1]}"):
        return "a KONECT download"
    if file.stem in ("nodes", "gprops") and {"edges", "gprops"} <= stems:
        return "a Netzschleuder download"
    if file.stem != "edge" and {"edge", "num-edge-list"} <= stems:
        return "an OGB data set"
    return None


def _by_content(
    file: File, head: bytes, rows: list[list[str]], neighbours: Neighbours
) -> Verdict | None:
    """Spot a table of nodes, or one whose rows each start with another file's name."""
    if is_node_table(rows[0]):
        return Verdict("a table of nodes")
    firsts = [row[0].strip("\"' \r") for row in rows[1:] if len(row) > 1]
    if len(set(firsts)) < len(firsts):
        return None
    looks_ours = bool(_ROW_PER_GRAPH.match(head) and not file.stem.isdecimal())
    if not firsts and head.startswith(b","):  # the header of thousands of graphs fills the head
        firsts, looks_ours = rows[0][1:20], not file.stem.isdecimal()
    named = list(filter(None, (_named_file(first, neighbours) for first in firsts)))
    is_own_node = file.stem in named or (looks_ours and file.stem in rows[0])
    has_words = any(not name.isdecimal() for name in named)
    if named and not is_own_node:
        if len(named) == len(firsts) and (looks_ours or (has_words and len(named) > 1)):
            return Verdict("a table about the other files")
        if looks_ours and has_words:  # some of those have gone since
            return Verdict("a table of netdist's results, it seems", 2 * len(named) >= len(firsts))
    if looks_ours and _is_only_table(file, neighbours):
        is_output = os.path.realpath(str(file)) in neighbours.outputs
        is_full = rows[1:] and rows[1].count("0.0") <= 1 + len(rows[1]) // 4
        has_source = neighbours.has_collection or (is_output and neighbours.n_inputs == 1)
        if has_source and (is_full or is_output):
            return Verdict("a table of netdist's results, it seems", is_output)
    return None


def _named_file(cell: str, neighbours: Neighbours) -> str:
    """The file or folder that this cell names, or of one of whose graphs; else ""."""
    start = cell.partition("/")[0]
    if start in neighbours.folders or start in neighbours.stems:
        return start
    return stem if "." in cell and (stem := File(cell).stem) in neighbours.stems else ""


def _is_only_table(file: File, neighbours: Neighbours) -> bool:
    """Whether no neighbour is a matrix of the same kind, as in a folder of connectomes."""
    siblings = (file.beside(f"{stem}.csv") for stem in neighbours.stems)
    return not any(
        other.head().startswith(b",") and os.path.realpath(str(other)) not in neighbours.outputs
        for other in siblings
        if other and other.stem != file.stem
    )
