"""The features of the shortest-path kernel: pairs of nodes, by their two types and distance.

Borgwardt and Kriegel, ICDM 74 (2005). Up to 64 sources of one type share a breadth-first search,
with a bit each, so a step counts the bits that are new at each node that it reaches. Most types
have few nodes in a graph, so the 512 lanes of multi_source.pxd would cost more than they save.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free, realloc

from netdist._core.base.intrinsics cimport kernel_t, popcount
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(count_paths)"
    const kernel_t* count_paths

cdef struct Record:
    int64_t group, target_type, distance, count

cdef struct Visit:
    uint64_t sources  # those that have just reached the node
    int64_t node

cdef struct Node:
    uint64_t seen, pending  # the sources that have reached it, and those of the step under way
    int64_t search          # the one that ``seen`` is about

cdef enum:
    POLL_VISITS = 4096  # fewer are too quick to read the clock after


@cython.final
cdef class PathCounter(Worker):
    """Counts the paths from groups of nodes. An item is ``sources[starts[i]:starts[i + 1]]``.

    ``types`` lie below ``n_types``, and no search reaches more than ``reach`` nodes.
    """

    cdef const int32_t[::1] indptr, indices, types, sources
    cdef const int64_t[::1] starts
    cdef Node* nodes
    cdef Visit* frontier
    cdef int32_t* queue
    cdef int64_t n_types, n_touched, n_records, capacity
    cdef int64_t* counts   # by distance, then by the target's type; all zero between groups
    cdef int64_t* touched  # the places in ``counts`` that are not zero
    cdef Record* found

    def __init__(
        self, lead, indptr, indices, types, int64_t n_types, int64_t reach, sources, starts
    ):
        cdef size_t n = len(types)
        self.indptr, self.indices, self.types = indptr, indices, types
        self.sources, self.starts, self.size = sources, starts, len(starts) - 1
        self.n_types, self.footprint = n_types, 2 * n_types * reach * sizeof(int64_t)
        self.footprint += n * (sizeof(Node) + sizeof(Visit))
        self.nodes = <Node*>self.zeros(n, sizeof(Node))
        self.frontier = <Visit*>self.empty(n + 1, sizeof(Visit))
        self.queue = <int32_t*>self.empty(n + 1, sizeof(int32_t))
        self.counts = <int64_t*>self.zeros(n_types * reach, sizeof(int64_t))
        self.touched = <int64_t*>self.empty(n_types * reach + 1, sizeof(int64_t))

    def __dealloc__(self):
        free(self.found)

    def records(self):
        """The bytes of this worker's rows of int64: group, target's type, distance and count."""
        return (<char*>self.found)[:self.n_records * sizeof(Record)] if self.n_records else b""

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_paths[self.level](<void*>self, start, stop)

    cdef inline void count_group(self, int64_t group) noexcept nogil:
        cdef int64_t first, stop = self.starts[group + 1]
        for first in range(self.starts[group], stop, 64):
            self.search(first, min(stop - first, 64))
        self.record(group)

    cdef inline void search(self, int64_t first, int64_t width) noexcept nogil:
        """From ``width`` sources on. The place of the first one names the search."""
        cdef int64_t i, v, distance = 0, visits = 0
        for i in range(width):
            v = self.sources[first + i]
            self.frontier[i], self.nodes[v] = Visit(1ULL << i, v), Node(1ULL << i, 0, first)
        while width and not self.halted:
            width, distance = self.advance(first, self.spread(width)), distance + 1
            self.tally_frontier(width, distance)
            visits += width
            if visits > POLL_VISITS and not self.interrupted():
                visits = 0

    cdef inline int64_t spread(self, int64_t width) noexcept nogil:
        """Send the frontier's sources along its arcs. Returns how many nodes are then queued."""
        cdef const int32_t* indices = &self.indices[0] if self.indices.shape[0] else NULL
        cdef int64_t i, arc, n_queued = 0
        cdef Visit visit
        for i in range(width):
            visit = self.frontier[i]
            for arc in range(self.indptr[visit.node], self.indptr[visit.node + 1]):
                self.queue[n_queued] = indices[arc]  # kept only if it is new, without a branch
                n_queued += self.nodes[indices[arc]].pending == 0
                self.nodes[indices[arc]].pending |= visit.sources
        return n_queued

    cdef inline int64_t advance(self, int64_t search, int64_t n_queued) noexcept nogil:
        """The queued nodes that got a new source become the frontier. Returns their number."""
        cdef int64_t i, v, width = 0
        cdef Node node
        for i in range(n_queued):
            v = self.queue[i]
            node = self.nodes[v]
            node.seen &= -<uint64_t>(node.search == search)
            self.frontier[width] = Visit(node.pending & ~node.seen, v)
            width += (node.pending & ~node.seen) != 0
            self.nodes[v] = Node(node.seen | node.pending, 0, search)
        return width

    cdef inline void tally_frontier(self, int64_t width, int64_t distance) noexcept nogil:
        cdef int64_t i, place, n_touched = self.n_touched
        for i in range(width):
            place = distance * self.n_types + self.types[self.frontier[i].node]
            self.touched[n_touched] = place
            n_touched += self.counts[place] == 0
            self.counts[place] += popcount(self.frontier[i].sources)
        self.n_touched = n_touched

    cdef inline void record(self, int64_t group) noexcept nogil:
        """Move the counts into ``found``."""
        cdef int64_t i, place, n_touched = self.n_touched
        cdef Record* larger
        if self.n_records + n_touched > self.capacity:
            self.capacity = 2 * (self.n_records + n_touched)
            larger = <Record*>realloc(self.found, self.capacity * sizeof(Record))
            if larger == NULL:
                self.out_of_memory()
                return
            self.found = larger
        for i in range(n_touched):
            place = self.touched[i]
            self.found[self.n_records + i] = Record(
                group, place % self.n_types, place // self.n_types, self.counts[place]
            )
            self.counts[place] = 0
        self.n_records, self.n_touched = self.n_records + n_touched, 0


cdef void _count "count_paths_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t group
    for group in range(start, stop):
        (<PathCounter>worker).count_group(group)
