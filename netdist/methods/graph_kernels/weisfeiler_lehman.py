"""The Weisfeiler-Lehman kernels: subtree, and optimal assignment."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from netdist._utils.arrays import Counts, Floats, Indices
from netdist.graph import Graph
from netdist.graph.refinement import Refinement, number_types, refine, types_of
from netdist.graph.union import disjoint_union
from netdist.methods.base import BlockMethod
from netdist.methods.graph_kernels.base import Kernel
from netdist.methods.graph_kernels.sparse_features import (
    CountedGraphs,
    CountTable,
    require_table,
    warn_if_types_clash,
)


class Colours(NamedTuple):
    """The vocabulary of some graphs: their types, and what each round made of them."""

    types: list[Hashable]
    rounds: list[Refinement]

    def counts(self) -> Counts:
        """How many colours each level has."""
        return np.array([len(self.types), *(done.n_colours for done in self.rounds)])


@dataclass(frozen=True, kw_only=True)
class WeisfeilerLehmanKernel(Kernel, BlockMethod[Graph]):
    """The kernel of the neighbourhoods that two graphs share, with their nodes' types.

    A node's first colour is its type; without types, all nodes have the same. Each iteration
    gives a node a new colour that stands for its old one and those of its neighbours, or of its
    successors in a digraph. With n_c(G) nodes of colour c, over the colours of all iterations,
    k(G, H) = Σ_c n_c(G) n_c(H). The distance is √(2 - 2k), with k normalised.

    Parameters
    ----------
    iterations : int, default 5
        The rounds of refinement, as GraKeL's ``n_iter``. With 0, only the types count.
    assignment : bool, default False
        Whether to take the optimal assignment kernel, Σ_c min(n_c(G), n_c(H)).

    References
    ----------
    .. [1] Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, JMLR 12, 2539 (2011).
    .. [2] Kriege, Giscard and Wilson, NeurIPS 29 (2016).

    Examples
    --------
    >>> import netdist as nd
    >>> path = nd.Graph.from_edges([(0, 1), (1, 2)])
    >>> molecules = [path.with_node_types("HOH"), path.with_node_types("OCO")]
    >>> nd.GraphKernel("wl_kernel", iterations=1, normalize=False).fit_transform(molecules)
    array([[10.,  2.],
           [ 2., 10.]])
    """

    iterations: int = 5
    assignment: bool = False

    name = "wl_kernel"
    cost = "linear in the edges"
    citation = "Shervashidze et al., JMLR 12, 2539 (2011); Kriege et al., NeurIPS 29 (2016)"
    takes = "both"
    reads_node_types = True
    block_size = 768

    def __post_init__(self) -> None:
        self._check_count("iterations", 0)
        self._check_choice("assignment", (True, False))

    def signature(self, graph: Graph) -> Graph:
        """The graph itself: colours have a meaning only among graphs that are refined together."""
        return graph

    def signatures(self, graphs: Sequence[Graph]) -> list[Graph]:
        return list(graphs)  # defining this has small graphs converted in batches

    def stack(self, signatures: Sequence[Graph]) -> CountTable:
        return self._tabulate(signatures, None)[0]

    def compare_block(self, left: CountTable, right: CountTable) -> Floats:
        return left.distances(right)

    def points(self, signatures: Sequence[Graph]) -> CountedGraphs:
        return CountedGraphs(signatures)

    def gram(self, left: CountedGraphs, right: CountedGraphs, normalize: bool) -> Floats:
        return left.gram(right, self._tabulate, normalize)

    def _tabulate(
        self, graphs: Sequence[Graph], known: Colours | None
    ) -> tuple[CountTable, Colours]:
        union, offsets = disjoint_union(graphs)
        width = int(self.iterations) + 1
        require_table(union.n_nodes * width, "Lower iterations, or compare fewer graphs at a time.")
        first, types = number_types(map(types_of, graphs), known.types if known else ())
        warn_if_types_clash(self.name, types)
        levels, rounds = [first], []
        for earlier in known.rounds if known else [None] * (width - 1):
            rounds.append(refine(union, levels[-1], earlier))
            levels.append(rounds[-1].colours)
        found = Colours(types, rounds)
        features = _numbered(levels, (known or found).counts(), found.counts()).ravel()
        ones = np.ones(len(features))
        return CountTable.from_rows(offsets * width, features, ones, self.assignment), found


def _numbered(levels: Sequence[Indices], n_known: Counts, n_all: Counts) -> Indices:
    """Each node's colours as features: the known ones level by level, and then the new ones."""
    known_starts = n_known.cumsum() - n_known
    new_shifts = n_known.sum() + (n_all - n_known).cumsum() - n_all
    features = np.empty((len(levels[0]), len(levels)), np.int32)
    for level, colours in enumerate(levels):
        features[:, level] = colours + int(known_starts[level])
        if n_all[level] > n_known[level]:
            is_new = colours >= n_known[level]
            features[is_new, level] = colours[is_new] + new_shifts[level]
    return features
