"""Spearman correlations in many small graphs, on the terms of ranks.pyx and with equal results.

A short column is ranked by comparing each pair of its entries (Knuth's comparison counting). That
is quadratic, but it has no branch, and the columns go side by side in the lanes of a vector.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport kernel_t
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(correlate_small)"
    const kernel_t* correlate_small

cdef extern from "runs.h":
    ctypedef int32_t part_t "nd_ints"
    enum: PARTS "ND_RUN_PARTS"  # in a group

cdef enum:
    LANES = 16  # columns in a group
    MOST = 200  # with so few nodes, no orbit count and no sum of products of ranks reaches 2^31

MAX_ROWS = MOST

cdef struct Group:
    int32_t lane[LANES]


@cython.final
cdef class SmallCorrelator(Worker):
    """Fills ``out[i]`` from ``counts[offsets[i]:offsets[i + 1]]``. An item is a graph i.

    It passes over a graph of more than MAX_ROWS nodes.
    """

    cdef const int64_t[:, ::1] counts
    cdef const int64_t[::1] offsets
    cdef const int32_t[::1] columns
    cdef double[:, ::1] out
    cdef int64_t n_groups
    cdef Group* values
    cdef Group* ranks      # [group * (MOST + 1) + row]
    cdef double* squares   # by column
    cdef Group* products   # of one column with each

    def __init__(self, lead, counts, offsets, columns, out):
        self.counts, self.offsets, self.columns, self.out = counts, offsets, columns, out
        self.size = self.out.shape[0]
        self.n_groups = (self.columns.shape[0] + LANES - 1) // LANES
        self.values = <Group*>self.zeros(MOST + 1, sizeof(Group))
        self.ranks = <Group*>self.empty(self.n_groups * (MOST + 1), sizeof(Group))
        self.squares = <double*>self.empty(self.n_groups * LANES, sizeof(double))
        self.products = <Group*>self.empty(self.n_groups, sizeof(Group))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        correlate_small[self.level](<void*>self, start, stop)

    cdef inline void visit(self, int64_t graph) noexcept nogil:
        cdef int64_t group, first = self.offsets[graph], n = self.offsets[graph + 1] - first
        if n <= MOST:
            for group in range(self.n_groups):
                self.load(first, n, group)
                self.rank(n + 1, group)
            self.correlate(n + 1, &self.out[graph, 0])

    cdef inline void load(self, int64_t first, int64_t n, int64_t group) noexcept nogil:
        """Copy a group of columns to ``values``, and append the extra row."""
        cdef const int32_t* columns = &self.columns[group * LANES]
        cdef int64_t row, k, width = min(<int64_t>LANES, self.columns.shape[0] - group * LANES)
        cdef const int64_t* counts
        cdef int32_t not_one[LANES]
        for row in range(n):
            counts = &self.counts[first + row, 0]
            for k in range(width):
                self.values[row].lane[k] = counts[columns[k]]
        memset(not_one, 0, sizeof(not_one))
        for row in range(n):
            for k in range(LANES):
                not_one[k] |= self.values[row].lane[k] ^ 1
        for k in range(LANES):
            self.values[n].lane[k] = not_one[k] != 0

    cdef inline void rank(self, int64_t n, int64_t group) noexcept nogil:
        """A row's rank, doubled and centred, is the rows below it less the rows above it."""
        cdef const Group* values = self.values
        cdef Group* ranks = self.ranks + group * (MOST + 1)
        cdef int32_t rank[LANES]  # arrays stay in registers, where a Group would not
        cdef int32_t squares[LANES]
        cdef int64_t i, j, k
        for k in range(LANES):
            squares[k] = 0
        for i in range(n):
            for k in range(LANES):
                rank[k] = 0
            for j in range(n):
                for k in range(LANES):
                    rank[k] += max(-1, min(values[i].lane[k] - values[j].lane[k], 1))
            for k in range(LANES):
                ranks[i].lane[k] = rank[k]
                squares[k] += rank[k] * rank[k]
        for k in range(LANES):
            self.squares[group * LANES + k] = squares[k]

    cdef inline void correlate(self, int64_t n, double* out) noexcept nogil:
        cdef int64_t a, b, group, width = self.columns.shape[0]
        cdef const int32_t* products = <const int32_t*>self.products
        cdef const double* squares = self.squares
        cdef const int32_t* own
        for a in range(width - 1):
            own = self.ranks[a // LANES * (MOST + 1)].lane + a % LANES
            for group in range((a + 1) // LANES, self.n_groups):
                _sum_products(own, self.ranks + group * (MOST + 1), n, self.products + group)
            for b in range(a + 1, width):
                out[b - a - 1] = products[b] / sqrt(squares[a] * squares[b])
            out += width - a - 1


cdef inline void _sum_products(
    const int32_t* column, const Group* rows, int64_t n, Group* out
) noexcept nogil:
    """Of one column of a group with each column of another."""
    cdef part_t sums[PARTS]
    cdef int64_t row
    cdef int k
    for k in range(PARTS):
        sums[k] = (<const part_t*>rows)[k] * column[0]
    for row in range(1, n):
        for k in range(PARTS):
            sums[k] += (<const part_t*>(rows + row))[k] * column[row * LANES]
    for k in range(PARTS):
        (<part_t*>out)[k] = sums[k]


cdef void _run "correlate_small_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t graph
    for graph in range(start, stop):
        (<SmallCorrelator>worker).visit(graph)
