"""The adjacency matrix as bits, in blocks of 512 columns, for the passes on dense graphs."""

from libc.stdint cimport int64_t

from netdist._core.base.lanes cimport LANES, lanes_t, set_lane
from netdist._core.orbits.ranked cimport RankedGraph, Rows, degree


cdef enum:
    MOST_CELLS = 100_000_000  # a larger matrix leaves the cache
    CELLS_PER_WEDGE = 25      # where the passes on it break even with the sparse ones


def is_dense(RankedGraph graph):
    """Whether 4-node counts gain from a BitMatrix."""
    cdef int64_t v, n_higher, wedges = 0, cells = graph.n * (graph.n - _first_column(graph))
    if cells > min(<int64_t>MOST_CELLS, CELLS_PER_WEDGE * <double>graph.n_arcs * graph.max_degree):
        return False
    for v in range(graph.n):  # those through v that the sparse passes sweep
        n_higher = graph.rows.indptr[v + 1] - graph.rows.higher[v]
        wedges += n_higher * (2 * degree(graph.rows, v) - n_higher - 1) // 2
    return CELLS_PER_WEDGE * wedges > cells


cdef class BitMatrix(Arena):
    def __init__(self, RankedGraph graph):
        cdef Rows rows = graph.rows
        cdef lanes_t* block
        cdef int64_t v, arc, column
        self.n_rows, self.n_blocks = graph.n, (graph.n - _first_column(graph) + LANES - 1) // LANES
        self.first = graph.n - self.n_blocks * LANES
        self.sets = <lanes_t*>self.zeros(self.n_blocks * self.n_rows, sizeof(lanes_t))
        with nogil:
            for v in range(max(self.first, 0), self.n_rows):
                column = v - self.first
                block = self.sets + column // LANES * self.n_rows
                for arc in range(rows.indptr[v], rows.indptr[v + 1]):
                    set_lane(block + rows.indices[arc], column % LANES)


cdef int64_t _first_column(RankedGraph graph) noexcept:
    """The first node that can be in a triangle or a square, or else the last."""
    cdef int64_t v = 0
    while v < graph.n - 1 and degree(graph.rows, v) < 2:
        v += 1
    return v
