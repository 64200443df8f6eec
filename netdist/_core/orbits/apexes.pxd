# The triangles r < u < w at a node r: the edges among its higher neighbours.

from libc.stdint cimport int32_t, int64_t, uint16_t

from netdist._core.orbits.ranked cimport RUN, RankedGraph, Rows, copy_heads
from netdist._core.base.worker cimport Worker


cdef struct Apex:
    int32_t arc          # u -> w
    uint16_t near, far   # the positions of u and w among the higher neighbours of r

cdef struct Finder:
    Apex* apexes     # after find_apexes, in ascending order of (near, far)

    uint16_t* mark   # 1 + the position of a node
    int32_t* heads   # the higher neighbours of each u, end to end
    uint16_t* near   # for each of ``heads``
    int32_t* shift   # by u's position: from a place in ``heads`` to its arc
    int32_t* hits    # places in ``heads``


cdef inline int finder_init(Finder* finder, RankedGraph graph, Worker worker) except -1:
    cdef size_t k = graph.max_higher, most = min(k * k, <size_t>graph.n_arcs // 2) + RUN
    finder.apexes = <Apex*>worker.empty(most, sizeof(Apex))
    finder.mark = <uint16_t*>worker.zeros(graph.n, sizeof(uint16_t))
    finder.heads = <int32_t*>worker.empty(most, sizeof(int32_t))
    finder.near = <uint16_t*>worker.empty(most, sizeof(uint16_t))
    finder.shift = <int32_t*>worker.empty(k, sizeof(int32_t))
    finder.hits = <int32_t*>worker.empty(most, sizeof(int32_t))
    worker.footprint += graph.n * sizeof(uint16_t)  # of the rest, a node touches only its share
    return 0


cdef inline int64_t find_apexes(Finder* finder, Rows rows, int64_t r) noexcept nogil:
    """Returns how many there are."""
    cdef const int32_t* above = rows.indices + rows.higher[r]
    cdef const int32_t* heads = finder.heads
    cdef uint16_t* mark = finder.mark
    cdef int32_t* hits = finder.hits
    cdef int64_t i, at, found = 0, k = rows.indptr[r + 1] - rows.higher[r]
    cdef int64_t size = _gather_heads(finder, rows, above, k - 1)
    for i in range(k):
        mark[above[i]] = i + 1
    for at in range(size):
        hits[found] = at  # kept only on a hit: a branch would be a coin toss
        found += mark[heads[at]] != 0
    for i in range(found):
        at = hits[i]
        finder.apexes[i] = Apex(
            at + finder.shift[finder.near[at]], finder.near[at], mark[heads[at]] - 1
        )
    for i in range(k):
        mark[above[i]] = 0
    return found


cdef inline int64_t _gather_heads(
    Finder* finder, Rows rows, const int32_t* nodes, int64_t count
) noexcept nogil:
    cdef int32_t* heads = finder.heads
    cdef uint16_t* near = finder.near
    cdef int64_t i, lane, arc, stop, size = 0
    for i in range(count):
        arc, stop = rows.higher[nodes[i]], rows.indptr[nodes[i] + 1]
        finder.shift[i] = arc - size
        copy_heads(rows, arc, stop, heads + size)
        for lane in range(RUN):
            near[size + lane] = i
        for lane in range(RUN, stop - arc):
            near[size + lane] = i
        size += stop - arc
    return size
