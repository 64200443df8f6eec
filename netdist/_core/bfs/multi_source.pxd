# Multi-source, direction-optimising breadth-first search.
#
# Then et al., "The more the merrier", PVLDB 8, 449 (2014): up to 512 sources search at once, with
# a bit for each at every node. Beamer, Asanovic and Patterson, SC 2012: a step goes top-down from
# the frontier or bottom-up from the unfinished nodes, whichever has fewer arcs to read.
#
# A node is visited once for each distinct distance to the sources, so a BatchedGraph puts sources
# together that lie close. Where even those share no visits, as on a path, it marks the batch thin,
# and single searches (search.pxd, separators.pxd) are faster. All is inline, so that it is
# compiled for the CPU level of the kernel that uses it.

from libc.stdint cimport int32_t, int64_t, uint8_t

from netdist._core.base.lanes cimport (
    LANES, any_lane, either, lanes_t, no_lanes, set_lane, without,
)
from netdist._core.base.worker cimport Arena


cdef struct Arcs:
    const int32_t* indptr
    const int32_t* indices

cdef struct Batch:
    const int32_t* sources
    int32_t size
    bint thin
    # In a deep bipartite graph, this many sources at the end are on the other side. If they start
    # a step late, a node is only reached at every other step, and has half the visits.
    int32_t n_late


cdef class BatchedGraph(Arena):
    cdef readonly int32_t n, n_batches
    cdef Arcs forward, backward
    cdef Batch* batches
    cdef int32_t* leaves  # by node: how many hang on it and are in no batch
    cdef object arrays

    cdef bint has_thin_batch(self) noexcept nogil


cdef struct MultiBfs:
    # After bfs_start and each bfs_step, the nodes active[:n_active] are at distance ``level``
    # from the sources in frontier[:n_active], and seen[v] holds the sources within that distance.
    int32_t level, n_active
    int32_t* active
    lanes_t* frontier
    lanes_t* seen

    int32_t n, max_degree
    Arcs forward, backward
    lanes_t* pending      # what a top-down step brought to each node; all zero between steps
    uint8_t* state
    int32_t* spare        # the list that the next ``active`` is built in
    int32_t* reached      # the nodes to clear before the next batch
    int32_t n_reached
    int32_t* unfinished   # what a bottom-up step looks at; listed at the first
    int32_t n_unfinished
    int64_t unfinished_arcs

cdef enum:
    REACHED = 1
    QUEUED = 2
    TOP_DOWN_COST = 3  # of an arc, against 1 bottom-up: it writes, and cannot stop early


cdef inline int bfs_init(MultiBfs* bfs, BatchedGraph graph, Arena arena) except -1:
    """Takes 209 bytes a node from the arena."""
    cdef int32_t v, n = graph.n
    bfs.max_degree = 0
    for v in range(n):
        bfs.max_degree = max(bfs.max_degree, graph.forward.indptr[v + 1] - graph.forward.indptr[v])
    bfs.n, bfs.forward, bfs.backward, bfs.n_reached = n, graph.forward, graph.backward, 0
    bfs.seen = <lanes_t*>arena.zeros(n, sizeof(lanes_t))
    bfs.pending = <lanes_t*>arena.zeros(n, sizeof(lanes_t))
    bfs.frontier = <lanes_t*>arena.empty(n + LANES, sizeof(lanes_t))
    bfs.state = <uint8_t*>arena.zeros(n, sizeof(uint8_t))
    bfs.active = <int32_t*>arena.empty(n + LANES, sizeof(int32_t))
    bfs.spare = <int32_t*>arena.empty(n + 1, sizeof(int32_t))
    bfs.reached = <int32_t*>arena.empty(n + 1, sizeof(int32_t))
    bfs.unfinished = <int32_t*>arena.empty(n + 1, sizeof(int32_t))
    return 0


cdef inline void bfs_start(MultiBfs* bfs, Batch batch) noexcept nogil:
    """Put source i of the batch in lane i."""
    cdef int32_t i, v
    for i in range(bfs.n_reached):
        v = bfs.reached[i]
        bfs.seen[v] = no_lanes()
        bfs.state[v] = 0
    bfs.level = bfs.n_active = bfs.n_reached = 0
    bfs_add_sources(bfs, batch, 0)


cdef inline void bfs_add_sources(MultiBfs* bfs, Batch batch, int32_t first) noexcept nogil:
    """Start the lanes from ``first`` on. A node may then be active twice, in different lanes."""
    cdef int32_t lane, v
    for lane in range(first, batch.size):
        v = bfs.active[bfs.n_active] = bfs.reached[bfs.n_reached] = batch.sources[lane]
        bfs.frontier[bfs.n_active] = no_lanes()
        set_lane(&bfs.frontier[bfs.n_active], lane)
        set_lane(&bfs.seen[v], lane)
        bfs.n_active += 1
        bfs.n_reached += bfs.state[v] == 0
        bfs.state[v] = REACHED
    bfs.n_unfinished = -1  # the new lanes have every node still to reach
    bfs.unfinished_arcs = bfs.backward.indptr[bfs.n]


cdef inline bint bfs_step(MultiBfs* bfs) noexcept nogil:
    """Go one level out, by the cheaper way. False once nothing new is reached."""
    cdef int64_t nodes = bfs.n if bfs.n_unfinished < 0 else bfs.n_unfinished
    if _has_fewer_active_arcs(bfs, (bfs.unfinished_arcs + 4 * nodes) // TOP_DOWN_COST):
        _top_down(bfs)
    else:
        _bottom_up(bfs)
    bfs.level += 1
    return bfs.n_active > 0


cdef inline bint _has_fewer_active_arcs(MultiBfs* bfs, int64_t limit) noexcept nogil:
    cdef const int32_t* indptr = bfs.forward.indptr
    cdef int64_t i, count = 0
    if <int64_t>bfs.n_active * bfs.max_degree < limit:
        return True
    for i in range(bfs.n_active):
        count += indptr[bfs.active[i] + 1] - indptr[bfs.active[i]]
    return count < limit


cdef inline void _top_down(MultiBfs* bfs) noexcept nogil:
    """Send the sources of the frontier along the arcs out of its nodes."""
    cdef const int32_t* indptr = bfs.forward.indptr
    cdef const int32_t* indices = bfs.forward.indices
    cdef lanes_t* pending = bfs.pending
    cdef lanes_t* seen = bfs.seen
    cdef lanes_t* frontier = bfs.frontier
    cdef uint8_t* state = bfs.state
    cdef int32_t* active = bfs.active
    cdef int32_t* queue = bfs.spare
    cdef int32_t* reached = bfs.reached
    cdef int64_t i, arc, v, known, n_queued = 0, n_active = 0, n_reached = bfs.n_reached
    cdef lanes_t lanes, before
    for i in range(bfs.n_active):
        lanes = frontier[i]
        for arc in range(indptr[active[i]], indptr[active[i] + 1]):
            v = indices[arc]
            pending[v] = either(pending[v], lanes)
            queue[n_queued], known = v, state[v]
            n_queued += known < QUEUED
            state[v] = known | QUEUED
    for i in range(n_queued):
        v = queue[i]
        before, known = seen[v], state[v]
        lanes = without(pending[v], before)
        pending[v] = no_lanes()
        seen[v] = either(before, lanes)
        frontier[n_active] = lanes
        active[n_active] = v
        n_active += any_lane(lanes)
        reached[n_reached] = v
        n_reached += known == QUEUED
        state[v] = REACHED
    bfs.n_active, bfs.n_reached = n_active, n_reached


cdef inline void _bottom_up(MultiBfs* bfs) noexcept nogil:
    """Let each unfinished node gather what has reached the nodes with an arc to it."""
    cdef const int32_t* indptr = bfs.backward.indptr
    cdef lanes_t* seen = bfs.seen
    cdef lanes_t* frontier = bfs.frontier
    cdef int32_t* active = bfs.active
    cdef int32_t* unfinished = bfs.unfinished
    cdef int64_t i, v, n_active = 0, n_unfinished = 0, unfinished_arcs = 0
    cdef lanes_t wanted, missing, alive = no_lanes()
    cdef bint is_unfinished
    if bfs.n_unfinished < 0:
        for v in range(bfs.n):
            unfinished[v] = v
        bfs.n_unfinished = bfs.n
    for i in range(bfs.n_active):  # a source without a frontier reaches nothing more
        alive = either(alive, frontier[i])
    for i in range(bfs.n_unfinished):
        v = unfinished[i]
        wanted = without(alive, seen[v])
        missing = _still_missing(bfs, wanted, indptr[v], indptr[v + 1])
        frontier[n_active] = without(wanted, missing)
        active[n_active] = v
        n_active += any_lane(without(wanted, missing))
        is_unfinished = any_lane(missing)
        unfinished[n_unfinished] = v
        n_unfinished += is_unfinished
        unfinished_arcs += is_unfinished * (indptr[v + 1] - indptr[v])
    for i in range(n_active):
        v = active[i]
        seen[v] = either(seen[v], frontier[i])
        bfs.reached[bfs.n_reached] = v
        bfs.n_reached += bfs.state[v] == 0
        bfs.state[v] = REACHED
    bfs.n_active, bfs.n_unfinished, bfs.unfinished_arcs = n_active, n_unfinished, unfinished_arcs


cdef inline lanes_t _still_missing(
    MultiBfs* bfs, lanes_t wanted, int64_t arc, int64_t stop
) noexcept nogil:
    cdef const int32_t* indices = bfs.backward.indices
    cdef const lanes_t* seen = bfs.seen
    cdef lanes_t found
    cdef int i
    while arc + 8 <= stop:
        found = seen[indices[arc]]
        for i in range(1, 8):
            found = either(found, seen[indices[arc + i]])
        wanted = without(wanted, found)
        if not any_lane(wanted):
            return wanted
        arc += 8
    while arc < stop:
        wanted = without(wanted, seen[indices[arc]])
        arc += 1
    return wanted
