"""The triangles on each edge, as lists, for the 5-node and directed passes.

The link of a node is the graph among its neighbours. For the arc a -> c,
``links[link_starts[arc]:link_starts[arc + 1]]`` holds the arc a -> e for each common neighbour e,
in ascending order. The list of c -> a runs in step and holds the arcs c -> e. That is 24 bytes a
triangle. The layout and the pass are our own.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from netdist._core.orbits.census cimport Census
from netdist._core.orbits.ranked cimport Rows
from netdist._core.base.worker cimport Worker


def count_triangles(Census census):
    cdef uint64_t twice = 0
    cdef int32_t v
    for v in range(census.graph.n):
        twice += census.node_triangles[v].twice
    return twice // 6


def allocate_links(Census census):
    cdef int64_t arc, total = 0
    census.link_starts = <int64_t*>census.empty(<size_t>census.graph.n_arcs + 1, sizeof(int64_t))
    with nogil:
        for arc in range(census.graph.n_arcs):
            census.link_starts[arc] = total
            total += census.arc_triangles[arc]
    census.link_starts[census.graph.n_arcs] = total
    census.links = <int32_t*>census.empty(total, sizeof(int32_t))


@cython.final
cdef class LinkLister(Worker):
    """An item is a node a, which fills both lists of each edge to a lower node c."""

    cdef Census census
    cdef int32_t* arc_to  # 1 + the arc from a, at its neighbours

    def __init__(self, lead, Census census):
        self.census, self.size = census, census.graph.n
        self.arc_to = <int32_t*>self.zeros(self.size, sizeof(int32_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef int32_t a, arc
        for a in range(self.size - 1 - start, self.size - 1 - stop, -1):
            if self.census.node_triangles[a].twice == 0:
                continue
            for arc in range(rows.indptr[a], rows.indptr[a + 1]):
                self.arc_to[rows.indices[arc]] = arc + 1
            for arc in range(rows.indptr[a], rows.higher[a]):
                if self.census.arc_triangles[arc]:
                    self.fill(rows, arc)
                # In a dense graph one node touches every page of the lists, which can take seconds.
                if self.census.arc_triangles[arc] > 100 and self.interrupted():
                    return
            for arc in range(rows.indptr[a], rows.indptr[a + 1]):
                self.arc_to[rows.indices[arc]] = 0

    cdef inline void fill(self, Rows rows, int32_t ac) noexcept nogil:
        cdef const int64_t* starts = self.census.link_starts
        cdef const int32_t* arc_to = self.arc_to
        cdef int32_t* from_a = self.census.links + starts[ac]
        cdef int32_t* from_c = self.census.links + starts[self.census.graph.reverse[ac]]
        cdef uint32_t found = 0, count = self.census.arc_triangles[ac]
        cdef int32_t ae, ce = rows.indptr[rows.indices[ac]]
        while found < count:
            ae = arc_to[rows.indices[ce]]
            from_a[found], from_c[found] = ae - 1, ce
            found += ae != 0
            ce += 1
