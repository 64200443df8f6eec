"""The last pass over a digraph: each node's orbits, or each graph's patterns in all.

Both apply the formulas of typed_formulas.pxd.
"""

cimport cython
from libc.stdint cimport UINT64_MAX, int32_t, int64_t, uint64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport kernel_t, prefetch
from netdist._core.base.worker cimport Worker
from netdist._core.orbits.ranked cimport Rows, degree
from netdist._core.orbits.rows cimport BLOCK, Output, Solver, count_t, prefetch_row
from netdist._core.orbits.typed cimport TypedCensus
from netdist._core.orbits.typed_formulas cimport (
    Sums, Tables, add_centred, add_over_edges, add_over_neighbours, add_over_triangles,
    add_tallies, add_three_nodes, spread, tables_init,
)

import numpy as np


cdef extern from *:
    "ND_KERNEL(fill_typed) ND_KERNEL(unpack_rows) ND_KERNEL(sum_graphs)"
    const kernel_t* fill_typed
    const kernel_t* unpack_rows
    const kernel_t* sum_graphs

cdef enum:
    MOST_FIELDS = 4
    WORD_BITS = 64


@cython.final
cdef class TypedSolver(Solver):
    """The first columns are the orbits, which start at zero, and the others the classes.

    An item is MOST_FIELDS blocks of nodes. Where their counts are known to be small, two or four
    nodes share a lane, as bit fields. All steps are linear, so a borrow between fields is paid
    back by the end. The solver then writes to ``packed``, from which the rows are cut.
    """

    cdef TypedCensus typed
    cdef Tables tables
    cdef Sums* sums
    cdef Output result
    cdef const uint64_t[:, ::1] packed  # None if a count can wrap, which the solver must see to
    cdef uint64_t* row
    cdef int64_t first_node, n_fields
    cdef object arrays

    def __init__(self, lead, TypedCensus typed, Output output, system, columns, first_code):
        self.typed, self.result, self.arrays, self.n_fields = typed, output, columns, 1
        self.packed = None
        if typed.census.graph.max_degree <= output.safe_degree:
            self.packed = packed = np.empty((BLOCK, output.width), np.uint64)
            output = Output(packed, np.inf)
        Solver.__init__(self, output, system)
        self.size = (self.result.n_rows + MOST_FIELDS * BLOCK - 1) // (MOST_FIELDS * BLOCK)
        self.sums = <Sums*>self.zeros(1, sizeof(Sums))
        self.row = <uint64_t*>self.empty(output.width, sizeof(uint64_t))
        tables_init(&self.tables, columns, first_code, typed.n_clique_classes)

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef int64_t item, first, last
        for item in range(start, stop):
            first = item * MOST_FIELDS * BLOCK
            last = min(first + MOST_FIELDS * BLOCK, self.result.n_rows)
            if self.output is self.result:
                Solver.work(self, first // BLOCK, (last + BLOCK - 1) // BLOCK)
                continue
            self.first_node, self.n_fields = first, self.count_fields(first, last)
            while self.first_node < last:
                Solver.work(self, 0, 1)
                unpack_rows[self.level](<void*>self, self.first_node, last)
                self.first_node += self.n_fields * BLOCK

    cdef int count_fields(self, int64_t start, int64_t stop) noexcept nogil:
        """A set counts in one orbit at most once for each automorphism of its shape that fixes v.

        Each such reading is another walk of three steps from v, or another ordered triple of its
        neighbours, or a path of two steps with one more neighbour.
        """
        cdef double d, paths, bound = 0, most = self.typed.census.graph.max_degree
        cdef int64_t v, i
        for v in range(start, stop):
            d, paths = degree(self.typed.census.graph.rows, v), 0
            for i in range(9):
                paths += self.typed.nodes[v].paths[i]
            bound = max(bound, paths * most, d * d * d)
        return 4 if bound < 2.0 ** 16 else 2 if bound < 2.0 ** 32 else 1

    cdef void fill(self, int64_t first, int count) noexcept nogil:
        memset(self.block, 0, sizeof(uint64_t) * BLOCK * self.output.width)
        fill_typed[self.level](<void*>self, first, first + count)

    cdef void fill_rounded(self, int64_t item, int lane) noexcept nogil:
        memset(self.rounded, 0, sizeof(double) * BLOCK * self.output.width)
        _add_node(self, item, 0, self.rounded + lane)
        spread(self.sums, &self.tables, self.typed.size, self.rounded + lane)

    cdef inline void fill_lane(self, int64_t row, int lane) noexcept nogil:
        cdef int64_t v, first = self.first_node + row * self.n_fields
        self.rows[lane] = lane
        if self.output is self.result:
            self.rows[lane] = self.typed.census.graph.original[row]
            self.degrees[lane] = degree(self.typed.census.graph.rows, row)
        if first >= self.result.n_rows:
            return
        for v in range(first, min(first + self.n_fields, self.result.n_rows)):
            prefetch_row(self.result, self.typed.census.graph.original[v])
            _add_node(self, v, (v - first) * (WORD_BITS // self.n_fields), self.block + lane)
        spread(self.sums, &self.tables, self.typed.size, self.block + lane)

    cdef inline void unpack(self, int64_t start, int64_t stop) noexcept nogil:
        cdef int64_t v, i, place, width = self.result.width
        cdef int shift, bits = WORD_BITS // self.n_fields
        cdef uint64_t mask = UINT64_MAX >> (WORD_BITS - bits)
        cdef bint direct = self.result.itemsize == sizeof(uint64_t) and not self.result.as_float
        cdef uint64_t* row
        cdef const uint64_t* words
        for v in range(start, min(start + self.n_fields * BLOCK, stop)):
            words = &self.packed[(v - start) // self.n_fields, 0]
            shift = (v - start) % self.n_fields * bits
            place = self.typed.census.graph.original[v]
            row = <uint64_t*>self.result.data + place * width if direct else self.row
            for i in range(width):
                row[i] = words[i] >> shift & mask
            if not direct:
                self.result.store(place, row)


cdef inline void _add_node(
    TypedSolver solver, int32_t v, int shift, count_t* counts
) noexcept nogil:
    add_three_nodes(solver.sums, solver.typed, v, shift)
    if solver.typed.size == 3 or degree(solver.typed.census.graph.rows, v) == 0:
        return
    _prefetch_neighbours(solver.typed, v + 1)
    add_centred(solver.sums, &solver.tables, solver.typed, v, shift, counts)
    add_over_neighbours(solver.sums, solver.typed, v, shift)
    if solver.typed.nodes[v].triangle_codes:
        add_over_edges(solver.sums, solver.typed, v, shift)
        add_over_triangles(solver.sums, solver.typed, v, shift)
    add_tallies(solver.sums, solver.typed, v, shift)


cdef inline void _prefetch_neighbours(TypedCensus typed, int32_t v) noexcept nogil:
    cdef Rows rows = typed.census.graph.rows
    cdef int64_t va, a
    if v == typed.census.graph.n:
        return
    for va in range(rows.indptr[v], rows.indptr[v + 1]):
        a = rows.indices[va]
        prefetch(typed.nodes + a)
        prefetch(typed.triangles + a)
        prefetch(&typed.triangles[a].counts[26])
        prefetch(typed.census.link_starts + typed.census.graph.reverse[va])


@cython.final
cdef class TypedTotaller(Worker):
    """Sums the patterns of each graph in a union of graphs of equal size. An item is a graph.

    One place in each shape is enough for that, so only the cheapest are right in ``totals``
    (out): those of COUNTED_AT in graphlets/directed.py.
    """

    cdef TypedCensus typed
    cdef Tables tables
    cdef Sums* sums
    cdef uint64_t* counts
    cdef int64_t[:, ::1] totals
    cdef object arrays

    def __init__(self, lead, TypedCensus typed, columns, first_code, totals):
        self.typed, self.arrays, self.totals, self.size = typed, columns, totals, len(totals)
        self.sums = <Sums*>self.zeros(1, sizeof(Sums))
        self.counts = <uint64_t*>self.zeros(totals.shape[1] * BLOCK, sizeof(uint64_t))
        tables_init(&self.tables, columns, first_code, typed.n_clique_classes)

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        sum_graphs[self.level](<void*>self, start, stop)

    cdef inline void visit(self, int64_t graph) noexcept nogil:
        cdef int64_t i, v = 0, n = self.typed.census.graph.n // self.size
        for i in range(graph * n, (graph + 1) * n):
            v = self.typed.census.graph.rank[i]
            add_three_nodes(self.sums, self.typed, v, 0)
            if self.typed.size == 4:
                add_centred(self.sums, &self.tables, self.typed, v, 0, self.counts)
                if self.typed.nodes[v].triangle_codes:
                    add_over_edges(self.sums, self.typed, v, 0)
        if self.typed.size == 4:  # all nodes of a graph share their slots
            add_tallies(self.sums, self.typed, v, 0)
        spread(self.sums, &self.tables, self.typed.size, self.counts)
        for i in range(self.totals.shape[1]):
            self.totals[graph, i], self.counts[i * BLOCK] = self.counts[i * BLOCK], 0


cdef void _fill "fill_typed_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t row
    for row in range(start, stop):
        (<TypedSolver>worker).fill_lane(row, row - start)


cdef void _unpack "unpack_rows_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    (<TypedSolver>worker).unpack(start, stop)


cdef void _sum "sum_graphs_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t graph
    for graph in range(start, stop):
        (<TypedTotaller>worker).visit(graph)
