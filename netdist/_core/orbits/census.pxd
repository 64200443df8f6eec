# What the passes hand to each other. All counts are of subgraphs that need not be induced.
# No count on an arc passes 2m, and no tally passes 2^64 (see graphlets/undirected.py).

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from netdist._core.base.intrinsics cimport prefetch
from netdist._core.orbits.apexes cimport Apex, Finder, find_apexes
from netdist._core.orbits.ranked cimport AHEAD, LARGE_NODES, RankedGraph, Rows, degree
from netdist._core.base.worker cimport Arena


cdef struct TriangleTally:  # of a node v, over its triangles v-a-b
    uint64_t twice          # 2 each
    uint64_t paw_bases      # tails at a or b
    uint64_t diamond_spines  # pairs of them that share an edge
    uint64_t diamond_tips   # other triangles on a-b

cdef struct Nearby:  # what a node's neighbours read of it in the 4-node formulas
    uint32_t degree
    uint32_t paths   # of two edges, that start here
    uint32_t triangles

cdef struct Node:  # the patterns of up to 4 nodes at a node, named by its place in them
    uint64_t degree, paths, triangles
    uint64_t long_paths, claw_leaves, squares, paw_tails, paw_bases
    uint64_t diamond_tips, diamond_spines, cliques

cdef struct Span:  # of a node's triangles in ``kept``
    int32_t start, count  # start is -1 if there was no room for them

cdef struct Edge:  # the patterns of up to 4 nodes on an arc u -> v
    uint32_t triangles, squares, cliques
    # Sums over the triangles u-v-c:
    uint32_t apex_tails  # degree(c) - 2
    uint32_t near_sides  # triangles(u-c) - 1
    uint32_t far_sides   # triangles(v-c) - 1

# The 5-node patterns that no formula gives. Each pass tallies either on nodes or on arcs; an
# edge's count is the sum over its two arcs.

cdef struct CycleTally:
    uint64_t closed_walks  # of five steps
    uint64_t banners       # over squares, the degrees of the far corner (or both far corners)
    uint64_t house_floors  # over squares, the triangles on the sides that do not touch it
    uint64_t house_walls   # edges only: the same for the two sides that do

cdef struct PairTally:
    # Two nodes a, b and three common neighbours: K(2,3). With an edge c-e between two of
    # those it is a subdivided K4, and with c adjacent to both others a wheel.
    uint64_t k23_middles, k23_ends
    uint64_t subdividers       # the third common neighbour s, or the edge a-s
    uint64_t subdivided_sides  # c, or the edge a-c
    uint64_t subdivided_rest   # a, or the edge c-e
    uint64_t wheel_hubs        # c, or the spoke a-c
    uint64_t wheel_rims

cdef struct RoofTally:  # nodes only: the patterns in which it is the roof on an edge (roofs.pyx)
    uint64_t bulls, darts, kites, houses, books, fans, cliques
    uint64_t padding    # to a cache line

cdef struct CliqueTally:
    # A 4-clique with a roof on one edge, K5 less an edge, and K5.
    uint64_t roof_bases         # away from the roof
    uint64_t near_clique_tips   # at an end of the missing edge
    uint64_t near_clique_cores  # away from it
    uint64_t cliques

cdef struct CliqueEdgeTally:
    CliqueTally shared
    uint64_t roof_walls    # an edge of the clique with one end under the roof
    uint64_t tailed_bases  # an edge of a 4-clique that avoids the node with a tail


cdef class Census(Arena):
    cdef RankedGraph graph
    cdef readonly int size          # of the largest patterns
    cdef readonly bint for_edges    # whether edge orbits are wanted, and not node orbits
    cdef readonly bint has_edges    # whether the small patterns are counted on edges too

    cdef TriangleTally* node_triangles
    cdef uint64_t* node_squares     # 2 each
    cdef uint64_t* node_cliques
    cdef Nearby* nearby
    cdef bint has_few_triangles     # as the squares pass found, which then filled the next array
    cdef uint8_t* in_triangle       # whether a node is in a triangle that has a higher node
    cdef Arena early                # holds the next three
    cdef uint32_t* arc_triangles    # on downward arcs too only for the links
    cdef Apex* kept                 # the first pass's triangles, as far as they fit
    cdef Span* spans
    cdef int64_t n_kept, room       # entries of ``kept``: claimed so far, and in all
    # Only with has_edges:
    cdef uint32_t* arc_squares
    cdef uint32_t* arc_cliques
    cdef uint64_t* arc_around       # (near_sides + far_sides) << 32 | apex_tails
    # Only for size 5:
    cdef uint32_t* arc_near_sides
    cdef Edge* edges
    cdef Node* nodes
    cdef CycleTally* cycles
    cdef PairTally* pairs
    cdef RoofTally* roofs
    cdef CliqueTally* cliques
    cdef CliqueEdgeTally* edge_cliques
    cdef int64_t* link_starts
    cdef int32_t* links

    cdef int allocate_triangles(self, bint keep) except -1
    cdef int allocate_tallies(self, size_t count) except -1


cdef inline bint may_have_triangles(Census census, int64_t r) noexcept nogil:
    """False only if no edge from r to a higher node is in a triangle."""
    return not census.has_few_triangles or census.in_triangle[r]


cdef inline const Apex* apexes_of(Census census, Finder* finder, int64_t r) noexcept nogil:
    """The ``spans[r].count`` triangles whose lowest node is r: as kept, or else found again."""
    if census.spans[r].start >= 0:
        return census.kept + census.spans[r].start
    find_apexes(finder, census.graph.rows, r)
    return finder.apexes


cdef inline Edge collect_edge(Census census, int32_t up) noexcept nogil:
    """What the passes for up to 4 nodes found on an upward arc. At size 4, all sides are far."""
    cdef uint32_t triangles = census.arc_triangles[up]
    cdef uint32_t squares = census.arc_squares[up] + census.arc_squares[census.graph.reverse[up]]
    # Most edges of a sparse graph have no triangle. They all read the spare entry, which is zero.
    up += (census.graph.n_arcs - up) * (triangles == 0)
    cdef uint64_t around = census.arc_around[up]
    cdef uint32_t near = census.arc_near_sides[up] if census.size == 5 else 0
    return Edge(triangles, squares, census.arc_cliques[up], around, near, (around >> 32) - near)


cdef inline void credit_edge_end(
    TriangleTally* node, uint64_t triangles, uint64_t far_degree
) noexcept nogil:
    node.twice += triangles
    node.paw_bases += triangles * (far_degree - 2)
    node.diamond_spines += choose2(triangles)


cdef inline void describe_nodes(Census census, int64_t start, int64_t stop) noexcept nogil:
    """Fill ``nearby``, but for the triangles."""
    cdef Rows rows = census.graph.rows
    cdef int64_t v, arc
    cdef int64_t prefetched = census.graph.n_arcs - AHEAD if census.graph.n > LARGE_NODES else 0
    cdef uint32_t paths
    for v in range(start, stop):
        paths = 0
        for arc in range(rows.indptr[v], rows.indptr[v + 1]):
            if arc < prefetched:
                prefetch(rows.indptr + rows.indices[arc + AHEAD])
            paths += degree(rows, rows.indices[arc]) - 1
        census.nearby[v] = Nearby(degree(rows, v), paths, 0)


cdef inline uint64_t choose2(int64_t x) noexcept nogil:
    return <uint64_t>(x * (x - 1)) >> 1


cdef inline uint64_t exact_third(uint64_t multiple) noexcept nogil:
    """Division by 3 that stays right after a wrap: the factor is 1/3 modulo 2^64."""
    return multiple * 0xAAAAAAAAAAAAAAABULL


cdef inline int32_t words_for(int32_t bits) noexcept nogil:
    return (bits + 63) >> 6


cdef inline void set_bit(uint64_t* words, int32_t bit) noexcept nogil:
    words[bit >> 6] |= <uint64_t>1 << (bit & 63)
