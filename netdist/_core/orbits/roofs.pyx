"""The 5-node patterns that hang on the edge opposite a node in one of its triangles.

Each is a sum over the node's triangles of a count on that edge. So a triangle r < u < w is visited
once, from r, and each corner gets the counts of the side that it faces. The pass is our own.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport kernel_t, prefetch
from netdist._core.orbits.apexes cimport Apex, Finder, finder_init
from netdist._core.orbits.census cimport Census, Edge, RoofTally, apexes_of, choose2
from netdist._core.orbits.ranked cimport Rows, add_line, degree
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(sum_roofs)"
    const kernel_t* sum_roofs


@cython.final
cdef class RoofSummer(Worker):
    """An item is a node r."""

    cdef Census census
    cdef RoofTally* tallies
    cdef Finder finder
    # By the position of u among the higher neighbours of r:
    cdef RoofTally* sides  # what the edge r-u gives
    cdef RoofTally* sums   # what u gets
    cdef int64_t* tails    # degree(u) - 2

    def __init__(self, lead, Census census):
        cdef size_t n = census.graph.n, k = census.graph.max_higher
        self.census, self.size = census, n if census.n_kept else 0
        self.tallies = <RoofTally*>self.tally(
            census.roofs, n * sizeof(RoofTally) // sizeof(uint64_t), sizeof(uint64_t)
        )
        finder_init(&self.finder, census.graph, self)
        self.sides = <RoofTally*>self.empty(k, sizeof(RoofTally))
        self.sums = <RoofTally*>self.zeros(k, sizeof(RoofTally))
        self.tails = <int64_t*>self.empty(k, sizeof(int64_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        sum_roofs[self.level](<void*>self, start, stop)

    cdef inline void visit(self, Rows rows, int64_t r, int64_t found) noexcept nogil:
        cdef const Apex* apexes = apexes_of(self.census, &self.finder, r)
        cdef const Edge* edges = self.census.edges
        cdef int64_t at, i, j, first = rows.higher[r], k = rows.indptr[r + 1] - first
        cdef RoofTally own = self.tallies[r]
        for i in range(k):
            self.tails[i] = degree(rows, rows.indices[first + i]) - 2
            memset(self.sides + i, 0, sizeof(RoofTally))
            _add_side(self.sides + i, edges + first + i, degree(rows, r) - 2, self.tails[i])
        for at in range(found):
            prefetch(edges + apexes[at].arc)
            i, j = apexes[at].near, apexes[at].far
            add_line(self.sums + i, self.sides + j)
            add_line(self.sums + j, self.sides + i)
        for at in range(found):
            i, j = apexes[at].near, apexes[at].far
            _add_side(&own, edges + apexes[at].arc, self.tails[i], self.tails[j])
        self.tallies[r] = own
        for i in range(k):
            add_line(self.tallies + rows.indices[first + i], self.sums + i)
            memset(self.sums + i, 0, sizeof(RoofTally))


cdef inline void _add_side(
    RoofTally* tally, const Edge* side, int64_t a_tails, int64_t b_tails
) noexcept nogil:
    cdef int64_t others = <int64_t>side.triangles - 1
    tally.bulls += a_tails * b_tails
    tally.darts += (a_tails + b_tails - 2) * others
    tally.kites += side.apex_tails
    tally.houses += side.squares
    tally.books += choose2(others)
    tally.fans += <uint64_t>side.near_sides + side.far_sides
    tally.cliques += side.cliques


cdef void _sum "sum_roofs_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t r, found
    for r in range(start, stop):
        found = (<RoofSummer>worker).census.spans[r].count
        if found:
            (<RoofSummer>worker).visit((<RoofSummer>worker).census.graph.rows, r, found)
