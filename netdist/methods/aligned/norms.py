"""Norms of the difference of two adjacency matrices, over both triangles and the diagonal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from netdist._core.pairwise.norms import Norm
from netdist._utils.arrays import Floats
from netdist._utils.docstrings import shared_text
from netdist.graph import Graph
from netdist.graph.label_order import in_label_order
from netdist.methods.aligned.entries import BLOCK_SIZE, Matrices, norms_of_differences
from netdist.methods.aligned.union import Changes, explanation, node_sums, on_union, place
from netdist.methods.base import BlockMethod, Weights

if TYPE_CHECKING:
    import pandas

_described = shared_text(
    source="""References
----------
M. Tantardini, F. Ieva, L. Tajoli and C. Piccardi, "Comparing methods for comparing networks",
Sci. Rep. 9, 17557 (2019).""",
)


@dataclass(frozen=True, kw_only=True)
class AdjacencyNorm(BlockMethod[Graph]):
    """A sum of one term for each entry of the two adjacency matrices."""

    cost = "linear in the edges"
    citation = "Tantardini et al., Sci. Rep. 9, 17557 (2019)"
    aligned = True
    takes: ClassVar[Literal["undirected", "directed", "both"]] = "both"
    weights: ClassVar[Weights] = "any"
    block_size = BLOCK_SIZE
    norm: ClassVar[Norm]

    def signature(self, graph: Graph) -> Graph:
        return in_label_order(graph.unweighted() if self.weights == "ignored" else graph)

    def signatures(self, graphs: Sequence[Graph]) -> list[Graph]:
        return [*map(self.signature, graphs)]  # defined so that small graphs come in batches

    def stack(self, signatures: Sequence[Graph]) -> Matrices:
        return Matrices.of(place(signatures)[1])

    def compare_block(self, left: Matrices, right: Matrices) -> Floats:
        return norms_of_differences(left, right, self.norm)

    def explain(self, g: Graph, h: Graph) -> dict[str, pandas.DataFrame]:
        """Give each changed edge its share of the sum, and each node half of its edges' shares.

        Parameters
        ----------
        g, h : Graph
            The graphs to compare.

        Returns
        -------
        dict of DataFrame
            ``"nodes"`` and ``"edges"``, whose scores each sum to 1. In the two Jaccard distances
            hubs would lead by their size. There ``z`` says how much more of a node's edges changed
            than of all edges, ``score`` is its share of the positive z-scores, and ``jaccard`` is
            the distance between its own two sets of edges.
        """
        g, h = on_union(self.signature(g), self.signature(h))
        changes = Changes.between(g, h)
        shares = _terms(changes, self.norm)
        shares /= shares.sum()
        nodes = node_sums(g.n_nodes, changes.sources, changes.targets, shares)
        if not (g.directed or h.directed):
            shares[changes.sources != changes.targets] *= 2
        tables = explanation(g, h, changes, nodes, shares)
        if self.norm == Norm.JACCARD:
            z, own = _local_jaccard(g, h)
            excess = z.clip(min=0)
            scores = excess / excess.sum() if excess.max() > 1e-9 else nodes  # all changed alike
            tables["nodes"] = tables["nodes"].assign(score=scores, z=z, jaccard=own)
        return tables


def _terms(changes: Changes, norm: Norm) -> Floats:
    """What each unequal entry adds to the sum, up to a common factor."""
    gaps = np.abs(changes.before - changes.after)
    if norm == Norm.CANBERRA:
        return gaps / (np.abs(changes.before) + np.abs(changes.after))
    gaps /= gaps.max(initial=0)  # so that no square overflows
    return gaps**2 if norm == Norm.EUCLIDEAN else gaps


def _local_jaccard(g: Graph, h: Graph) -> tuple[Floats, Floats]:
    """For each node, the z-score of its change and the Jaccard distance of its own edges.

    The null model changes each edge with the same chance, which is the graphs' distance.
    """
    a, b = g.to_scipy(), h.to_scipy()
    larger = a.maximum(b)
    unit = larger.max() or 1
    larger, gaps = larger / unit, abs(a - b) / unit
    changed, whole, squares = (m.sum(axis=0) + m.sum(axis=1) for m in (gaps, larger, larger**2))
    chance = changed.sum() / (whole.sum() or 1)
    copies = 1 if g.directed or h.directed else 2  # an edge is in its node's row and its column
    spread = np.sqrt(copies * squares * max(chance * (1 - chance), 0))
    excess = np.divide(changed - chance * whole, spread, out=np.zeros(g.n_nodes), where=spread > 0)
    return excess, np.divide(changed, whole, out=np.zeros(g.n_nodes), where=whole > 0)


@_described
@dataclass(frozen=True, kw_only=True)
class Euclidean(AdjacencyNorm):
    """The root of the summed squared differences of the adjacency matrices.

    The value is ``sqrt(sum((a - b)**2))`` over all entries, so an undirected edge counts twice.

    %(source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> nd.distance(nx.path_graph(4), nx.star_graph(3), "euclidean") ** 2  # doctest: +ELLIPSIS
    8.0...
    """

    name = "euclidean"
    norm = Norm.EUCLIDEAN
    uses_blas = True


@_described
@dataclass(frozen=True, kw_only=True)
class Manhattan(AdjacencyNorm):
    """The summed absolute differences of the adjacency matrices.

    The value is ``sum(abs(a - b))`` over all entries, so an undirected edge counts twice.

    %(source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> nd.distance(nx.path_graph(4), nx.cycle_graph(4), "manhattan")
    2.0
    """

    name = "manhattan"
    norm = Norm.MANHATTAN


@_described
@dataclass(frozen=True, kw_only=True)
class Canberra(AdjacencyNorm):
    """The summed differences of the adjacency matrices, each relative to its two weights.

    The value is ``sum(abs(a - b) / (abs(a) + abs(b)))`` over all entries, with 0 / 0 = 0.

    %(source)s

    Examples
    --------
    >>> import numpy as np, netdist as nd
    >>> edge = np.array([[0, 1], [1, 0]])
    >>> nd.distance(edge, 3 * edge, "canberra")
    1.0
    """

    name = "canberra"
    norm = Norm.CANBERRA


@_described
@dataclass(frozen=True, kw_only=True)
class WeightedJaccard(AdjacencyNorm):
    """One minus the sum of each edge's smaller weight over the sum of its larger weight.

    The value is ``1 - sum(minimum(a, b)) / sum(maximum(a, b))`` over all entries.

    %(source)s

    Examples
    --------
    >>> import numpy as np, netdist as nd
    >>> edge = np.array([[0, 1], [1, 0]])
    >>> nd.distance(edge, 4 * edge, "weighted_jaccard")
    0.75
    """

    name = "weighted_jaccard"
    weights = "non-negative"
    norm = Norm.JACCARD


@_described
@dataclass(frozen=True, kw_only=True)
class Jaccard(AdjacencyNorm):
    """The share of all edges that only one of the two graphs has.

    The value is ``1 - len(E & F) / len(E | F)`` for the sets E and F of the matrices' non-zero
    entries. An undirected edge is two entries, and a self-loop one.

    Parameters
    ----------
    whole_loops : bool, default False
        Whether a self-loop counts as a whole undirected edge, as in netrd.

    %(source)s

    Examples
    --------
    >>> import networkx as nx, netdist as nd
    >>> nd.distance(nx.path_graph(4), nx.cycle_graph(4), "jaccard")
    0.25
    """

    whole_loops: bool = False

    name = "jaccard"
    weights = "ignored"
    norm = Norm.JACCARD

    def __post_init__(self) -> None:
        self._check_choice("whole_loops", (False, True))

    def signature(self, graph: Graph) -> Graph:
        doubled = self.whole_loops and graph.n_loops and not graph.directed
        weights = 1.0 + (graph.indices == graph.arc_sources()) if doubled else None
        return in_label_order(graph.rebuilt(weights, directed=graph.directed))
