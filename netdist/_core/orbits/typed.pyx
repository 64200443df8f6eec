"""The types of edges, and the typed degrees, paths and triangles (see typed.pxd).

These passes are our own.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from netdist._core.base.intrinsics cimport kernel_t
from netdist._core.base.worker cimport Arena, Worker
from netdist._core.orbits.census cimport Census
from netdist._core.orbits.ranked cimport Rows, degree

import numpy as np


cdef extern from *:
    "ND_KERNEL(type_triangles)"
    const kernel_t* type_triangles

cdef enum:
    FIELD_BITS = 7  # of nine counters in one word
    FIELD_MAX = (1 << FIELD_BITS) - 1
    NARROW_DEGREE = 1600  # its cube, which bounds a node's tallies, is under 2^32


def underlying_rows(int64_t n, const int32_t[::1] tails, const int32_t[::1] heads):
    """The sorted rows of the undirected graph of these distinct arcs, and each entry's type.

    A counting sort groups the arcs by node, and a transposition sorts the groups. Loops drop out.
    """
    cdef int64_t room = 2 * tails.shape[0] + 1, size
    indptr, indices = np.zeros(n + 1, np.int32), np.empty(room, np.int32)
    types = np.empty(room, np.uint8)
    cdef int32_t[::1] starts = indptr, neighbours = indices
    cdef uint8_t[::1] kinds = types
    cdef Arena arena = Arena()
    cdef uint32_t* bounds = <uint32_t*>arena.zeros(n + 2, sizeof(uint32_t))
    cdef uint32_t* cursor = <uint32_t*>arena.empty(n + 1, sizeof(uint32_t))
    cdef uint32_t* grouped = <uint32_t*>arena.empty(room, sizeof(uint32_t))
    cdef uint32_t* in_order = <uint32_t*>arena.empty(room, sizeof(uint32_t))
    with nogil:
        _group_ends(n, tails, heads, bounds, grouped)
        _transpose(n, bounds, grouped, cursor, in_order)
        size = _merge_opposites(n, bounds, in_order, &starts[0], &neighbours[0], &kinds[0])
    return indptr, indices[:size], types


cdef void _group_ends(
    int64_t n, const int32_t[::1] tails, const int32_t[::1] heads, uint32_t* bounds, uint32_t* out
) noexcept nogil:
    """An entry is twice the other end, plus the type that this end has from there."""
    cdef int64_t arc, v
    cdef uint32_t* cursor = bounds + 1  # each ends at the next group's start
    for arc in range(tails.shape[0]):
        if tails[arc] != heads[arc]:
            bounds[tails[arc] + 2] += 1
            bounds[heads[arc] + 2] += 1
    for v in range(n):
        bounds[v + 2] += bounds[v + 1]
    for arc in range(tails.shape[0]):
        if tails[arc] != heads[arc]:
            out[cursor[tails[arc]]] = 2 * <uint32_t>heads[arc] + IN
            out[cursor[heads[arc]]] = 2 * <uint32_t>tails[arc] + OUT
            cursor[tails[arc]] += 1
            cursor[heads[arc]] += 1


cdef void _transpose(
    int64_t n, const uint32_t* bounds, const uint32_t* grouped, uint32_t* cursor, uint32_t* out
) noexcept nogil:
    cdef uint32_t v, entry
    memcpy(cursor, bounds, n * sizeof(uint32_t))
    for v in range(n):
        for entry in grouped[bounds[v]:bounds[v + 1]]:
            out[cursor[entry // 2]] = 2 * v + entry % 2
            cursor[entry // 2] += 1


cdef int64_t _merge_opposites(
    int64_t n, const uint32_t* bounds, const uint32_t* entries, int32_t* indptr, int32_t* indices,
    uint8_t* types,
) noexcept nogil:
    """A neighbour that comes twice overwrites itself, as BOTH. Returns how many are left."""
    cdef int64_t v, last = -1
    cdef uint32_t entry, previous, repeats
    for v in range(n):
        previous = v
        for entry in entries[bounds[v]:bounds[v + 1]]:
            repeats = entry // 2 == previous
            last += 1 - repeats
            indices[last] = previous = entry // 2
            types[last] = max(entry % 2, BOTH * repeats)
        indptr[v + 1] = last + 1
    return last + 1


cdef class TypedCensus(Arena):
    """With ``n_graphs``, the digraph is a union of that many of equal size, tallied as wholes."""

    def __init__(
        self, Census census, const uint8_t[::1] types, int size, size_t n_clique_classes,
        int64_t n_graphs=0,
    ):
        self.census, self.size, self.arrays, self.given_types = census, size, types, &types[0]
        self.types = <uint8_t*>self.empty(census.graph.n_arcs, sizeof(uint8_t))
        self.nodes = <TypedNode*>self.empty(census.graph.n, sizeof(TypedNode))
        self.triangles = <TypedTriangles*>self.empty(census.graph.n, sizeof(TypedTriangles))
        self.n_clique_classes = n_clique_classes
        if size == 4:
            self.edges = <TypedEdge*>self.empty(census.graph.n_arcs, sizeof(TypedEdge))
            self.allocate_tallies(n_graphs)

    cdef int allocate_tallies(self, int64_t n_graphs) except -1:
        cdef int64_t v, n = self.census.graph.n
        cdef int32_t graph_size = n // max(n_graphs, 1)
        self.square_slots = <int32_t*>self.empty(n, sizeof(int32_t))
        self.clique_slots = <int32_t*>self.empty(n, sizeof(int32_t))
        self.n_square_slots, self.n_clique_slots = n_graphs or n, n_graphs
        with nogil:
            for v in range(n):
                if n_graphs:
                    self.square_slots[v] = self.census.graph.original[v] // graph_size
                    self.clique_slots[v] = self.square_slots[v]
                elif self.census.node_triangles[v].twice >= 6:  # a clique's node has three
                    self.square_slots[v], self.clique_slots[v] = v, self.n_clique_slots
                    self.n_clique_slots += 1
                else:
                    self.square_slots[v], self.clique_slots[v] = v, -1
        self.tally_size = sizeof(uint64_t)
        if not n_graphs and self.census.graph.max_degree <= NARROW_DEGREE:
            self.tally_size = sizeof(uint32_t)
        self.squares = self.zeros(81 * self.n_square_slots, self.tally_size)
        self.cliques = self.zeros(self.n_clique_slots * self.n_clique_classes, self.tally_size)
        self.has_squares = <uint32_t*>self.zeros(self.n_square_slots, sizeof(uint32_t))
        self.has_cliques = <uint32_t*>self.zeros(self.n_clique_slots, sizeof(uint32_t))
        return 0


@cython.final
cdef class EdgeTyper(Worker):
    """Carries the types over to the ranked rows, and counts degrees. An item is a node."""

    cdef TypedCensus typed
    cdef uint8_t* type_to  # by node: its type, as the current node sees it

    def __init__(self, lead, TypedCensus typed):
        self.typed, self.size = typed, typed.census.graph.n
        self.type_to = <uint8_t*>self.empty(self.size, sizeof(uint8_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Rows rows = self.typed.census.graph.rows
        cdef uint8_t* types = self.typed.types
        cdef uint32_t* degrees
        cdef int64_t v, arc
        cdef uint32_t n_in, n_both
        for v in range(start, stop):
            self.carry_over(rows, v)
            n_in = n_both = 0
            for arc in range(rows.indptr[v], rows.indptr[v + 1]):
                n_in, n_both = n_in + (types[arc] == IN), n_both + (types[arc] == BOTH)
            degrees = self.typed.nodes[v].degree
            degrees[<int>IN], degrees[<int>BOTH] = n_in, n_both
            degrees[<int>OUT] = degree(rows, v) - n_in - n_both

    cdef inline void carry_over(self, Rows rows, int64_t v) noexcept nogil:
        cdef Rows given = self.typed.census.graph.given
        cdef const int32_t* rank = self.typed.census.graph.rank
        cdef const uint8_t* given_types = self.typed.given_types
        cdef uint8_t* types = self.typed.types
        cdef uint8_t* type_to = self.type_to
        cdef int64_t arc, old = self.typed.census.graph.original[v]
        if not self.typed.census.graph.is_relabelled:
            memcpy(types + rows.indptr[v], given_types + rows.indptr[v], degree(rows, v))
            return
        for arc in range(given.indptr[old], given.indptr[old + 1]):
            type_to[rank[given.indices[arc]]] = given_types[arc]
        for arc in range(rows.indptr[v], rows.indptr[v + 1]):
            types[arc] = type_to[rows.indices[arc]]


@cython.final
cdef class TypedTriangleCounter(Worker):
    """Paths and triangles at each node, and apexes on each of its arcs. An item is a node."""

    cdef TypedCensus typed

    def __init__(self, lead, TypedCensus typed):
        self.typed, self.size = typed, typed.census.graph.n

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        type_triangles[self.level](<void*>self, start, stop)

    cdef inline void visit(self, int32_t v) noexcept nogil:
        cdef Rows rows = self.typed.census.graph.rows
        cdef TypedNode* nodes = self.typed.nodes
        cdef uint32_t* triangles
        cdef uint32_t paths[3][4]  # padded to whole vectors
        cdef int32_t va, kind, onward
        memset(paths, 0, sizeof(paths))
        for va in range(rows.indptr[v], rows.indptr[v + 1]):
            kind = self.typed.types[va]
            for onward in range(3):
                paths[kind][onward] += nodes[rows.indices[va]].degree[onward]
        for kind in range(3):
            paths[kind][flip(kind)] -= nodes[v].degree[kind]  # straight back
            for onward in range(3):
                nodes[v].paths[3 * kind + onward] = paths[kind][onward]
        nodes[v].triangle_codes = 0
        if self.typed.census.node_triangles[v].twice:
            triangles = self.typed.triangles[v].counts
            memset(triangles, 0, sizeof(TypedTriangles))
            for va in range(rows.indptr[v], rows.indptr[v + 1]):
                if self.typed.census.arc_triangles[va]:
                    self.count_apexes(triangles, va)
            nodes[v].triangle_codes = _count_triangles_once(triangles)

    cdef inline void count_apexes(self, uint32_t* triangles, int32_t va) noexcept nogil:
        cdef const int64_t* starts = self.typed.census.link_starts
        cdef const int32_t* from_v = self.typed.census.links + starts[va]
        cdef const int32_t* from_a = (
            self.typed.census.links + starts[self.typed.census.graph.reverse[va]]
        )
        cdef const uint8_t* types = self.typed.types
        cdef TypedEdge edge
        cdef int64_t i, code, first = 0, count = starts[va + 1] - starts[va]
        cdef uint64_t packed  # a counter for each code, which all stay in one register
        memset(&edge, 0, sizeof(TypedEdge))
        while first < count:
            packed = 0
            for i in range(first, min(first + FIELD_MAX, count)):
                code = 3 * types[from_v[i]] + types[from_a[i]]
                packed += <uint64_t>1 << (FIELD_BITS * code)
                edge.apex_codes |= 1 << code
            for code in range(9):
                edge.apexes[code] += (packed >> (FIELD_BITS * code)) & FIELD_MAX
            first += FIELD_MAX
        for code in range(9):
            triangles[9 * types[va] + code] += edge.apexes[code]
        if self.typed.size == 4:
            self.typed.edges[va] = edge


cdef inline uint32_t _count_triangles_once(uint32_t* triangles) noexcept nogil:
    """Both of a triangle's edges at the node have counted it, under codes that swap a and b."""
    cdef int va, vb, ab, code, swapped
    cdef uint32_t codes = 0
    for va in range(3):
        for vb in range(3):
            for ab in range(3):
                code, swapped = 9 * va + 3 * vb + ab, 9 * vb + 3 * va + flip(ab)
                if swapped <= code:
                    triangles[code] = triangles[code] // 2 if swapped == code else 0
                codes |= <uint32_t>(triangles[code] != 0) << code
    return codes


cdef void _type "type_triangles_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t v
    for v in range(start, stop):
        (<TypedTriangleCounter>worker).visit(v)
