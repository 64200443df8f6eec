"""Cycles of five nodes, each found once, from its top node r.

    r - y - x      The pass sweeps the wedges r-y-x with y and x below r, as squares.pyx does.
    |       |      Two wedges whose ends are adjacent make a pentagon.
    y'----- x'

So the walks r-y-x'-x are the adjacency matrix times the vector of wedge counts. Where the wedges
reach few nodes, that product reads only the edges up from them. Where they reach many, a block of
roots shares one product of the sparse matrix with a dense one, which has a column for each root.
The pass is our own.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport kernel_t, prefetch
from netdist._core.orbits.census cimport Census, CycleTally, choose2
from netdist._core.orbits.ranked cimport (
    AHEAD, CACHED_NODES, RUN, Rows, add_run, copy_heads, degree, fill_run, most_wedges,
    prefetch_run, set_run,
)
from netdist._core.base.worker cimport Worker, at_most_avx2


cdef extern from *:
    "ND_KERNEL(count_pentagons)"
    const kernel_t* count_pentagons

cdef enum:
    ROOTS = 16     # in a block
    BATCH = 1024   # edges listed before any is looked at, so that their loads overlap

cdef struct End:   # sums over the wedges r-y-x to one x
    uint32_t wedges
    uint32_t degrees, near_triangles, far_triangles  # of y, of r-y, of y-x

cdef struct ByRoot:
    uint32_t of[ROOTS]


@cython.final
cdef class PentagonCounter(Worker):
    """Closed walks of five steps, and squares weighted for the banner and the house.

    The walks are the pentagons, and triangles with one edge walked there and back. The sweep
    finds all but those that pass r twice, which ``credit_returns`` adds. The total then does not
    depend on the order of nodes, so the final matrix can take the triangles out.

    An item is a block of roots, from the highest down, so that the heaviest come first.
    """

    cdef Census census
    cdef bint is_large       # enough to gain from prefetching
    cdef CycleTally* tallies
    cdef uint32_t* number    # by node: its number among the ends of r's wedges, from 1, or else 0
    cdef uint8_t* is_lower   # by node: whether it is a lower neighbour of r
    cdef int32_t* wedges     # the number of each wedge's end, middle by middle
    # By the number of an end:
    cdef int32_t* nodes
    cdef End* ends
    cdef uint32_t* walks     # r-y-x'-x
    cdef int32_t* shifts     # from a place in ``heads`` to its arc
    cdef int32_t* paid       # the numbers of those that are on a pattern
    # For a batch of edges x-x':
    cdef int32_t* heads
    cdef int32_t* tails      # the number of x
    cdef int32_t* hits
    # For a dense block, by node:
    cdef int64_t most_dense  # no block above this node is dense
    cdef ByRoot* block_wedges
    cdef ByRoot* block_walks

    def __init__(self, lead, Census census):
        cdef size_t n = census.graph.n, most = most_wedges(census.graph) + RUN
        cdef size_t count = census.graph.n_arcs if census.for_edges else n
        cdef size_t n_ends = min(n, most) + 2, batch = BATCH + census.graph.max_higher + RUN
        self.census, self.size = census, (n + ROOTS - 1) // ROOTS
        self.is_large = n > CACHED_NODES
        self.tallies = <CycleTally*>self.tally(
            census.cycles, count * sizeof(CycleTally) // sizeof(uint64_t), sizeof(uint64_t)
        )
        self.number = <uint32_t*>self.zeros(n, sizeof(uint32_t))
        self.is_lower = <uint8_t*>self.zeros(n, sizeof(uint8_t))
        self.wedges = <int32_t*>self.empty(most, sizeof(int32_t))
        self.nodes = <int32_t*>self.empty(n_ends, sizeof(int32_t))
        self.ends = <End*>self.zeros(n_ends, sizeof(End))
        self.walks = <uint32_t*>self.zeros(n_ends, sizeof(uint32_t))
        self.shifts = <int32_t*>self.empty(n_ends, sizeof(int32_t))
        self.paid = <int32_t*>self.empty(n_ends, sizeof(int32_t))
        self.heads = <int32_t*>self.empty(batch, sizeof(int32_t))
        self.tails = <int32_t*>self.empty(batch, sizeof(int32_t))
        self.hits = <int32_t*>self.empty(batch, sizeof(int32_t))
        n = self.most_dense = min(n, ROOTS * most_wedges(census.graph))
        self.block_wedges = <ByRoot*>self.empty(n, sizeof(ByRoot))
        self.block_walks = <ByRoot*>self.empty(n, sizeof(ByRoot))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_pentagons[at_most_avx2(self.level)](<void*>self, self.size - stop, self.size - start)

    cdef inline void visit(self, int64_t low, int64_t high, bint on_arcs) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef bint dense = self.is_dense(rows, low, high)
        cdef int64_t r, i, n_ends
        if dense:
            self.count_block_wedges(rows, low, high)
            self.count_block_walks(rows, high, on_arcs)
        for r in range(low, high):
            n_ends = self.number_ends(rows, r)
            if n_ends == 0:
                continue
            for i in range(min(n_ends, <int64_t>AHEAD) if self.is_large else 0):
                self.prefetch_end(rows, self.nodes[i + 1])
            for i in range(1, n_ends + 1 if dense else 0):
                self.walks[i] = self.block_walks[self.nodes[i]].of[r - low]
            if not dense:
                self.count_walks(rows, n_ends, on_arcs)
            if on_arcs:
                self.credit_edges(rows, r)
            else:
                self.credit_ends(rows, r, n_ends)
                self.credit_middles(rows, r)
            if self.census.nearby[r].triangles:
                self.credit_returns(rows, r)
            for i in range(1, n_ends + 1):
                self.number[self.nodes[i]], self.ends[i], self.walks[i] = 0, End(0, 0, 0, 0), 0

    cdef inline bint is_dense(self, Rows rows, int64_t low, int64_t high) noexcept nogil:
        """Whether the block's wedges could reach all lower nodes. Also prefetches the middles."""
        cdef int64_t r, ry, first, wedges, reach = 0
        if high > self.most_dense and not self.is_large:
            return False
        for r in range(low, high):
            wedges = 0
            for ry in range(rows.indptr[r], rows.higher[r]):
                first = rows.indptr[rows.indices[ry]]
                wedges += self.census.graph.reverse[ry] - first
                if self.is_large:
                    prefetch_run(rows.indices + first)
                    prefetch(self.census.arc_triangles + first)
            reach += min(wedges, r)
        return reach > high

    cdef inline void count_block_wedges(self, Rows rows, int64_t low, int64_t high) noexcept nogil:
        cdef ByRoot* wedges = self.block_wedges
        cdef int64_t r, ry, yx
        memset(wedges, 0, high * sizeof(ByRoot))
        for r in range(low, high):
            for ry in range(rows.indptr[r], rows.higher[r]):
                for yx in range(rows.indptr[rows.indices[ry]], self.census.graph.reverse[ry]):
                    wedges[rows.indices[yx]].of[r - low] += 1

    cdef inline void count_block_walks(self, Rows rows, int64_t high, bint on_arcs) noexcept nogil:
        """Cross each edge from its higher node, whose own walks thus start here."""
        cdef const ByRoot* wedges = self.block_wedges
        cdef const ByRoot* other
        cdef ByRoot* block_walks = self.block_walks
        cdef ByRoot own, walks
        cdef int64_t x, arc, k, lower
        cdef uint64_t across
        for x in range(high):
            own = wedges[x]
            set_run(<int32_t*>walks.of, 0)
            for arc in range(rows.indptr[x], rows.higher[x]):
                lower = rows.indices[arc]
                other = wedges + lower
                add_run(walks.of, other.of)
                add_run(block_walks[lower].of, own.of)
                if on_arcs:
                    across = 0
                    for k in range(ROOTS):
                        across += <uint64_t>own.of[k] * other.of[k]
                    self.tallies[arc].closed_walks += across
            set_run(<int32_t*>block_walks[x].of, 0)
            add_run(block_walks[x].of, walks.of)

    cdef inline int64_t number_ends(self, Rows rows, int64_t r) noexcept nogil:
        """List the wedges of r, sum them at their ends, and return how many ends they have."""
        cdef const uint32_t* triangles = self.census.arc_triangles
        cdef uint32_t* number = self.number
        cdef int32_t* wedge = self.wedges
        cdef int32_t* nodes = self.nodes
        cdef End* ends = self.ends
        cdef End* end
        cdef int64_t ry, yx, x
        cdef uint32_t known, y_degree, on_ry, on_yx, next_number = 1
        for ry in range(rows.indptr[r], rows.higher[r]):
            y_degree, on_ry = degree(rows, rows.indices[ry]), triangles[ry]
            for yx in range(rows.indptr[rows.indices[ry]], self.census.graph.reverse[ry]):
                x, on_yx = rows.indices[yx], triangles[yx]
                nodes[next_number], known = x, number[x]
                # A mask, as a branch on whether x is new could not be predicted.
                end = ends + (known | (next_number & -<uint32_t>(known == 0)))
                wedge[0] = number[x] = end - ends
                next_number += known == 0
                end.wedges += 1
                end.degrees += y_degree
                end.near_triangles += on_ry
                end.far_triangles += on_yx
                wedge += 1
        return next_number - 1

    cdef inline void prefetch_end(self, Rows rows, int64_t x) noexcept nogil:
        prefetch(rows.indptr + x + 1)
        prefetch_run(rows.indices + rows.higher[x])

    cdef inline void count_walks(self, Rows rows, int64_t n_ends, bint on_arcs) noexcept nogil:
        """Cross each edge x-x' between ends once, from its lower node: those rows are short."""
        cdef const int32_t* nodes = self.nodes
        cdef int64_t i, arc, stop, size = 0
        for i in range(1, n_ends + 1):
            if self.is_large and i + AHEAD <= n_ends:
                self.prefetch_end(rows, nodes[i + AHEAD])
            arc, stop = rows.higher[nodes[i]], rows.indptr[nodes[i] + 1]
            if on_arcs:
                self.shifts[i] = arc - size
            copy_heads(rows, arc, stop, self.heads + size)
            fill_run(self.tails + size, stop - arc, i)
            size += stop - arc
            if size >= BATCH or i == n_ends:
                self.cross_edges(size, on_arcs)
                size = 0

    cdef inline void cross_edges(self, int64_t size, bint on_arcs) noexcept nogil:
        cdef const uint32_t* number = self.number
        cdef const End* ends = self.ends
        cdef const int32_t* heads = self.heads
        cdef uint32_t* walks = self.walks
        cdef int32_t* hits = self.hits
        cdef int64_t i, at, tail, head, found = 0
        for at in range(size):
            hits[found] = at
            found += number[heads[at]] != 0
        for i in range(found):
            at = hits[i]
            tail, head = self.tails[at], number[heads[at]]
            walks[tail] += ends[head].wedges
            walks[head] += ends[tail].wedges
            if on_arcs:
                self.tallies[at + self.shifts[tail]].closed_walks += (
                    <uint64_t>ends[tail].wedges * ends[head].wedges
                )

    cdef inline void credit_ends(self, Rows rows, int64_t r, int64_t n_ends) noexcept nogil:
        """Pay each x, and r."""
        cdef int32_t* paid = self.paid
        cdef int64_t i, k, x, count = 0
        cdef uint64_t w, closed, walks = 0, banners = 0, floors = 0, r_degree = degree(rows, r)
        for i in range(1, n_ends + 1):  # in a sparse graph, most get nothing
            paid[count] = i
            count += (self.walks[i] | (self.ends[i].wedges - 1)) != 0
        for k in range(count):
            if self.is_large and k + AHEAD < count:
                prefetch(self.tallies + self.nodes[paid[k + AHEAD]])
            i = paid[k]
            x, w = self.nodes[i], self.ends[i].wedges
            closed = w * self.walks[i]
            walks += closed
            if w == 1:
                self.tallies[x].closed_walks += closed
                continue
            _add(
                self.tallies + x, closed, choose2(w) * r_degree,
                (w - 1) * self.ends[i].near_triangles, 0,
            )
            banners += choose2(w) * degree(rows, x)
            floors += (w - 1) * self.ends[i].far_triangles
        _add(self.tallies + r, walks // 2, banners, floors, 0)

    cdef inline void credit_middles(self, Rows rows, int64_t r) noexcept nogil:
        cdef const uint32_t* triangles = self.census.arc_triangles
        cdef const int32_t* wedge = self.wedges
        cdef const End* ends = self.ends
        cdef int64_t ry, yx, y, stop
        cdef uint64_t own, walks, banners, floors
        for ry in range(rows.indptr[r], rows.higher[r]):
            y, stop = rows.indices[ry], self.census.graph.reverse[ry]
            walks = banners = floors = 0
            for yx in range(rows.indptr[y], stop):
                walks += self.walks[wedge[0]]
                banners += ends[wedge[0]].degrees
                floors += <uint64_t>ends[wedge[0]].near_triangles + ends[wedge[0]].far_triangles
                floors -= triangles[yx]
                wedge += 1
            own = stop - rows.indptr[y]  # the sums took in y's own wedges, which are no squares
            banners -= own * degree(rows, y)
            _add(self.tallies + y, walks, banners, floors - own * triangles[ry], 0)

    cdef inline void credit_edges(self, Rows rows, int64_t r) noexcept nogil:
        cdef const uint32_t* triangles = self.census.arc_triangles
        cdef const int32_t* wedge = self.wedges
        cdef int64_t ry, yx, y
        cdef uint64_t others, walks, degrees, near, far
        for ry in range(rows.indptr[r], rows.higher[r]):
            y = rows.indices[ry]
            for yx in range(rows.indptr[y], self.census.graph.reverse[ry]):
                others, walks = self.ends[wedge[0]].wedges - 1, self.walks[wedge[0]]
                degrees = self.ends[wedge[0]].degrees - degree(rows, y)
                near = self.ends[wedge[0]].near_triangles - triangles[ry]
                far = self.ends[wedge[0]].far_triangles - triangles[yx]
                _add(
                    self.tallies + ry, walks, degrees + others * degree(rows, rows.indices[yx]),
                    far, near + others * triangles[yx],
                )
                _add(
                    self.tallies + yx, walks, degrees + others * degree(rows, r),
                    near, far + others * triangles[ry],
                )
                wedge += 1

    cdef inline uint64_t wedges_to(self, int64_t x) noexcept nogil:
        return self.ends[self.number[x]].wedges

    cdef inline void credit_returns(self, Rows rows, int64_t r) noexcept nogil:
        """Walks round a triangle with r on top, then out to a lower neighbour and back."""
        cdef int64_t ry, yx, y, first = rows.indptr[r], stop = rows.higher[r]
        cdef uint64_t triangles = 0, n_lower = stop - first
        for ry in range(first, stop):
            triangles += self.wedges_to(rows.indices[ry])
        triangles //= 2
        if not self.census.for_edges:
            self.tallies[r].closed_walks += 2 * n_lower * triangles
            for ry in range(first, stop):
                y = rows.indices[ry]
                self.tallies[y].closed_walks += n_lower * self.wedges_to(y) + triangles
            return
        for ry in range(first, stop):
            y = rows.indices[ry]
            self.tallies[ry].closed_walks += n_lower * self.wedges_to(y) + 2 * triangles
            for yx in range(rows.indptr[y], rows.higher[y]):
                self.tallies[yx].closed_walks += n_lower * self.is_lower[rows.indices[yx]]
            self.is_lower[y] = True
        for ry in range(first, stop):
            self.is_lower[rows.indices[ry]] = False


cdef inline void _add(
    CycleTally* tally, uint64_t walks, uint64_t banners, uint64_t floors, uint64_t walls
) noexcept nogil:
    tally.closed_walks += walks
    tally.banners += banners
    tally.house_floors += floors
    tally.house_walls += walls


cdef void _count "count_pentagons_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t block, high
    for block in range(start, stop):
        high = min(ROOTS * (block + 1), (<PentagonCounter>worker).census.graph.n)
        if (<PentagonCounter>worker).census.for_edges:  # as a constant, it leaves the loops
            (<PentagonCounter>worker).visit(ROOTS * block, high, True)
        else:
            (<PentagonCounter>worker).visit(ROOTS * block, high, False)
