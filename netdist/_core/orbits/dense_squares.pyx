"""Cycles of four nodes in a dense graph, from the square of its adjacency matrix.

Two nodes with w common neighbours face each other in C(w, 2) squares. For a node x and a block of
512 others, w is the sum of the rows of x's neighbours in the bit matrix, in bit-sliced counters.
Multiplied out, w (w - 1) is a few sets of lanes, each with a power of two as its weight. The pass
is our own.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from netdist._core.base.intrinsics cimport kernel_t, popcount
from netdist._core.base.lanes cimport LANES, PLANES, both, count_lanes, lanes_t, sum_lanes
from netdist._core.orbits.bit_matrix cimport WORDS, BitMatrix
from netdist._core.orbits.census cimport Census, choose2, describe_nodes
from netdist._core.orbits.ranked cimport Rows, degree
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(count_dense_squares)"
    const kernel_t* count_dense_squares

cdef enum:
    PILE = 248  # sets of one weight that are summed together


@cython.final
cdef class DenseSquareCounter(Worker):
    """Squares through each node. Also begins ``census.nearby``. An item is a block, from the top.

    A node is paired with its own block and those above, so that a hub's long row is seldom read.
    """

    cdef Census census
    cdef BitMatrix matrix
    cdef uint64_t* squares
    # For each two planes, the sets that the block's own nodes have yet to be paid for:
    cdef lanes_t* piles
    cdef int64_t* heights
    cdef int64_t most_planes

    def __init__(self, lead, Census census, BitMatrix matrix):
        self.most_planes = int(census.graph.max_degree).bit_length()
        cdef size_t n_piles = _pile(self.most_planes, 0)
        self.census, self.matrix, self.size = census, matrix, matrix.n_blocks
        self.squares = <uint64_t*>self.tally(census.node_squares, census.graph.n, sizeof(uint64_t))
        self.piles = <lanes_t*>self.empty(n_piles * PILE * (self.size > 1), sizeof(lanes_t))
        self.heights = <int64_t*>self.zeros(n_piles, sizeof(int64_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_dense_squares[self.level](<void*>self, self.size - stop, self.size - start)

    cdef inline void visit(self, Rows rows, int64_t block) noexcept nogil:
        cdef const lanes_t* sets = self.matrix.sets + block * self.matrix.n_rows
        cdef lanes_t planes[PLANES]
        cdef int64_t x, p, q, depth, low = self.matrix.first + block * LANES
        describe_nodes(self.census, low if block else 0, low + LANES)
        for x in range(max(self.matrix.first, 0), low + LANES):
            if x % LANES == 0 and self.interrupted():
                return
            depth = sum_lanes(sets, rows.indices + rows.indptr[x], degree(rows, x), planes)
            self.credit_pairs(x, planes, depth, low)
        for x in range(max(low, 0), low + LANES):  # each was paired with itself too
            self.squares[x] -= 2 * choose2(degree(rows, x))
        for p in range(1, self.most_planes):
            for q in range(p + 1):
                self.credit_pile(p, q, low)

    cdef inline void credit_pairs(
        self, int64_t x, const lanes_t* planes, int64_t depth, int64_t low
    ) noexcept nogil:
        """Pay x and, if it is below the block that starts at ``low``, pile up the same for that."""
        cdef const uint64_t* words = <const uint64_t*>planes
        cdef uint64_t count, total = 0
        cdef int64_t p, q, i, pile
        for p in range(1, depth):
            for q in range(p + 1):
                count, pile = 0, _pile(p, q)
                for i in range(WORDS):
                    count += popcount(words[p * WORDS + i] & words[q * WORDS + i])
                total += count * _weight(p, q)
                if x < low:
                    self.piles[pile * PILE + self.heights[pile]] = both(planes[p], planes[q])
                    self.heights[pile] += 1
                    if self.heights[pile] == PILE:
                        self.credit_pile(p, q, low)
        self.squares[x] += total

    cdef inline void credit_pile(self, int64_t p, int64_t q, int64_t low) noexcept nogil:
        cdef int64_t counts[LANES]
        cdef int64_t lane, pile = _pile(p, q)
        if self.heights[pile]:
            count_lanes(self.piles + pile * PILE, self.heights[pile], LANES, counts)
            self.heights[pile] = 0
            for lane in range(LANES):
                self.squares[low + lane] += counts[lane] * _weight(p, q)


cdef inline int64_t _pile(int64_t p, int64_t q) noexcept nogil:
    return choose2(p + 1) + q


cdef inline uint64_t _weight(int64_t p, int64_t q) noexcept nogil:
    """What it adds to w (w - 1) that w has both the bits p and q, where q is not above p."""
    return 2ULL << (p + q) if q < p else (1ULL << 2 * p) - (1ULL << p)


cdef void _count "count_dense_squares_body"(
    void* worker, int64_t start, int64_t stop
) noexcept nogil:
    cdef int64_t block
    for block in range(start, stop):
        (<DenseSquareCounter>worker).visit((<DenseSquareCounter>worker).census.graph.rows, block)
