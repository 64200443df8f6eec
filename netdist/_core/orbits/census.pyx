"""The arrays that the passes fill (see census.pxd)."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from netdist._core.base.intrinsics cimport forbid
from netdist._core.orbits.apexes cimport Apex
from netdist._core.orbits.ranked cimport RUN, RankedGraph
from netdist._core.base.worker cimport Arena


cdef enum:  # triangles past these limits are found a second time, and take no memory
    KEPT_PER_ARC = 10
    MOST_KEPT = 1 << 21

cdef enum:
    CACHE_LINE = 64

cdef struct Block:
    char* start  # NULL while the block is only measured
    size_t size


cdef class Census(Arena):
    def __init__(self, RankedGraph graph, int size, bint for_edges):
        cdef size_t n = graph.n, arcs = graph.n_arcs
        self.graph, self.size, self.for_edges = graph, size, for_edges
        self.has_edges = for_edges or size == 5
        self.node_triangles = <TriangleTally*>self.zeros(n, sizeof(TriangleTally))
        self.node_squares = <uint64_t*>self.zeros(n, sizeof(uint64_t))
        self.node_cliques = <uint64_t*>self.zeros(n, sizeof(uint64_t))
        self.nearby = <Nearby*>self.empty(n, sizeof(Nearby))
        if self.has_edges:
            graph.index_reverse_arcs()
            self.allocate_tallies(arcs if for_edges else n)

    cdef int allocate_triangles(self, bint keep) except -1:
        cdef size_t arcs = self.graph.n_arcs
        cdef size_t per_arc = min(self.graph.max_higher // 4, KEPT_PER_ARC)
        self.early = Arena()
        self.arc_triangles = <uint32_t*>self.early.zeros(arcs, sizeof(uint32_t))
        if self.size >= 4:
            # At least 1, so that any triangle makes ``n_kept`` positive.
            self.room = keep * (min(per_arc * arcs, <size_t>MOST_KEPT) + 1)
            self.kept = <Apex*>self.early.empty(self.room, sizeof(Apex))
            self.spans = <Span*>self.early.zeros(self.graph.n, sizeof(Span))
        return 0

    def close_triangles(self):
        """Complete ``nearby``, and free what no later pass reads of the triangles."""
        cdef int64_t v
        with nogil:
            for v in range(self.graph.n):
                self.nearby[v].triangles = self.node_triangles[v].twice // 2
        if not self.has_edges:
            self.early, self.arc_triangles, self.kept, self.spans = None, NULL, NULL, NULL

    cdef int allocate_tallies(self, size_t count) except -1:
        """In one block, which gets huge pages where its parts would not."""
        cdef Block block = Block(NULL, 0)
        _lay_out(self, count, &block)
        block = Block(<char*>self.zeros(block.size, sizeof(char)), 0)
        _lay_out(self, count, &block)
        return 0


cdef void _lay_out(Census census, size_t count, Block* block) noexcept:
    """``count`` is the number of nodes or arcs, whichever the 5-node passes tally on."""
    cdef size_t n = census.graph.n, arcs = census.graph.n_arcs
    census.arc_squares = <uint32_t*>_take(block, arcs + RUN, sizeof(uint32_t))
    census.arc_cliques = <uint32_t*>_take(block, arcs + 1, sizeof(uint32_t))
    census.arc_around = <uint64_t*>_take(block, arcs + 1, sizeof(uint64_t))
    if census.size < 5:
        return
    census.arc_near_sides = <uint32_t*>_take(block, arcs + 1, sizeof(uint32_t))
    census.edges = <Edge*>_take(block, arcs, sizeof(Edge))
    census.nodes = <Node*>_take(block, n, sizeof(Node))
    census.cycles = <CycleTally*>_take(block, count, sizeof(CycleTally))
    census.pairs = <PairTally*>_take(block, count, sizeof(PairTally))
    if census.for_edges:
        census.edge_cliques = <CliqueEdgeTally*>_take(block, count, sizeof(CliqueEdgeTally))
    else:
        census.roofs = <RoofTally*>_take(block, count, sizeof(RoofTally))
        census.cliques = <CliqueTally*>_take(block, count, sizeof(CliqueTally))


cdef void* _take(Block* block, size_t count, size_t itemsize) noexcept:
    """The next array. A gap, which a sanitizer guards, leads on to the start of a cache line."""
    cdef size_t first = block.size, stop = first + count * itemsize
    block.size = (stop // CACHE_LINE + 1) * CACHE_LINE
    if block.start == NULL:
        return NULL
    forbid(block.start + stop, block.start + block.size)
    return block.start + first
