"""Many graphs as one, so that a kernel pays its set-up once for all of them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from netdist._core.graph.joining import Parts
from netdist._utils.arrays import Counts
from netdist.graph.graph import Graph, check_size


def disjoint_union(graphs: Sequence[Graph]) -> tuple[Graph, Counts]:
    """The graphs side by side, without labels or node types, and where each one's nodes start.

    The offsets end with the number of all nodes. The union is directed if any graph is, and an
    edge is then two arcs. Its edges go row by row.
    """
    if len(graphs) == 1:
        return graphs[0], np.array([0, graphs[0].n_nodes])
    parts = Parts(graphs)
    check_size(parts.n_nodes, parts.n_arcs)
    indptr, indices, offsets = parts.join()
    weights = np.concatenate([g.arc_weights() for g in graphs]) if parts.any_weighted else None
    union = Graph(range(parts.n_nodes), indptr, indices, weights, parts.any_directed, parts.n_loops)
    return union, offsets


def split(union: Graph, offsets: Counts) -> list[Graph | None]:
    """The graphs on 0..n-1 that lie between these offsets, across which no edge runs.

    None stands for a graph without nodes.
    """
    is_loop = union.indices == union.arc_sources()
    loops = np.diff(np.concatenate([[0], is_loop.cumsum()])[union.indptr[offsets]]).tolist()
    types, graphs = union.node_types, list[Graph | None]()
    for (first, stop), n_loops in zip(pairwise(offsets.tolist()), loops, strict=True):
        if first == stop:
            graphs.append(None)
            continue
        indptr = union.indptr[first : stop + 1]
        arcs = slice(indptr[0], indptr[-1])
        weights = None if union.weights is None else union.weights[arcs]
        rows = indptr - indptr[0], union.indices[arcs] - np.int32(first), weights
        own_types = types and types[first:stop]
        graphs.append(Graph(range(stop - first), *rows, union.directed, n_loops, None, own_types))
    return graphs
