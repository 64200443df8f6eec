r"""What 4-node orbits need of triangles, diamonds and 4-cliques, in one pass over a bit matrix.

      v        An edge r-u is the spine of the diamonds on it, and is visited from its lower node r.
     / \       Each neighbour v of r gets the set of those u that it is next to, as bits. Summed
    r - u      over v, the sets give the triangles on each spine. Weighted by those sums, a set
     \ /       gives the diamonds with their tip at v.
      v'

The pass is our own. It stands in for those of triangles.pyx on a dense graph, as it lists no
triangle and keeps nothing on arcs.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from netdist._core.base.intrinsics cimport (
    extract, has_fast_extract, kernel_t, lowest_bit, popcount,
)
from netdist._core.orbits.bit_matrix cimport WORDS, BitMatrix, column_word
from netdist._core.orbits.census cimport Census, TriangleTally, credit_edge_end, words_for
from netdist._core.orbits.ranked cimport Rows, degree
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(count_diamonds)"
    const kernel_t* count_diamonds

cdef enum:
    GROUP = 4    # words of the matrix, or sets, that a step of a loop takes together
    SHALLOW = 5  # bits that hold most counts of triangles

cdef struct Star:  # a node r and its row
    int64_t r, size, n_lower, n_higher
    const int32_t* heads

cdef struct Source:  # a word of the matrix that has higher neighbours of r
    const uint64_t* words
    uint64_t mask
    int64_t shift  # to their place in a set

IS_SUPPORTED = has_fast_extract()


@cython.final
cdef class DiamondCounter(Worker):
    """An item is a node r. Word w of a set is for the higher neighbours of r from the 64 w-th."""

    cdef Census census
    cdef BitMatrix matrix
    cdef TriangleTally* nodes
    cdef uint64_t* node_cliques
    cdef Source sources[64 + GROUP]
    cdef uint64_t* sets   # by neighbour of r: first word 0 of all, then word 1, and so on
    cdef uint64_t* twice  # by higher neighbour: its 4-cliques, twice each; all zero between items

    def __init__(self, lead, Census census, BitMatrix matrix):
        cdef size_t n = census.graph.n, k = census.graph.max_higher
        self.census, self.matrix, self.size = census, matrix, n
        self.nodes = <TriangleTally*>self.tally(
            census.node_triangles, n * sizeof(TriangleTally) // sizeof(uint64_t), sizeof(uint64_t)
        )
        self.node_cliques = <uint64_t*>self.tally(census.node_cliques, n, sizeof(uint64_t))
        self.sets = <uint64_t*>self.empty(
            census.graph.max_degree * words_for(k) + GROUP, sizeof(uint64_t)
        )
        self.twice = <uint64_t*>self.zeros(k, sizeof(uint64_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_diamonds[self.level](<void*>self, start, stop)

    cdef inline void visit(self, Rows rows, Star star, int64_t words) noexcept nogil:
        cdef int64_t word, count
        cdef const int32_t* members
        cdef uint64_t* sets
        for word in range(words):
            members, sets = star.heads + star.n_lower + 64 * word, self.sets + word * star.size
            count = min(star.n_higher - 64 * word, 64)
            self.fill_sets(star, self.list_sources(members, count), sets)
            self.credit_diamonds(rows, star, members, count, sets)
        self.credit_cliques(star, words)

    cdef inline int64_t list_sources(self, const int32_t* members, int64_t count) noexcept nogil:
        """Returns their number. Sources with an empty mask follow, to fill the last group."""
        cdef Source* sources = self.sources
        cdef int64_t i, column, word = -1, n_sources = 0
        cdef uint64_t mask = 0
        cdef bint is_new
        for i in range(count):
            column = members[i] - self.matrix.first
            is_new, word = column >> 6 != word, column >> 6
            n_sources += is_new
            mask = (mask & (<uint64_t>is_new - 1)) | 1ULL << (column & 63)
            sources[n_sources - 1] = Source(
                column_word(self.matrix, word), mask, i + 1 - popcount(mask)
            )
        for i in range(GROUP):
            sources[n_sources + i] = Source(sources[0].words, 0, 0)
        return n_sources

    cdef inline void fill_sets(self, Star star, int64_t n_sources, uint64_t* sets) noexcept nogil:
        """Empty sets follow, to fill the last group."""
        cdef Source group[GROUP]
        cdef int64_t first, i, j, row
        cdef uint64_t bits
        for i in range(star.size + GROUP):
            sets[i] = 0
        for first in range(0, n_sources, 4):  # Cython takes no name, such as GROUP, for a step
            for j in range(GROUP):
                group[j] = self.sources[first + j]
            for i in range(star.size):
                bits, row = sets[i], <int64_t>star.heads[i] * WORDS
                for j in range(GROUP):
                    bits |= extract(group[j].words[row], group[j].mask) << group[j].shift
                sets[i] = bits

    cdef inline void credit_diamonds(
        self, Rows rows, Star star, const int32_t* members, int64_t count, const uint64_t* sets
    ) noexcept nogil:
        cdef uint64_t planes[32]
        cdef int64_t depth = _sum_sets(sets, star.size, planes)
        if depth == SHALLOW:  # a constant depth unrolls the loops over planes
            self.credit_spines(rows, star, members, count, planes, SHALLOW)
            self.credit_tips(star, sets, planes, SHALLOW)
        else:
            self.credit_spines(rows, star, members, count, planes, depth)
            self.credit_tips(star, sets, planes, depth)

    cdef inline void credit_spines(
        self, Rows rows, Star star, const int32_t* members, int64_t count, const uint64_t* planes,
        int64_t depth,
    ) noexcept nogil:
        cdef TriangleTally own = self.nodes[star.r]
        cdef uint64_t triangles
        cdef int64_t i, p
        for i in range(count):
            triangles = 0
            for p in range(depth):
                triangles |= (planes[p] >> i & 1) << p
            credit_edge_end(&own, triangles, degree(rows, members[i]))
            credit_edge_end(self.nodes + members[i], triangles, star.size)
        self.nodes[star.r] = own

    cdef inline void credit_tips(
        self, Star star, const uint64_t* sets, const uint64_t* planes, int64_t depth
    ) noexcept nogil:
        cdef TriangleTally* nodes = self.nodes
        cdef uint64_t triangles
        cdef int64_t i, p
        for i in range(star.size):
            triangles = 0
            for p in range(depth - 1, -1, -1):
                triangles = 2 * triangles + popcount(sets[i] & planes[p])
            nodes[star.heads[i]].diamond_tips += triangles - popcount(sets[i])  # less v's own

    cdef inline void credit_cliques(self, Star star, int64_t words) noexcept nogil:
        """Those whose lowest node is r: for each triangle r < u < w, the popcount of two sets."""
        cdef const uint64_t* sets = self.sets + star.n_lower
        cdef uint64_t* twice = self.twice
        cdef int64_t i, j, word, w
        cdef uint64_t bits, cliques, own, total = 0
        for i in range(star.n_higher):
            own = 0
            for word in range(i >> 6 if words > 1 else 0, words):
                bits = sets[word * star.size + i]
                bits &= ~<uint64_t>0 << (i & 63) if word == i >> 6 else ~<uint64_t>0
                while bits:
                    j = 64 * word + lowest_bit(bits)
                    bits &= bits - 1
                    cliques = 0
                    for w in range(words):
                        cliques += popcount(sets[w * star.size + i] & sets[w * star.size + j])
                    twice[j] += cliques
                    own += cliques
            self.node_cliques[star.heads[star.n_lower + i]] += (twice[i] + own) // 2
            twice[i] = 0
            total += own
            if words > 16 and self.interrupted():
                return
        self.node_cliques[star.r] += total // 3


cdef inline int64_t _sum_sets(const uint64_t* sets, int64_t count, uint64_t* planes) noexcept nogil:
    """Bit i of ``planes[p]`` becomes bit p of how many sets hold i. Returns the planes in use."""
    cdef uint64_t carry, ones = 0, twos = 0
    cdef int64_t i, p, depth = SHALLOW
    for p in range(SHALLOW):
        planes[p] = 0
    for i in range(0, count, 4):
        carry = _add_two(&ones, sets[i], sets[i + 1])
        carry = _add_two(&twos, carry, _add_two(&ones, sets[i + 2], sets[i + 3]))
        for p in range(2, depth):
            planes[p], carry = planes[p] ^ carry, planes[p] & carry
        if carry:
            planes[depth] = carry
            depth += 1
    planes[0], planes[1] = ones, twos
    return depth


cdef inline uint64_t _add_two(uint64_t* plane, uint64_t a, uint64_t b) noexcept nogil:
    """A full adder for each bit: the sum's low bit stays in the plane, the carry is returned."""
    cdef uint64_t carry = a & b | (a ^ b) & plane[0]
    plane[0] ^= a ^ b
    return carry


cdef void _count "count_diamonds_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef Rows rows = (<DiamondCounter>worker).census.graph.rows
    cdef int64_t r, first
    cdef Star star
    for r in range(start, stop):
        first = rows.indptr[r]
        star = Star(r, degree(rows, r), rows.higher[r] - first, 0, rows.indices + first)
        star.n_higher = star.size - star.n_lower
        if star.size < 2 or star.n_higher == 0:
            continue
        if star.n_higher <= 64:  # a constant width makes the loops over words vanish
            (<DiamondCounter>worker).visit(rows, star, 1)
        elif star.n_higher <= 128:
            (<DiamondCounter>worker).visit(rows, star, 2)
        else:
            (<DiamondCounter>worker).visit(rows, star, words_for(star.n_higher))
