from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcpy

from netdist._core.base.worker cimport Arena


cdef extern from "runs.h" nogil:
    void prefetch_run "nd_prefetch_run"(const void* run)
    void add_line "nd_add_line"(void* to, const void* counts)
    void add_run "nd_add_run"(uint32_t* to, const uint32_t* counts)
    void set_run "nd_set_run"(int32_t* to, int32_t value)
    int find_in_run "nd_find_in_run"(const int32_t* run, int32_t value)

cdef enum:
    CACHED_NODES = 30000  # a smaller graph stays in cache, and gains nothing from prefetching
    LARGE_NODES = 200000  # in a larger one, even a word for each node leaves the cache
    AHEAD = 32            # arcs between a prefetch and its use
    RUN = 16              # see copy_heads

cdef struct Rows:
    # Node v's arcs are indptr[v]:indptr[v + 1], sorted by head. Those from higher[v] on go to
    # nodes above v.
    const int32_t* indptr
    const int32_t* indices
    const int32_t* higher
    int64_t runs_until  # the end of ``indices``, or 0 if the rows are too short for runs to pay


cdef class RankedGraph(Arena):
    cdef readonly int32_t n, n_arcs, max_degree
    cdef readonly bint is_relabelled
    cdef int32_t max_higher   # at least the most higher neighbours of any node; under 2^16
    cdef int32_t low_arcs     # at most the arcs out of all but the ``max_degree`` largest nodes
    cdef Rows rows, given     # ``given`` has the input's numbering, and no ``higher``
    cdef int32_t* rank        # the node that an input node became
    cdef int32_t* original    # and back
    cdef int32_t* reverse     # the opposite of each arc, after index_reverse_arcs
    cdef object arrays

    cdef int order_by_degree(self) except -1
    cdef int order_by_search(self) except -1
    cpdef index_reverse_arcs(self)


cdef inline int32_t degree(Rows rows, int64_t v) noexcept nogil:
    return rows.indptr[v + 1] - rows.indptr[v]


cdef inline size_t most_wedges(RankedGraph graph) noexcept:
    """A bound on the paths of two edges from any one node."""
    return min(<size_t>graph.max_degree * graph.max_degree, <size_t>graph.n_arcs - graph.low_arcs)


cdef inline int32_t lower_bound(Rows rows, int32_t v, int32_t head) noexcept nogil:
    """The first arc of v whose head is not below this one; the end of its row if none."""
    cdef int32_t arc = rows.indptr[v], size = degree(rows, v), half
    while size > 1:
        half = size >> 1
        arc += half if rows.indices[arc + half - 1] < head else 0
        size -= half
    return arc + (size == 1 and rows.indices[arc] < head)


cdef inline void copy_heads(Rows rows, int64_t arc, int64_t stop, int32_t* out) noexcept nogil:
    """Copy the heads of these arcs, and up to RUN more.

    A loop over a short row ends unpredictably, which costs more than its steps. So passes lay
    many rows end to end, in whole runs, and loop once over them all.
    """
    cdef int64_t i = 0
    if stop + RUN > rows.runs_until:
        for i in range(stop - arc):
            out[i] = rows.indices[arc + i]
        return
    while True:
        memcpy(out + i, rows.indices + arc + i, RUN * sizeof(int32_t))
        i += RUN
        if arc + i >= stop:
            return


cdef inline int64_t copy_heads_before(
    Rows rows, int64_t arc, int32_t head, int32_t* out
) noexcept nogil:
    """The same from this arc up to one with this head, later in its row. Returns their number."""
    cdef int64_t i = 0, place = RUN
    while arc + i + RUN <= rows.runs_until:
        memcpy(out + i, rows.indices + arc + i, RUN * sizeof(int32_t))
        place = find_in_run(rows.indices + arc + i, head)
        if place < RUN:
            return i + place
        i += RUN
    while rows.indices[arc + i] != head:
        out[i] = rows.indices[arc + i]
        i += 1
    return i


cdef inline void fill_run(int32_t* out, int64_t count, int32_t value) noexcept nogil:
    """Write the value this many times, and up to RUN more."""
    cdef int64_t i = RUN
    set_run(out, value)
    while i < count:
        set_run(out + i, value)
        i += RUN
