"""The sums over cycles, edges and components from which the ``profile`` signature is made.

All are given by node, so that one pass over a disjoint union serves many graphs. Triangles and
squares are found from their top node, by Chiba and Nishizeki's sweep over wedges (SIAM J. Comput.
14, 210, 1985). Longer cycles are found by short breadth-first searches.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t

import numpy as np

from netdist._core.base.worker cimport Worker
from netdist._core.orbits.ranked cimport RUN, RankedGraph, Rows, copy_heads, degree


cdef enum:
    BALL_RADIUS = 3  # the last shell whose arcs are followed, which closes cycles of 7 or 8 edges
    BALL_ARCS = 64   # enough for a search to close the faces of a square or hexagonal mesh

cdef struct Reached:
    double wedges  # from the current top node, each weighted by its middle
    double count   # the same without weights
    double weight


@cython.final
cdef class CycleCounter(Worker):
    """Sums over the cycles whose top node is v, in column v of ``out``.

    A cycle counts by the product of its nodes' ``weights``: triangles in row 0, and squares in
    row 1. Row 2 gets what the triangles add to the clustering coefficients of their corners.
    """

    cdef RankedGraph graph
    cdef double[:, ::1] out
    cdef Reached* reached

    def __init__(self, lead, RankedGraph graph, const double[::1] weights, double[:, ::1] out):
        cdef int32_t r
        self.graph, self.out, self.size = graph, out, graph.n
        self.reached = <Reached*>self.empty(graph.n, sizeof(Reached))
        self.footprint = graph.n * sizeof(Reached)
        for r in range(graph.n):
            self.reached[r] = Reached(0, 0, weights[graph.original[r]])

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Rows rows = self.graph.rows
        cdef int32_t r, v
        cdef int64_t n_wedges
        for r in range(self.size - 1 - start, self.size - 1 - stop, -1):  # hubs first
            v = self.graph.original[r]
            if rows.higher[r] - rows.indptr[r] < 2:
                self.out[0, v] = self.out[1, v] = self.out[2, v] = 0
                continue
            n_wedges = self.follow_wedges(rows, r, &self.out[1, v])
            self.close_triangles(rows, r, v)
            self.clear(rows, r, n_wedges)

    cdef inline int64_t follow_wedges(self, Rows rows, int32_t r, double* out) noexcept nogil:
        """Tally the wedges r-y-x below r at x. Each closes a square with every earlier one."""
        cdef const int32_t* indices = rows.indices
        cdef Reached* reached = self.reached
        cdef Reached* end
        cdef int64_t ry, yx, n_wedges = 0
        cdef double squares = 0, middle, closed
        for ry in range(rows.indptr[r], rows.higher[r]):
            middle, closed, yx = reached[indices[ry]].weight, 0, rows.indptr[indices[ry]]
            while indices[yx] < r:
                end = reached + indices[yx]
                closed += end.wedges * end.weight
                end.wedges += middle
                end.count += 1
                yx += 1
            n_wedges += yx - rows.indptr[indices[ry]]
            squares += closed * middle
        out[0] = squares * reached[r].weight
        return n_wedges

    cdef inline void close_triangles(self, Rows rows, int32_t r, int32_t v) noexcept nogil:
        """A wedge that ends at a neighbour is a triangle, which is so met at both lower corners."""
        cdef double triangles = 0, clustering = 0, count = 0
        cdef Reached* end
        cdef int64_t ry
        for ry in range(rows.indptr[r], rows.higher[r]):
            end = self.reached + rows.indices[ry]
            if end.count:
                triangles += end.wedges * end.weight
                clustering += end.count / _pairs(degree(rows, rows.indices[ry]))
                count += end.count
        self.out[0, v] = triangles / 2 * self.reached[r].weight
        self.out[2, v] = clustering + count / 2 / _pairs(degree(rows, r))

    cdef inline void clear(self, Rows rows, int32_t r, int64_t n_wedges) noexcept nogil:
        cdef int64_t ry, yx, x
        if 4 * n_wedges > r:  # a pass in order is then quicker than retracing the wedges
            for x in range(r):
                self.reached[x].wedges = self.reached[x].count = 0
            return
        for ry in range(rows.indptr[r], rows.higher[r]):
            yx = rows.indptr[rows.indices[ry]]
            while rows.indices[yx] < r:
                self.reached[rows.indices[yx]].wedges = self.reached[rows.indices[yx]].count = 0
                yx += 1


cdef inline double _pairs(double count) noexcept nogil:
    return count * (count - 1) / 2


@cython.final
cdef class BallSearch(Worker):
    """What lies around each node v, in column v of ``out``.

    Row 0 gets the sum of ``values`` over its neighbours. Row 1 gets the number of edges that close
    a cycle in a breadth-first search from v, from the shells at distances 2 to BALL_RADIUS.
    The search takes whole shells, so that labels do not matter, and at most BALL_ARCS arcs.
    """

    cdef const int32_t[::1] indptr, indices
    cdef const double[::1] values
    cdef double[:, ::1] out
    # A search stamps its source with the clock, and each shell with one less than the last. All
    # those are above the stamps of earlier searches, so nothing needs clearing.
    cdef int64_t* stamps
    cdef int64_t clock

    def __init__(self, lead, indptr, indices, values, double[:, ::1] out):
        self.indptr, self.indices, self.values = indptr, indices, values
        self.out, self.size = out, out.shape[1]
        self.stamps = <int64_t*>self.zeros(self.size, sizeof(int64_t))
        self.footprint = self.size * sizeof(int64_t)

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef int64_t v, u, arc, arcs, n_arcs = self.indices.shape[0]
        cdef const int32_t* indices = &self.indices[0] if n_arcs else NULL
        cdef Rows rows = Rows(&self.indptr[0], indices, NULL, n_arcs)
        cdef double total
        for v in range(start, stop):
            total = arcs = 0
            for arc in range(rows.indptr[v], rows.indptr[v + 1]):
                u = rows.indices[arc]
                total += self.values[u]
                arcs += 1 + degree(rows, u)
            self.out[0, v] = total
            self.out[1, v] = self.closing_edges(rows, v) if arcs < BALL_ARCS else 0

    cdef inline double closing_edges(self, Rows rows, int32_t source) noexcept nogil:
        cdef int32_t shell[BALL_ARCS + 1]
        cdef int32_t heads[BALL_ARCS + RUN]
        cdef int64_t* stamps = self.stamps
        cdef int64_t size = 1, room = BALL_ARCS, halves = 0
        cdef int64_t depth, i, u, old, stamp, n_heads, ends
        self.clock += BALL_RADIUS + 2
        shell[0], stamps[source] = source, self.clock
        for depth in range(BALL_RADIUS + 1):
            n_heads = 0
            for i in range(size):
                u = shell[i]
                if n_heads + degree(rows, u) > room:
                    return halves / 2.0
                copy_heads(rows, rows.indptr[u], rows.indptr[u + 1], heads + n_heads)
                n_heads += degree(rows, u)
            room, size, ends = room - n_heads, 0, 0
            stamp = self.clock - depth - 1  # of the next shell
            for i in range(n_heads):
                # Whether u is new cannot be predicted, so it is always written, and kept if so.
                u = shell[size] = heads[i]
                old = stamps[u]
                stamps[u] = max(old, stamp)
                size += old < stamp
                ends += (old == stamp + 1) + 2 * (old == stamp)  # an edge in a shell is met twice
            halves += ends * (depth >= 2)
        return halves / 2.0


def component_sizes(const int32_t[::1] indptr, const int32_t[::1] indices):
    """The number of nodes in each node's component."""
    cdef int64_t seed, i, arc, head, tail, n = indptr.shape[0] - 1
    result = np.zeros(n, np.int32)
    cdef int32_t[::1] sizes = result, queue = np.empty(n + 1, np.int32)
    with nogil:
        for seed in range(n):
            if sizes[seed]:
                continue
            queue[0], sizes[seed], head, tail = seed, 1, 0, 1  # 1 marks a queued node meanwhile
            while head < tail < n:
                for arc in range(indptr[queue[head]], indptr[queue[head] + 1]):
                    queue[tail] = indices[arc]
                    tail += not sizes[indices[arc]]
                    sizes[indices[arc]] = 1
                head += 1
            for i in range(tail):
                sizes[queue[i]] = tail
    return result
