"""For each node orbit, a count of its pattern at a node v.

Line i counts every copy of orbit i's graphlet once, induced or not. It may also count shapes of
fewer nodes, where two of the pattern's nodes fall together. All such extras are themselves
multiples of orbit counts, and the solver's matrix removes them. Patterns are cut at a node, an
edge or a triangle, as in EVOKE (Pashanasangi and Seshadhri, WSDM 2020).
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from netdist._core.base.intrinsics cimport prefetch
from netdist._core.orbits.census cimport Census, Edge, Nearby, Node, choose2, collect_edge
from netdist._core.orbits.ranked cimport AHEAD, CACHED_NODES, Rows
from netdist._core.orbits.rows cimport (
    BLOCK, Output, Solver, choose3, choose4, count_t, prefetch_row,
)
from netdist._core.base.worker cimport Worker


cdef inline Node _small_patterns(Census census, Rows rows, int32_t v) noexcept nogil:
    cdef const Nearby* nearby = census.nearby
    cdef Nearby u
    cdef Node node
    cdef int64_t arc, prefetched = census.graph.n_arcs - AHEAD
    prefetched *= census.graph.n > CACHED_NODES
    node.degree, node.paths, node.triangles = nearby[v].degree, nearby[v].paths, nearby[v].triangles
    node.long_paths = node.claw_leaves = node.paw_tails = 0
    for arc in range(rows.indptr[v], rows.indptr[v + 1]):
        if arc < prefetched:
            prefetch(nearby + rows.indices[arc + AHEAD])
        u = nearby[rows.indices[arc]]
        node.long_paths += u.paths
        node.claw_leaves += <uint64_t>(u.degree - 1) * (u.degree - 1)
        node.paw_tails += u.triangles
    node.long_paths -= node.degree * (node.degree - 1) + 2 * node.triangles
    node.claw_leaves = (node.claw_leaves - node.paths) // 2
    node.paw_tails -= 2 * node.triangles
    node.squares, node.cliques = census.node_squares[v] // 2, census.node_cliques[v]
    node.paw_bases = census.node_triangles[v].paw_bases
    node.diamond_tips = census.node_triangles[v].diamond_tips
    node.diamond_spines = census.node_triangles[v].diamond_spines
    return node


cdef inline uint64_t _squares_of_edges(Census census, Rows rows, int32_t v) noexcept nogil:
    cdef uint64_t total = 0
    cdef int64_t arc
    for arc in range(rows.indptr[v], rows.indptr[v + 1]):
        total += census.arc_squares[arc] + census.arc_squares[census.graph.reverse[arc]]
    return total


@cython.final
cdef class Collector(Worker):
    """Gathers the small patterns into ``census.nodes`` and ``census.edges``. An item is a node."""

    cdef Census census

    def __init__(self, lead, Census census):
        self.census, self.size = census, census.graph.n

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef int32_t v, arc
        cdef Edge edge
        for v in range(start, stop):
            if v + 2 < self.size and self.size > CACHED_NODES:
                for arc in range(rows.indptr[v + 2], rows.indptr[v + 3]):
                    prefetch(self.census.arc_squares + self.census.graph.reverse[arc])
                for arc in range(rows.higher[v + 2], rows.indptr[v + 3]):
                    prefetch(self.census.edges + self.census.graph.reverse[arc])
            self.census.node_squares[v] = _squares_of_edges(self.census, rows, v)
            self.census.nodes[v] = _small_patterns(self.census, rows, v)
            for arc in range(rows.higher[v], rows.indptr[v + 1]):
                self.census.edges[arc] = edge = collect_edge(self.census, arc)
                edge.near_sides, edge.far_sides = edge.far_sides, edge.near_sides
                self.census.edges[self.census.graph.reverse[arc]] = edge


@cython.final
cdef class NodeSolver(Solver):
    cdef Census census

    def __init__(self, lead, Census census, Output output, system):
        Solver.__init__(self, output, system)
        self.census = census

    cdef void fill(self, int64_t first, int count) noexcept nogil:
        cdef int lane
        cdef Rows rows = self.census.graph.rows
        for lane in range(count):
            self.rows[lane] = self.census.graph.original[first + lane]
            if self.census.graph.is_relabelled:
                prefetch_row(self.output, self.rows[lane])
            self.degrees[lane] = self.census.nearby[first + lane].degree
            _formulas(self.census, rows, first + lane, self.block + lane)

    cdef void fill_rounded(self, int64_t item, int lane) noexcept nogil:
        _formulas(self.census, self.census.graph.rows, item, self.rounded + lane)


cdef inline void _formulas(Census census, Rows rows, int32_t v, count_t* out) noexcept nogil:
    cdef Node node = census.nodes[v] if census.size == 5 else _small_patterns(census, rows, v)
    cdef count_t d = node.degree
    out[0 * BLOCK] = d
    out[1 * BLOCK] = node.paths
    out[2 * BLOCK] = choose2(node.degree)
    out[3 * BLOCK] = node.triangles
    if census.size == 3:
        return
    out[4 * BLOCK] = node.long_paths
    out[5 * BLOCK] = (d - 1) * node.paths - 2 * node.triangles
    out[6 * BLOCK] = node.claw_leaves
    out[7 * BLOCK] = choose3(d, node.degree)
    out[8 * BLOCK] = node.squares
    out[9 * BLOCK] = node.paw_tails
    out[10 * BLOCK] = node.paw_bases
    out[11 * BLOCK] = (d - 2) * node.triangles
    out[12 * BLOCK] = node.diamond_tips
    out[13 * BLOCK] = node.diamond_spines
    out[14 * BLOCK] = node.cliques
    if census.size == 5:
        _five_node_formulas(census, v, out)


cdef void _five_node_formulas(Census census, int32_t v, count_t* out) noexcept nogil:
    cdef count_t f[73]
    cdef int group, orbit
    # Compilers unroll loops this short, and then drop ``f`` and all the zeros that go unread.
    for group in range(15, 73, 8):
        for orbit in range(8):
            if group + orbit < 73:
                f[group + orbit] = 0
    _products(census.nodes[v], f)
    _over_neighbours(census, census.graph.rows, v, f)
    _tallied(census, v, f)
    for group in range(15, 73, 8):
        for orbit in range(8):
            if group + orbit < 73:
                out[(group + orbit) * BLOCK] = f[group + orbit]


cdef inline void _products(Node node, count_t* f) noexcept nogil:
    """Patterns that fall apart without v: one count at v for each part."""
    cdef count_t d = node.degree, t = node.triangles
    f[16] = (d - 1) * node.long_paths                           # path
    f[17] = choose2(node.paths)
    f[20] = (d - 1) * node.claw_leaves                          # fork
    f[21] = <count_t>choose2(node.degree - 1) * node.paths
    f[23] = choose4(d, node.degree)                             # star
    f[26] = (d - 3) * node.paw_bases                            # bull
    f[28] = (d - 1) * node.paw_tails                            # triangle with a long tail
    f[30] = t * node.paths
    f[33] = t * choose2(node.degree - 2)                        # cricket
    f[38] = (d - 2) * node.squares                              # banner
    f[42] = (d - 3) * node.diamond_spines                       # dart
    f[44] = choose2(node.triangles)                             # bow tie
    f[47] = (d - 2) * node.diamond_tips                         # kite
    f[58] = (d - 3) * node.cliques                              # 4-clique with a tail


cdef inline void _over_neighbours(Census census, Rows rows, int32_t v, count_t* f) noexcept nogil:
    """Patterns that hang on one edge v-u."""
    cdef const Node* u
    cdef const Edge* edge
    cdef count_t d, t
    cdef int64_t arc
    for arc in range(rows.indptr[v], rows.indptr[v + 1]):
        if arc + 16 < census.graph.n_arcs:
            prefetch(census.nodes + rows.indices[arc + 16])
            prefetch(&census.nodes[rows.indices[arc + 16]].cliques)  # a Node spans two lines
        u, edge = census.nodes + rows.indices[arc], census.edges + arc
        d, t = u.degree, edge.triangles
        f[15] += u.long_paths                                   # path
        f[18] += u.claw_leaves                                  # fork
        f[19] += (d - 2) * u.paths
        f[22] += choose3(d, u.degree - 1)                       # star
        f[24] += u.paw_bases                                    # bull
        f[27] += u.paw_tails                                    # triangle with a long tail
        f[31] += (d - 3) * u.triangles                          # cricket
        f[35] += u.squares - edge.squares                       # banner
        f[37] += (d - 2) * edge.squares
        f[39] += u.diamond_spines                               # dart
        f[45] += u.diamond_tips                                 # kite
        f[56] += u.cliques - edge.cliques                       # 4-clique with a tail
        if edge.triangles == 0:
            continue
        f[29] += t * u.paths                                    # triangle with a long tail
        f[32] += t * choose2(u.degree - 2)                      # cricket
        f[41] += (d - 3) * choose2(edge.triangles)              # dart
        f[43] += t * (u.triangles - edge.triangles)             # bow tie
        f[48] += (t - 1) * edge.apex_tails                      # kite
        f[53] += t * edge.squares                               # house
        f[55] += choose3(t, edge.triangles)                     # book
        f[57] += (d - 3) * edge.cliques                         # 4-clique with a tail
        f[60] += (t - 1) * edge.far_sides                       # fan
        f[61] += (t - 1) * edge.near_sides
        f[67] += (t - 2) * edge.cliques                         # 4-clique with a roof
    f[61] /= 2  # each fan was seen from both of its inner spokes


cdef inline void _tallied(Census census, int32_t v, count_t* f) noexcept nogil:
    f[25] = census.roofs[v].bulls
    f[40] = census.roofs[v].darts
    f[46] = census.roofs[v].kites
    f[52] = census.roofs[v].houses
    f[54] = census.roofs[v].books
    f[59] = census.roofs[v].fans
    f[65] = census.roofs[v].cliques
    f[34] = census.cycles[v].closed_walks
    f[36] = census.cycles[v].banners
    f[51] = census.cycles[v].house_floors
    f[49] = census.pairs[v].k23_middles
    f[50] = census.pairs[v].k23_ends
    f[62] = census.pairs[v].subdividers
    f[63] = census.pairs[v].subdivided_rest
    f[64] = census.pairs[v].subdivided_sides
    f[68] = census.pairs[v].wheel_rims
    f[69] = census.pairs[v].wheel_hubs // 2  # seen from both diagonals of the rim
    f[66] = census.cliques[v].roof_bases
    f[70] = census.cliques[v].near_clique_tips
    f[71] = census.cliques[v].near_clique_cores
    f[72] = census.cliques[v].cliques
