"""What the names in a table's header mean. All matching ignores case and punctuation."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_EDGES = [
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "tgt"),
    ("src", "trg"), ("source", "destination"), ("ego", "alter"), ("bait", "prey"),
    ("head", "tail"), ("row", "col"), ("row", "column"), ("quelle", "ziel"), ("von", "nach"),
    ("origen", "destino"), ("origem", "destino"), ("desde", "hasta"),
    ("u", "v"), ("i", "j"),
]  # fmt: skip
_ARCS = [
    ("regulator", "target"), ("regulator", "regulated"), ("regulator", "gene"), ("tf", "target"),
    ("tf", "gene"), ("transcriptionfactor", "target"), ("mirna", "target"), ("kinase", "substrate"),
    ("ligand", "receptor"), ("presynaptic", "postsynaptic"), ("pre", "post"), ("predator", "prey"),
    ("resource", "consumer"), ("citing", "cited"), ("citer", "cited"), ("parent", "child"),
    ("sender", "receiver"), ("sender", "recipient"), ("follower", "followee"),
    ("follower", "followed"), ("origin", "destination"), ("origin", "dest"), ("start", "end"),
    ("exporter", "importer"), ("lender", "borrower"), ("winner", "loser"), ("cause", "effect"),
    ("upstream", "downstream"), ("predecessor", "successor"), ("supplier", "customer"),
    ("orig", "dest"), ("send", "receive"), ("infector", "infectee"), ("donor", "recipient"),
    ("giver", "receiver"), ("actor", "recipient"), ("actor", "receiver"), ("o", "d"),
]  # fmt: skip
_IN_COLUMN_ORDER = {"head", "predator", "resource"}
"""Authors differ on which way these run."""
_THING = (
    r"(?:node|vertex|vertice|gene|protein|interactor|actor|neuron|region|roi|species|user|author|person"
    r"|nodo|knoten|character|item|entity|name|symbol|label|id|uniprot|entrez|var|level|col|column"
    r"|index|idx|paper|patent|station|airport|country|city|zone|cell|account|identifier|case)"
)
_AFFIX = re.compile(rf"^{_THING}+(?=.)|(?<=.){_THING}+$")
_TWIN = re.compile(rf"((?:\w*{_THING}s?)|[vx])([1a0])")
_NEXT = {"0": "1", "1": "2", "a": "b"}

WEIGHT = re.compile(
    r"(edge|link)?(weights?|w|wt|values?|(combined|interaction)?score|strength|count|freq|frequency|n|corr"
    r"|correlation|r|rho|confidence|sign|synapses|nbr|visits|trips|passengers"
    r"|similarity|gewicht|poids|peso)"
)
SIGN = re.compile(r"(edge|link)?sign")
LAYER = re.compile(r"(from|to|source|target)?(layer|slice|snapshot)(id|name|from|to|[12])?")
GRAPH = re.compile(r"(graph|network|net)(id|name)?")
TIME = re.compile(
    r"t|ts|(unix|date)?time(stamp|step|point|set)?|step|date|day|week|month|year|wave|period"
)
INSTANT = re.compile(r"(start|begin|end|stop)(time|date)|onset|terminus")
GROUP = re.compile(r"(subject|participant|sample|condition|group|session|tissue|season)(id|name)?")
INDEX = re.compile(r"|unnamed0|index|idx|(edge|link|row|s?u)?id|link|row|no|nr|key")
NO_WEIGHT = re.compile(
    r"(?!.*(travel|total|contact|transfer|wait|trip|flight|mean|average)).*time"
    r"|.*(ids?|type|label|class|category|date|year|pvalue|pval|code|identifiers?)"
    r"|.*(pubmed|taxon|organism|entrez|accession|interactor).*|p|q|fdr|key|doi|ref(erence)?|publication"
    r"|kind|cluster|community|module|chapter|colou?r"
)
"""Columns of numbers that measure no edge's strength."""
IS_DIRECTED = re.compile(r"(is)?directed|direcionado|dirigido|gerichtet")
DIRECTION = re.compile(rf"type|direction|edgetype|{IS_DIRECTED.pattern}")
REGULATION = re.compile(r"(activat|repress|inhibit|stimulat)(ion|or|es|s)|(up|down)regulat\w+")
"""What one gene does to another, in a column beside them."""
ITEM = re.compile(r"(item|movie|film|product|book|song|artist|event|disease)(id)?")
"""The second kind of node in a list of two kinds."""
ANNOTATION = re.compile(r"abundance|num(bers?)?of\w+|indiv|frequencyofoccurr?ences?")
"""What the Web of Life adds to a table about the species of the other side."""
MULTIPLEX_NAME = re.compile(r"multi[-_]?(plex|layer)", re.IGNORECASE)
_NODE_TABLE = re.compile(
    r"((node|vertex)?id|node|index|number|code),(name|label)(,|$)|node(id)?,(type|group|class|x|degree\w*)\b"
    r"|nodename,altname"
)


class Ends(NamedTuple):
    """The positions of the two columns of nodes, and whether their names mean arcs."""

    columns: tuple[int, int]
    directed: bool = False


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """``"Weight (kg)"`` as ``"weight"``."""
    return re.sub(r"(?<=\w)\s*[(\[][^()\[\]]{0,40}[)\]]$|[\W_]", "", name.casefold())


def loose(label: str) -> str:
    """A label without what a slip of the hand or another keyboard changes.

    >>> loose("Bern."), loose("\N{FULLWIDTH LATIN CAPITAL LETTER B}ERN ")
    ('bern', 'bern')
    """
    return unicodedata.normalize("NFKC", label).casefold().strip().removesuffix(".")


def matching(pattern: re.Pattern[str], names: Sequence[str]) -> list[int]:
    return [i for i, name in enumerate(names) if pattern.fullmatch(plain(name))]


def named_ends(names: Sequence[str]) -> Ends | None:
    """The columns whose names say that they hold the two ends of an edge.

    >>> named_ends(["Id", "Target", "Source"]), named_ends(["citing_id", "cited_id"])
    (Ends(columns=(2, 1), directed=False), Ends(columns=(0, 1), directed=True))
    """
    return _named_ends(tuple(names))


@lru_cache(maxsize=8)  # each rule asks again, and the files of a folder share their header
def _named_ends(names: tuple[str, ...]) -> Ends | None:
    words = [plain(name) if len(name) < 60 else "" for name in names]
    if all(map(str.isdecimal, words)):
        return None
    place: dict[str, int] = {}
    for i, word in [*enumerate(words), *enumerate(_AFFIX.sub("", word) for word in words)]:
        place.setdefault(word, i)
    found = [
        Ends(_in_order(first, place[first], place[second]), (first, second) in _ARCS)
        for first, second in _EDGES + _ARCS
        if first in place and second in place and place[first] != place[second]
    ]
    found += [
        Ends((i, place[twin[1] + _NEXT[twin[2]]]))
        for word, i in place.items()
        if (twin := _TWIN.fullmatch(word)) and twin[1] + _NEXT[twin[2]] in place
    ]
    found = found or _by_prefix(*[*words, "", ""][:2])
    if len(found) > 1:  # "start" and "end" beside other ends are times or positions
        found = [ends for ends in found if ends.columns[0] != place.get("start")]
    # Neighbours go first: in "regulator, target, source" the last is a database.
    return min(found, key=lambda ends: ends.columns[1] != ends.columns[0] + 1, default=None)


def _by_prefix(first: str, second: str) -> list[Ends]:
    """A table that starts with such as "origin_junction" and "destination_junction"."""
    for pair in (_EDGES[0], _EDGES[1], ("origin", "destination"), ("orig", "dest")):
        kind = (thing := first.removeprefix(pair[0])).removesuffix("id")
        is_node = not (NO_WEIGHT.fullmatch(kind) or TIME.fullmatch(kind)) and len(kind) > 2
        if is_node and (first, second) == (pair[0] + thing, pair[1] + thing):
            return [Ends((0, 1), pair in _ARCS)]
    return []


def _in_order(word: str, first: int, second: int) -> tuple[int, int]:
    return (second, first) if word in _IN_COLUMN_ORDER and second < first else (first, second)


def is_series(names: Sequence[str]) -> bool:
    """Whether these differ only in a number at their end, as a matrix's nodes may."""
    return len({name.rstrip("0123456789") for name in names}) == 1


def as_in_r(labels: Sequence[str]) -> list[str]:
    """In a header, R turns "1" into "X1" and "a b" into "a.b"."""
    return [re.sub(r"\W", ".", re.sub(r"^(?=[\W\d_])", "X", label)) for label in labels]


def is_node_table(names: Sequence[str]) -> bool:
    """Whether this is the header of a table with a row for each node, as Gephi's is."""
    return bool(_NODE_TABLE.match(",".join(map(plain, names)))) and not named_ends(names)
