"""Graphlet correlation distances."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from netdist._core.pairwise.ranks import Correlator, Ranker
from netdist._core.pairwise.small_ranks import MAX_ROWS, SmallCorrelator
from netdist._utils import parallel
from netdist._utils.arrays import Floats, Indices
from netdist._utils.docstrings import shared_text
from netdist.graph import Graph
from netdist.graphlets.counting import Stacked, stacked_orbits
from netdist.methods.base import VectorMethod
from netdist.methods.graphlet.changed_nodes import changed_nodes
from netdist.methods.shares import orbit_table, share_table

if TYPE_CHECKING:
    import pandas

# The orbits that the others determine, by the authors' count.
REDUNDANT_OF_15 = {3, 12, 13, 14}
REDUNDANT_OF_73 = {3, 5, 7, 14, 16, 17, 20, 21, 23, 26, 28, 38, 44, 47, 69, 71, 72}

COST = "as counting graphlets: about edges x degree for 4 nodes, x degree again for 5"
CITATION = "Yaveroglu et al., Scientific Reports 4, 4547 (2014)"
DIRECTED_COST = "as counting directed graphlets: about edges x degree, plus the 4-cliques"
DIRECTED_CITATION = (
    "Sarajlic, Malod-Dognin, Yaveroglu and Przulj, Scientific Reports 6, 35098 (2016)"
)

_described = shared_text(
    definition="It is the Euclidean distance between the upper triangles of two matrices, which\n"
    "hold Spearman's correlation over the nodes for each pair of orbits.",
    source=f"References\n----------\n{CITATION}.",
    directed_source=f"References\n----------\n{DIRECTED_CITATION}.",
)
_BITS_OF_ONE = int(np.float64(1).view(np.uint64))


def _all_but(count: int, dropped: Iterable[int] = ()) -> Indices:
    return np.delete(np.arange(count, dtype=np.int32), sorted(dropped))


def orbit_correlations(counts: NDArray[Any], orbits: Indices) -> Floats:
    """Spearman's correlation for each pair of these columns, with a row of ones appended.

    The extra row is the authors' way to give a constant column a correlation. For a column of
    ones, where they get NaN, the extra entry is 0.
    """
    ranks = np.empty((len(orbits), len(counts) + 1))
    # The bits of floats that are not negative sort as their values do.
    one = _BITS_OF_ONE if counts.dtype.kind == "f" else 1
    parallel.run(Ranker, counts.view(np.uint64), one, orbits, ranks)
    correlations = np.empty(len(orbits) * (len(orbits) - 1) // 2)
    parallel.run(Correlator, ranks, correlations)
    return correlations


def stacked_correlations(stacked: Stacked, orbits: Indices) -> Floats:
    """A row of :func:`orbit_correlations` for each graph."""
    counts, offsets = stacked
    table = np.empty((len(offsets) - 1, len(orbits) * (len(orbits) - 1) // 2))
    large: Iterable[int] = range(len(table))
    if counts.dtype.kind != "f":
        parallel.run(SmallCorrelator, counts, offsets, orbits, table)
        large = (offsets[1:] - offsets[:-1] > MAX_ROWS).nonzero()[0].tolist()
    for i in large:
        table[i] = orbit_correlations(counts[offsets[i] : offsets[i + 1]], orbits)
    return table


@dataclass(frozen=True, kw_only=True)
class GraphletCorrelation(VectorMethod):
    """The signature is the upper triangle of the orbits' correlation matrix, row by row."""

    size: ClassVar[int]
    orbits: ClassVar[Indices]

    counterpart, cost, citation = "dgcd129", COST, CITATION

    def signature(self, graph: Graph) -> Floats:
        return self.signatures([graph])[0]

    def signatures(self, graphs: Sequence[Graph]) -> list[Floats]:
        return list(stacked_correlations(stacked_orbits(graphs, self.size), self.orbits))

    def feature_names(self) -> list[str]:
        return [f"o{a}~o{b}" for a, b in combinations(self.orbits.tolist(), 2)]

    def explain(self, g: Graph, h: Graph) -> dict[str, pandas.DataFrame]:
        """A pair of orbits has its correlation in ``g`` and ``h``, and its share of the squared
        distance. An orbit has half of each of its pairs' shares.
        """
        a, b = self.signature(g), self.signature(h)
        terms, count = (a - b) ** 2, len(self.orbits)
        by_orbit = np.add(*(np.bincount(side, terms, count) for side in np.triu_indices(count, 1)))
        return {
            "orbits": orbit_table(self.orbits.tolist(), by_orbit, g.directed),
            "correlations": share_table("orbits", self.feature_names(), terms, g=a, h=b),
            **changed_nodes(g, h, self.size),
        }


@_described
@dataclass(frozen=True, kw_only=True)
class Gcd11(GraphletCorrelation):
    """Graphlet correlation distance on the 11 non-redundant orbits of up to 4 nodes.

    %(definition)s

    %(source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> g, h = nx.path_graph(9), nx.wheel_graph(9)
    >>> round(nd.distance(g, h, "gcd11"), 3)
    7.815
    """

    name, size, orbits = "gcd11", 4, _all_but(15, REDUNDANT_OF_15)


@_described
@dataclass(frozen=True, kw_only=True)
class Gcd15(GraphletCorrelation):
    """Graphlet correlation distance on all 15 orbits of up to 4 nodes.

    %(definition)s

    %(source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> g, h = nx.path_graph(9), nx.wheel_graph(9)
    >>> round(nd.distance(g, h, "gcd15"), 3)
    11.01
    """

    name, size, orbits = "gcd15", 4, _all_but(15)


@_described
@dataclass(frozen=True, kw_only=True)
class Gcd56(GraphletCorrelation):
    """Graphlet correlation distance on the 56 non-redundant orbits of up to 5 nodes.

    %(definition)s

    %(source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> g, h = nx.path_graph(9), nx.wheel_graph(9)
    >>> round(nd.distance(g, h, "gcd56"), 3)
    37.827
    """

    name, size, orbits = "gcd56", 5, _all_but(73, REDUNDANT_OF_73)


@_described
@dataclass(frozen=True, kw_only=True)
class Gcd73(GraphletCorrelation):
    """Graphlet correlation distance on all 73 orbits of up to 5 nodes.

    %(definition)s

    %(source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> g, h = nx.path_graph(9), nx.wheel_graph(9)
    >>> round(nd.distance(g, h, "gcd73"), 3)
    46.808
    """

    name, size, orbits = "gcd73", 5, _all_but(73)


@_described
@dataclass(frozen=True, kw_only=True)
class Dgcd13(GraphletCorrelation):
    """Directed graphlet correlation distance on the 13 orbits of up to 3 nodes.

    %(definition)s

    %(directed_source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> g, h = nx.path_graph(9, nx.DiGraph), nx.gn_graph(9, seed=1)
    >>> round(nd.distance(g, h, "dgcd13"), 3)
    3.927
    """

    name, size, orbits = "dgcd13", 3, _all_but(13)
    takes, counterpart, cost, citation = "directed", "gcd11", DIRECTED_COST, DIRECTED_CITATION


@_described
@dataclass(frozen=True, kw_only=True)
class Dgcd129(GraphletCorrelation):
    """Directed graphlet correlation distance on the 129 orbits of up to 4 nodes.

    %(definition)s

    %(directed_source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> g, h = nx.path_graph(9, nx.DiGraph), nx.gn_graph(9, seed=1)
    >>> round(nd.distance(g, h, "dgcd129"), 3)
    29.02
    """

    name, size, orbits = "dgcd129", 4, _all_but(129)
    takes, counterpart, cost, citation = "directed", "gcd11", DIRECTED_COST, DIRECTED_CITATION
