"""Graphs on the union of their nodes, and the edges in which two of them differ.

Nodes are put in the order of their labels, so even the rounding of a value does not depend on
insertion order.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from netdist._utils.arrays import Counts, Floats, Indices
from netdist.graph import Graph
from netdist.graph.label_order import positions_in, renumbered, sorted_labels

if TYPE_CHECKING:
    import pandas


class Placed(NamedTuple):
    """A graph, and the ascending positions of its nodes among all the labels of its collection."""

    graph: Graph
    ids: Indices


def place(graphs: Sequence[Graph]) -> tuple[Sequence[Hashable], list[Placed]]:
    """All labels in order, and each graph among them. The graphs are in label order."""
    given, labels = graphs[0]._labels, graphs[0].nodes
    # Ranges, which matrices have for labels, compare at once.
    if all(graph._labels == given or graph.nodes == labels for graph in graphs[1:]):
        ids = np.arange(len(labels), dtype=np.int32)
        return labels, [Placed(graph, ids) for graph in graphs]
    groups = [graph.nodes for graph in graphs]
    labels = sorted_labels(set().union(*groups))
    placed = []
    for graph, ids in zip(graphs, positions_in(labels, groups), strict=True):
        if (ids[1:] < ids[:-1]).any():  # labels that print alike have no order of their own
            ascending = np.sort(ids)
            nodes = tuple(labels[i] for i in ascending.tolist())
            graph = renumbered(graph, nodes, np.searchsorted(ascending, ids).astype(np.int32))
            ids = ascending
        placed.append(Placed(graph, ids))
    return labels, placed


def on_union(g: Graph, h: Graph) -> tuple[Graph, Graph]:
    """Two graphs in label order, each with the other's nodes added as isolated ones."""
    if g.nodes == h.nodes:
        return g, h
    labels, (a, b) = place([g, h])
    return renumbered(a.graph, labels, a.ids), renumbered(b.graph, labels, b.ids)


class Changes(NamedTuple):
    """The entries in which two adjacency matrices differ, row by row. No edge is 0."""

    sources: Indices
    targets: Indices
    before: Floats
    after: Floats

    @classmethod
    def between(cls, g: Graph, h: Graph) -> Changes:
        """For two graphs with the same nodes in the same order."""
        keys = [(graph.arc_sources().astype(np.int64) << 32) + graph.indices for graph in (g, h)]
        union = np.concatenate(keys)
        union.sort(kind="stable")  # a merge of the two sorted halves
        union = union[np.diff(union, prepend=-1) > 0]
        before, after = values = np.zeros((2, len(union)))
        for row, own, graph in zip(values, keys, (g, h), strict=True):
            row[np.searchsorted(union, own)] = graph.arc_weights()
        differ = before != after
        sources, targets = (end.astype(np.int32) for end in np.divmod(union[differ], 1 << 32))
        return cls(sources, targets, before[differ], after[differ])


def node_sums(n: int, sources: Indices, targets: Indices, values: Floats) -> Floats:
    """For each node, half of the values in its row and half of those in its column."""
    return (np.bincount(sources, values, n) + np.bincount(targets, values, n)) / 2


def explanation(
    g: Graph, h: Graph, changes: Changes, node_scores: Floats, entry_scores: Floats
) -> dict[str, pandas.DataFrame]:
    """The tables of an aligned method. Between undirected graphs an edge has one row."""
    import pandas

    labels = pandas.Index(g.nodes, name="node", tupleize_cols=False)
    kinds = np.select([changes.before == 0, changes.after == 0], ["added", "removed"], "reweighted")
    edges = pandas.DataFrame(
        {
            "source": labels[changes.sources],
            "target": labels[changes.targets],
            "change": kinds,
            "before": changes.before,
            "after": changes.after,
            "score": entry_scores,
        }
    )
    if not (g.directed or h.directed):
        edges = edges[changes.sources <= changes.targets]
    return {"nodes": pandas.DataFrame({"score": node_scores}, labels), "edges": edges}


def overlaps(left: Sequence[Indices], right: Sequence[Indices]) -> tuple[Counts, Counts]:
    """For each pair of sets of ids, the sizes of their union and of their intersection."""
    sets = [*left, *right]
    sizes = np.array([len(ids) for ids in sets], np.int64)
    total = np.add.outer(sizes[: len(left)], sizes[len(left) :])
    if all(ids is sets[0] for ids in sets):
        return total // 2, total // 2
    from scipy.sparse import csr_array

    members = np.concatenate(sets)
    table = csr_array((np.ones(len(members), np.int64), members, np.append(0, sizes.cumsum())))
    shared = (table[: len(left)] @ table[len(left) :].T).toarray()
    return total - shared, shared
