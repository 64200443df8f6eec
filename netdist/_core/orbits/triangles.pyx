"""Triangles and 4-cliques, each found once, from its lowest node r.

This is the forward algorithm of Chiba and Nishizeki (SIAM Journal on Computing 14, 210, 1985), with
the edges among r's higher neighbours as a bit matrix for the cliques.

The triangles of r come sorted by their middle node u. Adding to u's total in memory would make each
wait for the last, so loops store a running total under u, and take the differences afterwards.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy, memset

from netdist._core.base.intrinsics cimport fetch_add, kernel_t, popcount, prefetch
from netdist._core.orbits.apexes cimport Apex, Finder, find_apexes, finder_init
from netdist._core.orbits.census cimport (
    Census, Span, TriangleTally, apexes_of, credit_edge_end, may_have_triangles, set_bit,
    words_for,
)
from netdist._core.orbits.ranked cimport AHEAD, CACHED_NODES, Rows, degree, prefetch_run
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(count_triangles)"
    const kernel_t* count_triangles

cdef enum:
    PIECE = 1024  # triangles
    GROUP = 8     # nodes whose neighbours are prefetched together


@cython.final
cdef class TriangleCounter(Worker):
    """Triangles on each edge and, from size 4, 4-cliques. An item is a node r.

    The triangles of r are the edges among its higher neighbours. Held as a bit matrix, they
    give the 4-cliques on each triangle as the popcount of two rows. With ``keep``, the triangles
    are kept for the later passes, as far as there is room.
    """

    cdef Census census
    cdef uint32_t* arc_triangles
    cdef uint32_t* arc_cliques
    cdef uint64_t* node_cliques
    cdef Finder finder
    cdef uint64_t* matrix
    cdef uint64_t* twice   # the 4-cliques on each of r's edges, each counted twice
    cdef uint64_t* running  # all zero between nodes
    cdef int64_t start, stop  # of this thread's free room in ``census.kept``

    def __init__(self, lead, Census census, bint keep=True):
        cdef size_t arcs = census.graph.n_arcs, k = census.graph.max_higher
        if lead is None:
            census.allocate_triangles(keep)
        self.census, self.size = census, census.graph.n
        self.arc_triangles = <uint32_t*>self.tally(census.arc_triangles, arcs, sizeof(uint32_t))
        self.node_cliques = <uint64_t*>self.tally(census.node_cliques, self.size, sizeof(uint64_t))
        if census.has_edges:
            self.arc_cliques = <uint32_t*>self.tally(census.arc_cliques, arcs, sizeof(uint32_t))
        finder_init(&self.finder, census.graph, self)
        self.matrix = <uint64_t*>self.empty(k * words_for(k), sizeof(uint64_t))
        self.twice = <uint64_t*>self.zeros(k, sizeof(uint64_t))
        self.running = <uint64_t*>self.zeros(k, sizeof(uint64_t))
        if census.has_few_triangles and memchr(census.in_triangle, True, self.size) == NULL:
            self.size = 0

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_triangles[self.level](<void*>self, start, stop)

    cdef inline void visit(self, int32_t r) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef int32_t first = rows.higher[r], k = rows.indptr[r + 1] - first
        if self.size > CACHED_NODES and r % GROUP == 0 and not self.census.has_few_triangles:
            _prefetch_rows(rows, r + GROUP // 2, min(r + GROUP // 2 + GROUP, self.size))
        if not may_have_triangles(self.census, r) or k < 2:
            return
        cdef int32_t found = find_apexes(&self.finder, rows, r)
        if found and self.census.size >= 4:
            self.keep(r, found)
        if found < 3 or self.census.size < 4:
            self.credit_triangles(first, found)
        elif k <= 64:  # a constant width makes the loops over words vanish
            self.fill_matrix(first, k, found, 1)
            self.credit_cliques(rows, r, k, found, 1)
        elif k <= 128:
            self.fill_matrix(first, k, found, 2)
            self.credit_cliques(rows, r, k, found, 2)
        else:
            self.fill_matrix(first, k, found, words_for(k))
            self.credit_cliques(rows, r, k, found, words_for(k))

    cdef inline void keep(self, int32_t r, int32_t found) noexcept nogil:
        """Spare TriangleSummer the search. Threads take room in pieces, to meet seldom."""
        cdef int64_t piece = max(found, <int32_t>PIECE)
        if self.start + found > self.stop and self.start < self.census.room:
            self.start = fetch_add(&self.census.n_kept, piece)
            self.stop = min(self.start + piece, self.census.room)
        if self.start + found > self.stop:
            self.census.spans[r] = Span(-1, found)
            return
        memcpy(self.census.kept + self.start, self.finder.apexes, found * sizeof(Apex))
        self.census.spans[r] = Span(self.start, found)
        self.start += found

    cdef inline void credit_triangles(self, int32_t first, int32_t found) noexcept nogil:
        cdef uint32_t* triangles = self.arc_triangles
        cdef const Apex* apexes = self.finder.apexes
        cdef int64_t at
        for at in range(found):
            triangles[apexes[at].arc] += 1
            triangles[first + apexes[at].near] += 1
            triangles[first + apexes[at].far] += 1

    cdef inline void fill_matrix(
        self, int32_t first, int32_t k, int32_t found, int64_t words
    ) noexcept nogil:
        """Also credits the triangles: those on an edge of r are the bits of its row."""
        cdef uint64_t* matrix = self.matrix
        cdef uint32_t* triangles = self.arc_triangles
        cdef const Apex* apexes = self.finder.apexes
        cdef int64_t i, j, at, last = 0
        cdef uint64_t row = 0
        memset(matrix, 0, k * words * sizeof(uint64_t))
        for at in range(found):
            i, j = apexes[at].near, apexes[at].far
            triangles[apexes[at].arc] += 1
            if words == 1:  # a running row starts anew, by a mask, where u changes
                row = self.running[i] = (row & -<uint64_t>(i == last)) | 1ULL << j
                matrix[j] |= 1ULL << i
                last = i
            else:
                set_bit(matrix + i * words, j)
                set_bit(matrix + j * words, i)
        for i in range(k):
            if words == 1:
                matrix[i] |= self.running[i]
                self.running[i] = 0
            for j in range(words):
                triangles[first + i] += popcount(matrix[i * words + j])

    cdef inline void credit_cliques(
        self, Rows rows, int32_t r, int32_t k, int32_t found, int64_t words
    ) noexcept nogil:
        cdef const uint64_t* matrix = self.matrix
        cdef const Apex* apexes = self.finder.apexes
        cdef uint64_t* twice = self.twice
        cdef uint64_t* running = self.running
        cdef uint32_t* arc_cliques = self.arc_cliques
        cdef int64_t i, j, at, word, first = rows.higher[r]
        cdef uint64_t cliques, total = 0, before = 0
        for at in range(found):
            i, j = apexes[at].near, apexes[at].far
            cliques = popcount(matrix[i * words] & matrix[j * words])
            for word in range(1, words):
                cliques += popcount(matrix[i * words + word] & matrix[j * words + word])
            total += cliques
            running[i] = total
            twice[j] += cliques
            if arc_cliques != NULL:
                arc_cliques[apexes[at].arc] += cliques
        self.node_cliques[r] += total // 3
        for i in range(k):
            cliques = (twice[i] + _take_step(running + i, &before)) // 2
            self.node_cliques[rows.indices[first + i]] += cliques
            if arc_cliques != NULL:
                arc_cliques[first + i] += cliques
            twice[i] = 0


@cython.final
cdef class TriangleSummer(Worker):
    """Sums over triangles that need the finished count of every edge. An item is a node r."""

    cdef Census census
    cdef TriangleTally* nodes
    cdef uint64_t* arc_around
    cdef uint32_t* arc_near_sides
    cdef Finder finder
    # By the position of u among the higher neighbours of r:
    cdef uint64_t* as_apex  # what u, and its edge to r, add to ``arc_around``
    cdef uint32_t* tips     # the diamonds with their tip at u
    cdef uint64_t* running

    def __init__(self, lead, Census census):
        cdef size_t arcs = census.graph.n_arcs
        self.census, self.size = census, census.graph.n
        if census.size >= 4 and census.n_kept == 0:  # there is no triangle
            self.size = 0
        self.nodes = <TriangleTally*>self.tally(
            census.node_triangles,
            census.graph.n * sizeof(TriangleTally) // sizeof(uint64_t), sizeof(uint64_t),
        )
        if census.has_edges:
            self.arc_around = <uint64_t*>self.tally(census.arc_around, arcs, sizeof(uint64_t))
        if census.size == 5:
            self.arc_near_sides = <uint32_t*>self.tally(
                census.arc_near_sides, arcs, sizeof(uint32_t)
            )
        finder_init(&self.finder, census.graph, self)
        self.as_apex = <uint64_t*>self.empty(census.graph.max_higher, sizeof(uint64_t))
        self.running = <uint64_t*>self.zeros(census.graph.max_higher, sizeof(uint64_t))
        self.tips = <uint32_t*>self.zeros(census.graph.max_higher, sizeof(uint32_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef int32_t r
        for r in range(start, stop):
            if may_have_triangles(self.census, r):
                self.credit_edge_ends(rows, r)
            if self.census.size >= 4 and self.census.spans[r].count:
                self.visit(rows, r, self.census.spans[r])

    cdef inline void credit_edge_ends(self, Rows rows, int32_t r) noexcept nogil:
        """Also copies each count to the reverse arc, if the links will need it."""
        cdef const int32_t* reverse = NULL if self.census.size == 4 else self.census.graph.reverse
        cdef uint32_t* triangles = self.census.arc_triangles
        cdef int64_t arc, u
        cdef TriangleTally own = TriangleTally(0, 0, 0, 0)
        for arc in range(rows.higher[r], rows.indptr[r + 1]):
            if triangles[arc]:
                u = rows.indices[arc]
                credit_edge_end(&own, triangles[arc], degree(rows, u))
                credit_edge_end(self.nodes + u, triangles[arc], degree(rows, r))
                if reverse != NULL:
                    triangles[reverse[arc]] = triangles[arc]
        if own.twice:
            self.nodes[r].twice += own.twice
            self.nodes[r].paw_bases += own.paw_bases
            self.nodes[r].diamond_spines += own.diamond_spines

    cdef inline void visit(self, Rows rows, int32_t r, Span span) noexcept nogil:
        cdef const Apex* apexes = apexes_of(self.census, &self.finder, r)
        if self.arc_around != NULL:
            self.sum_around(rows, r, apexes, span.count)
        if self.arc_around == NULL or self.arc_near_sides != NULL:
            self.sum_tips(rows, r, apexes, span.count)

    cdef inline void sum_around(
        self, Rows rows, int32_t r, const Apex* apexes, int64_t found
    ) noexcept nogil:
        cdef const uint32_t* triangles = self.census.arc_triangles
        cdef uint64_t* around = self.arc_around
        cdef uint64_t* as_apex = self.as_apex
        cdef int64_t at, i, j, uw, first = rows.higher[r]
        cdef uint64_t beside_uw, tails, r_tails = degree(rows, r) - 2
        for i in range(rows.indptr[r + 1] - first):
            # Two 32-bit sums share a word, as in ``arc_around``, so one addition serves both.
            tails = <uint32_t>(degree(rows, rows.indices[first + i]) - 2)
            as_apex[i] = <uint64_t>(triangles[first + i] - 1) << 32 | tails
        for at in range(found):
            uw, i, j = apexes[at].arc, apexes[at].near, apexes[at].far
            beside_uw = <uint64_t>(triangles[uw] - 1) << 32
            around[first + i] += as_apex[j] + beside_uw
            around[first + j] += as_apex[i] + beside_uw
            around[uw] += (as_apex[i] + as_apex[j]) >> 32 << 32 | r_tails

    cdef inline void sum_tips(
        self, Rows rows, int32_t r, const Apex* apexes, int64_t found
    ) noexcept nogil:
        """The triangles beside r-w make diamonds with their tip at u, and are near sides of r-u."""
        cdef const uint32_t* triangles = self.census.arc_triangles
        cdef uint32_t* near_sides = self.arc_near_sides
        cdef uint32_t* tips = self.tips
        cdef uint64_t* running = self.running
        cdef int64_t at, i, j, first = rows.higher[r]
        cdef uint64_t own = 0, total = 0, before = 0
        for at in range(found):
            i, j = apexes[at].near, apexes[at].far
            own += triangles[apexes[at].arc] - 1
            total += triangles[first + j] - 1
            running[i] = total
            tips[j] += triangles[first + i] - 1
            if near_sides != NULL:
                near_sides[apexes[at].arc] += triangles[first + i] - 1
        self.nodes[r].diamond_tips += own
        for i in range(rows.indptr[r + 1] - first):
            tips[i] += _take_step(running + i, &before)
            self.nodes[rows.indices[first + i]].diamond_tips += tips[i]
            if near_sides != NULL:
                near_sides[first + i] += tips[i]
            tips[i] = 0


cdef inline uint64_t _take_step(uint64_t* running, uint64_t* before) noexcept nogil:
    """What a running total grew by since ``before``, or 0 if it was not stored. Clears it."""
    cdef uint64_t step = max(running[0], before[0]) - before[0]
    before[0] += step
    running[0] = 0
    return step


cdef inline void _prefetch_rows(Rows rows, int64_t start, int64_t stop) noexcept nogil:
    """What these nodes will read of their first higher neighbours."""
    cdef int64_t r, arc
    for r in range(start, stop):
        for arc in range(rows.higher[r], min(rows.indptr[r + 1] - 1, rows.higher[r] + AHEAD)):
            prefetch(rows.indptr + rows.indices[arc] + 1)
            prefetch_run(rows.indices + rows.higher[rows.indices[arc]])


cdef void _count "count_triangles_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t r
    for r in range(start, stop):
        (<TriangleCounter>worker).visit(r)
