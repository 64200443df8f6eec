"""Graphlet totals of up to 4 nodes, straight from the census of triangles and squares.

The other patterns are sums over nodes and edges, as in ESCAPE (Pinar, Seshadhri and Vishal,
WWW 2017). No row of orbits is made.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t

from netdist._core.orbits.census cimport Census, choose2
from netdist._core.orbits.ranked cimport Rows
from netdist._core.orbits.rows cimport choose3

import numpy as np


def sum_patterns(Census census, const int64_t[::1] starts, const int32_t[::1] degrees):
    """For each range of nodes that no edge leaves: the copies of G0 to G8, induced or not.

    The graph has its reverse arcs indexed, and each square is tallied at one of its nodes.
    Where ``degrees`` exceeds a node's row, the node has that many more leaves.
    """
    result = np.empty((len(starts) - 1, 9), np.uint64)
    cdef uint64_t[:, ::1] out = result
    cdef int64_t i
    with nogil:
        for i in range(out.shape[0]):
            _sum_nodes(census, &degrees[0], starts[i], starts[i + 1], &out[i, 0])
            _sum_arcs(census, &degrees[0], starts[i], starts[i + 1], &out[i, 0])
    return result


cdef void _sum_nodes(
    Census census, const int32_t* degrees, int64_t start, int64_t stop, uint64_t* out
) noexcept nogil:
    cdef Rows rows = census.graph.rows
    cdef uint64_t ends = 0, wedges = 0, claws = 0, squares = 0, cliques = 0
    cdef int64_t v
    for v in range(start, stop):
        ends += degrees[v]
        wedges += choose2(degrees[v])
        claws += choose3(claws, degrees[v])
        squares += census.node_squares[v]
        cliques += census.node_cliques[v]
    out[0] = ends - (rows.indptr[stop] - rows.indptr[start]) // 2
    out[1], out[4], out[5], out[8] = wedges, claws, squares // 2, cliques // 4


cdef void _sum_arcs(
    Census census, const int32_t* degrees, int64_t start, int64_t stop, uint64_t* out
) noexcept nogil:
    """One loop over both arcs of all edges. Only the upward one holds the edge's triangles."""
    cdef Rows rows = census.graph.rows
    cdef uint64_t t, a, b, sides = 0, walks = 0, paws = 0, diamonds = 0
    cdef int64_t arc
    for arc in range(rows.indptr[start], rows.indptr[stop]):
        t = census.arc_triangles[arc]
        a = degrees[rows.indices[arc]] - 1
        b = degrees[rows.indices[census.graph.reverse[arc]]] - 1
        sides += t
        walks += a * b
        paws += t * (a + b - 2)
        diamonds += t * (t - 1)
    out[2], out[3], out[6], out[7] = sides // 3, walks // 2 - sides, paws // 2, diamonds // 2
