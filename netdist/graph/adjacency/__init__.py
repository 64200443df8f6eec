"""Adjacency matrices, dense or sparse, as a :class:`Graph`.

``directed=True`` gives a digraph. Otherwise the graph is undirected if the matrix is symmetric
to rounding, and :func:`netdist.as_graph` settles an asymmetric one with ``directed=False``.
``loops``, ``bipartite`` and ``drop_missing`` are as in that function. ``eps`` is the precision
that the entries were computed in, if that is coarser than their type's.
"""

from netdist.graph.adjacency.dense import from_dense
from netdist.graph.adjacency.labelled import from_frame, from_labelled, side_labels
from netdist.graph.adjacency.sparse import from_sparse

__all__ = ["from_dense", "from_frame", "from_labelled", "from_sparse", "side_labels"]
