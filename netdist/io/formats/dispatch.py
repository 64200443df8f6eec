"""Hand a file to the parser of its format, or refuse the format by its name."""

import re
from collections.abc import Callable

from netdist.io import orca
from netdist.io.formats import (
    arrays,
    gml,
    graph6,
    lines,
    market,
    markup,
    matlab,
    node_link,
    pajek,
    tu,
)
from netdist.io.parsed import Job, Parts
from netdist.io.sources.files import strip_marks
from netdist.io.tables import delimited, excel

PARSERS: dict[str, Callable[[bytes, Job], Parts]] = {
    "gml": gml.read_gml,
    "json": node_link.read_json,
    "pajek": pajek.read_pajek,
    "leda": lines.read_leda,
    "sif": lines.read_sif,
    "adjlist": lines.read_adjlist,
    "metis": lines.read_metis,
    "mtx": market.read_matrix_market,
    "graph6": graph6.read_graph6,
    "orca": orca.read_orca,
    "tu": tu.read_tu,
}
"""The text formats that are not tables or XML."""

# These have no sure sign inside. A ".net" or ".mtx" without its sign is often a plain list.
SUFFIXES = {".sif": "sif", ".adjlist": "adjlist", ".gml": "gml", ".metis": "metis"}
SUFFIXES |= dict.fromkeys([".g6", ".s6", ".d6", ".graph6", ".sparse6"], "graph6")
SUFFIXES |= {".lgl": "LGL", ".tgf": "TGF", ".col": "DIMACS", ".clq": "DIMACS", ".tntp": "TNTP"}
XML = re.compile(rb"\s*<(?:\?xml|!--|!DOCTYPE|graphml|gexf|graph\s|html)", re.IGNORECASE)
SIGNS = re.compile(
    rb"\s*+(?P<mtx>%%?MatrixMarket)"
    rb"|\s*+(?P<multinet>#(?:TYPE\s+multi|(?:VERSION|LAYERS|ACTORS|ACTOR ATTRIBUTES)[ \t]*[\r\n]))"
    rb"|(?P<multiline>#[^\r\n]*+\s++# GMT [^\r\n]*+\s++#[^\r\n]*+\s++(?:\S++ \d++\s++)++\S++ \{)"
    rb"|(?P<pajek>(?:[^\r\n]*+[\r\n]++){0,20}?[ \t]*\*(?:vertices\s+\d|network\b))"
    rb"|(?:[#%][^\r\n]*+|\s)*+(?:"
    rb"(?P<commented_pajek>\*(?:vertices|network)\b)"
    rb"|(?P<leda>LEDA\.GRAPH)"
    rb"|(?P<gml>(?:(?:Creator|Version)\s[^\r\n]*+\s++)*+graph\s*+\[)"
    rb"|(?P<graph6>>>(?:graph|sparse|digraph)6<<)"
    rb'|(?P<json>\{\s*+"|\[\s*+[\[{])'
    rb"|(?P<DOT>(?:/\*[^*]*+\*/\s*+)?(?:strict\s+)?(?:di)?graph\b[^\r\n{]*+\s*+\{)"
    rb"|(?P<DL>dl[\s,]+n[rm]?\s*=)"
    rb"|(?P<DIMACS>(?:c\b[^\r\n]*+\s++)*+p[ \t]+(?:edges?|col|sp|max|min|tw|td)[ \t]+\d+[ \t]+\d)"
    rb"|(?P<gSpan>t(?:[ \t]+#)?(?:[ \t]+-?\d+)++[^\r\n]*+\s++v[ \t]+\d)"
    rb"|(?P<GDF>nodedef>)|(?P<VNA>\*(?:node|tie) data)|(?P<TLP>\(tlp\b)|(?P<RDF>@prefix\s)"
    rb"|(?P<GEDCOM>0 HEAD\b)|(?P<LFS>version https://git-lfs))",
    re.IGNORECASE,
)
NEIGHBOURS = re.compile(rb"\s*+(?:\w++:(?:[ \t]++\w++)*+[ \t]*+[\r\n]\s*+){3}(?:\w++:|\Z)")
"""Rows such as "1: 2 3"."""
UNREAD = {
    "DOT": "Graphviz DOT",
    "DL": "UCINET DL",
    "gSpan": "in the t/v/e format of gSpan",
    "multinet": "in the sections of multinet",
    "multiline": "NetworkX's multiline adjacency list",
    "GDF": "GUESS GDF",
    "VNA": "NetDraw VNA",
    "TLP": "Tulip TLP",
    "OGB": "an OGB data set, whose graphs num-edge-list.csv sets apart",
    **{name: name for name in ("LGL", "TGF", "DIMACS", "RDF", "GEDCOM", "TNTP")},
}
UNREAD_BINARY = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file",
    b"\x80": "a pickle",
    b"\x89HDF": "HDF5",
    b"PAR1": "Parquet",
    b"ARROW1": "Arrow or Feather",
    b"SQLite format": "an SQLite database",
    "\N{CUP ON BLACK SQUARE} gt".encode(): "in graph-tool's format",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!": "a RAR archive",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"%PDF": "a PDF document",
    **dict.fromkeys([b"RDX", b"X\n\0\0"], "R data"),
}
UNREAD_ZIPS = {b"data.pkl": "a PyTorch pickle", b"opendocument": "an OpenDocument file"}


def parse(job: Job) -> Parts:
    file, name = job.file, job.options.format
    data = file.read_bytes()
    if parser := _binary_parser(data, job):
        return parser(data, job)
    is_xml = name is None and (XML.match(strip_marks(data[:400])) or file.suffix == ".graphml")
    if is_xml or name in ("graphml", "gexf"):
        return markup.read_xml(data, job)
    data = job.text(data)
    name = name or _text_format(data, job)
    if name == "LFS":
        raise ValueError("it is a Git LFS pointer, not the data; run git lfs pull")
    if name in UNREAD:
        raise _unread(UNREAD[name])
    return PARSERS.get(name or "", delimited.read_table)(data, job)


def _binary_parser(data: bytes, job: Job) -> Callable[[bytes, Job], Parts] | None:
    name, is_zip = job.options.format, data.startswith(b"PK\x03\x04")
    if is_zip and (job.file.suffix in (".xlsx", ".xlsm") or b"xl/work" in data):
        return excel.read_workbook
    if b"\0" in data[:4096]:
        kinds = [kind for sign, kind in UNREAD_ZIPS.items() if is_zip and sign in data[:200]]
        kinds += [kind for magic, kind in UNREAD_BINARY.items() if data.startswith(magic)]
        if kinds:
            raise _unread(kinds[0])
    if name == "numpy" or is_zip or data.startswith(b"\x93NUMPY"):
        return arrays.read_numpy
    is_matlab = data.startswith(b"MATLAB ") or job.file.suffix == ".mat"
    return matlab.read_matlab if name == "mat" or (is_matlab and b"\0" in data[:200]) else None


def _text_format(data: bytes, job: Job) -> str | None:
    file = job.file
    if sign := SIGNS.match(data):
        return str(sign.lastgroup).removeprefix("commented_")
    if tu.companion(file, "graph_indicator"):
        return "tu"
    if file.stem == "edge" and file.beside("num-edge-list.csv"):
        return "OGB"
    if file.suffix.endswith("graph") and lines.is_metis(data):
        return "metis"
    if market.lacks_only_banner(data, file.suffix == ".mtx"):
        return "mtx"
    if NEIGHBOURS.match(data):
        return "adjlist"
    return SUFFIXES.get(file.suffix)


def _unread(kind: str) -> ValueError:
    return ValueError(f"it is {kind}, which is not read; save it as GraphML, CSV or .xlsx")
