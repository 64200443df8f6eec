"""Degree ordering (Chiba and Nishizeki, SIAM Journal on Computing 14, 210, 1985).

The nodes are numbered by ascending degree, and each row is sorted. Then "the neighbours below r" is
a prefix of a row, no node has more than sqrt(2m) higher neighbours, and a pass that finds each
pattern from its top or bottom node never pays a hub's degree squared.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy, memset

from netdist._core.base.intrinsics cimport kernel_t, prefetch
from netdist._core.base.worker cimport Arena, Worker


cdef extern from *:
    "ND_KERNEL(sort_rows)"
    const kernel_t* sort_rows

cdef enum:
    CACHED_ARCS = 250000
    SHORT_ROW = 56
    DIGIT_BITS = 7
    FEW_NODES = 3000  # stay in cache in any order


cdef class RankedGraph(Arena):
    """A simple undirected graph. Its rows are ready once RowSorter has run.

    ``heavy`` says that the passes will keep so much at each node that it pays to give
    neighbours nearby numbers. ``ordered`` says that the nodes have a ranked graph's order already.
    """

    def __init__(
        self, const int32_t[::1] indptr, const int32_t[::1] indices, bint heavy=False,
        bint ordered=False,
    ):
        cdef int32_t v, n = indptr.shape[0] - 1, max_degree = 0
        self.arrays = indptr, indices
        self.n, self.n_arcs = n, indices.shape[0]
        self.given.indptr = &indptr[0]
        self.given.indices = &indices[0] if self.n_arcs else &indptr[0]
        for v in range(n):
            max_degree = max(max_degree, indptr[v + 1] - indptr[v])
        self.max_degree = self.max_higher = max_degree
        self.rows = self.given
        self.rows.runs_until = self.n_arcs if max_degree > RUN // 2 else 0
        self.rows.higher = <int32_t*>self.empty(n, sizeof(int32_t))
        self.rank = self.original = <int32_t*>self.empty(n, sizeof(int32_t))
        # Without hubs any order will do, and the given one is free and often local.
        self.is_relabelled = max_degree > min(2 * <int64_t>self.n_arcs // n + 16, 0xFFFF)
        self.is_relabelled &= not ordered
        if self.is_relabelled:
            self.order_by_degree()
        elif heavy and n > FEW_NODES and _is_scattered(self.given, n):
            self.is_relabelled = True
            self.order_by_search()
        else:
            for v in range(n):
                self.rank[v] = v

    cdef int order_by_degree(self) except -1:
        cdef int32_t* first = <int32_t*>self.zeros(self.max_degree + 2, sizeof(int32_t))
        cdef int32_t* indptr = <int32_t*>self.zeros(self.n + 1, sizeof(int32_t))
        cdef int32_t v, d
        self.original = <int32_t*>self.empty(self.n, sizeof(int32_t))
        self.rows.indptr = indptr
        self.rows.indices = <int32_t*>self.empty(self.n_arcs, sizeof(int32_t))
        self.max_higher = min(self.max_degree, <int32_t>sqrt(self.n_arcs) + 1)
        with nogil:
            for v in range(self.n):
                first[degree(self.given, v) + 1] += 1
            for d in range(self.max_degree + 1):
                first[d + 1] += first[d]
                for v in range(first[d], first[d + 1]):
                    indptr[v + 1] = indptr[v] + d
            for v in range(self.n):
                d = degree(self.given, v)
                self.rank[v], self.original[first[d]] = first[d], v
                first[d] += 1
        self.low_arcs = indptr[self.n - self.max_degree]
        return 0

    cdef int order_by_search(self) except -1:
        cdef int32_t* indptr = <int32_t*>self.zeros(self.n + 1, sizeof(int32_t))
        cdef int32_t* queue = <int32_t*>self.empty(self.n + 1, sizeof(int32_t))
        cdef int32_t* rank = <int32_t*>memset(self.rank, 0, self.n * sizeof(int32_t))
        cdef int32_t v, u, arc, seed = 0, size = 0
        self.original, self.rows.indptr = queue, indptr
        self.rows.indices = <int32_t*>self.empty(self.n_arcs, sizeof(int32_t))
        with nogil:
            for v in range(self.n):  # ``rank`` marks the queued nodes meanwhile
                while size == v:
                    queue[size] = seed
                    size += not rank[seed]
                    rank[seed] = True
                    seed += 1
                indptr[v + 1] = indptr[v] + degree(self.given, queue[v])
                for arc in range(self.given.indptr[queue[v]], self.given.indptr[queue[v] + 1]):
                    u = queue[size] = self.given.indices[arc]
                    size += not rank[u]
                    rank[u] = True
            for v in range(self.n):
                rank[queue[v]] = v
        return 0

    cpdef index_reverse_arcs(self):
        cdef Rows rows = self.rows
        cdef Arena scratch = Arena()
        cdef int32_t* cursor = <int32_t*>scratch.empty(self.n, sizeof(int32_t))
        cdef int32_t v, arc, back
        self.reverse = <int32_t*>self.empty(self.n_arcs, sizeof(int32_t))
        with nogil:
            memcpy(cursor, rows.indptr, self.n * sizeof(int32_t))
            for v in range(self.n):
                for arc in range(rows.higher[v], rows.indptr[v + 1]):
                    back = cursor[rows.indices[arc]]
                    cursor[rows.indices[arc]] = back + 1
                    self.reverse[arc], self.reverse[back] = back, arc


cdef bint _is_scattered(Rows rows, int64_t n) noexcept nogil:
    """Whether a node's median neighbour tends to have a distant number."""
    cdef int64_t v, gaps = 0
    for v in range(n):
        if degree(rows, v):
            gaps += llabs(rows.indices[rows.indptr[v] + degree(rows, v) // 2] - v)
    return gaps > n * n // 8


@cython.final
cdef class RowSorter(Worker):
    """Fills the rows of a RankedGraph. An item is a node."""

    cdef RankedGraph graph
    cdef int32_t* unsorted

    def __init__(self, lead, RankedGraph graph):
        self.graph, self.size = graph, graph.n
        self.unsorted = <int32_t*>self.empty(graph.max_degree + 8, sizeof(int32_t))
        if graph.is_relabelled and graph.n_arcs <= CACHED_ARCS:
            self.transpose()
            self.size = 0

    cdef int transpose(self) except -1:
        """Append each node in turn to its neighbours' rows: the quickest sort within the cache."""
        cdef Rows rows = self.graph.rows, given = self.graph.given
        cdef const int32_t* rank = self.graph.rank
        cdef int32_t* cursor = <int32_t*>self.empty(self.size, sizeof(int32_t))
        cdef int64_t v, u, arc, old
        with nogil:
            memcpy(cursor, rows.indptr, self.size * sizeof(int32_t))
            for v in range(self.size):
                (<int32_t*>rows.higher)[v], old = cursor[v], self.graph.original[v]
                for arc in range(given.indptr[old], given.indptr[old + 1]):
                    u = rank[given.indices[arc]]
                    (<int32_t*>rows.indices)[cursor[u]] = v
                    cursor[u] += 1
        return 0

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        sort_rows[self.level](<void*>self, start, stop)

    cdef inline void visit(self, int32_t v) noexcept nogil:
        cdef Rows rows = self.graph.rows, given = self.graph.given
        cdef int32_t i, size = degree(rows, v)
        cdef int32_t* row = <int32_t*>rows.indices + rows.indptr[v]
        cdef const int32_t* heads
        if v + 16 < self.graph.n:
            self.prefetch_ahead(given, self.graph.original + v)
        heads = given.indices + given.indptr[self.graph.original[v]]
        for i in range(size):
            self.unsorted[i] = self.graph.rank[heads[i]]
        if size <= SHORT_ROW:
            _sort_by_counting_smaller(self.unsorted, size, row)
        else:
            _radix_sort(self.unsorted, size, row, self.graph.n)

    cdef inline void prefetch_ahead(self, Rows given, const int32_t* nodes) noexcept nogil:
        """Each of three dependent loads, for a nearer node than the one before."""
        cdef int64_t arc, first = given.indptr[nodes[2]]
        prefetch(given.indptr + nodes[16])
        prefetch_run(given.indices + given.indptr[nodes[8]])
        if self.graph.n > LARGE_NODES:
            for arc in range(first, min(given.indptr[nodes[2] + 1], first + AHEAD)):
                prefetch(self.graph.rank + given.indices[arc])


cdef inline int32_t _first_higher(Rows rows, int32_t v, int32_t end) noexcept nogil:
    """The first arc of v to a higher node. The arcs before ``end`` may be read."""
    cdef int32_t first = rows.indptr[v]
    if degree(rows, v) > RUN or first > end - RUN:
        return lower_bound(rows, v, v)
    return first + min(find_in_run(rows.indices + first, v + 1), degree(rows, v))


cdef inline void _sort_by_counting_smaller(
    const int32_t* values, int32_t size, int32_t* out
) noexcept nogil:
    """Quadratic, but vectorised and free of branches. Reads up to 7 values past the end."""
    cdef int32_t i, j, lane
    cdef int32_t smaller[8]
    for i in range(0, size, 8):
        for lane in range(8):
            smaller[lane] = 0
        for j in range(size):
            for lane in range(8):
                smaller[lane] += values[j] < values[i + lane]
        for lane in range(min(8, size - i)):
            out[smaller[lane]] = values[i + lane]


cdef inline void _radix_sort(
    int32_t* values, int32_t size, int32_t* out, int64_t bound
) noexcept nogil:
    cdef int32_t starts[(1 << DIGIT_BITS) + 1]
    cdef int32_t i, digit, shift = 0, mask = (1 << DIGIT_BITS) - 1
    cdef int32_t* source = values
    cdef int32_t* target = out
    while (bound - 1) >> shift:
        memset(starts, 0, sizeof(starts))
        for i in range(size):
            starts[((source[i] >> shift) & mask) + 1] += 1
        for digit in range(mask):
            starts[digit + 1] += starts[digit]
        for i in range(size):
            digit = (source[i] >> shift) & mask
            target[starts[digit]] = source[i]
            starts[digit] += 1
        source, target = target, source
        shift += DIGIT_BITS
    if source != out:
        memcpy(out, source, size * sizeof(int32_t))


cdef void _sort_rows "sort_rows_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef Rows rows = (<RowSorter>worker).graph.rows
    cdef int64_t v
    for v in range(start, stop if (<RowSorter>worker).graph.is_relabelled else 0):
        (<RowSorter>worker).visit(v)
    for v in range(start, stop):
        (<int32_t*>rows.higher)[v] = _first_higher(rows, v, rows.indptr[stop])
