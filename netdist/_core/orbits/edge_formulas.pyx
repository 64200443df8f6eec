"""For each edge orbit, a count of its pattern on an edge u-v, on the terms of node_formulas.pyx.

The formulas are our own.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t

from netdist._core.base.intrinsics cimport prefetch
from netdist._core.orbits.census cimport (
    Census, CliqueEdgeTally, Edge, Nearby, Node, choose2, collect_edge,
)
from netdist._core.orbits.ranked cimport CACHED_NODES, Rows
from netdist._core.orbits.rows cimport BLOCK, Output, Solver, choose3, count_t


cdef struct Arc:
    int32_t u, v  # u is not above v
    int32_t uv    # 0 for a self-loop


@cython.final
cdef class EdgeSolver(Solver):
    """A row for each given edge, in the input's numbering. A self-loop's is all zero."""

    cdef Census census
    cdef const int32_t[::1] tails, heads
    cdef Arc arcs[BLOCK]

    def __init__(self, lead, Census census, Output output, system, tails, heads):
        Solver.__init__(self, output, system)
        self.census, self.tails, self.heads = census, tails, heads

    cdef void fill(self, int64_t first, int count) noexcept nogil:
        """In stages, so that the cache misses of all lanes overlap."""
        cdef const int32_t* rank = self.census.graph.rank
        cdef const Nearby* nearby = self.census.nearby
        cdef int32_t tail, head
        cdef int lane
        for lane in range(count):
            tail, head = rank[self.tails[first + lane]], rank[self.heads[first + lane]]
            self.arcs[lane].u, self.arcs[lane].v = min(tail, head), max(tail, head)
            self.rows[lane] = first + lane
            self.degrees[lane] = nearby[tail].degree + nearby[head].degree
        _find_arcs(self.census.graph.rows, self.arcs, count)
        for lane in range(count if self.census.graph.n > CACHED_NODES else 0):
            prefetch(self.census.arc_triangles + self.arcs[lane].uv)
            prefetch(self.census.arc_squares + self.arcs[lane].uv)
            if self.arcs[lane].u != self.arcs[lane].v:
                prefetch(self.census.arc_squares + self.census.graph.reverse[self.arcs[lane].uv])
        for lane in range(count):
            _small_formulas(self.census, self.arcs[lane], self.block + lane)
        for lane in range(count if self.census.size == 5 else 0):
            _large_formulas(self.census, self.arcs[lane], self.block + lane)

    cdef void fill_rounded(self, int64_t item, int lane) noexcept nogil:
        _small_formulas(self.census, self.arcs[lane], self.rounded + lane)
        if self.census.size == 5:
            _large_formulas(self.census, self.arcs[lane], self.rounded + lane)


cdef inline void _find_arcs(Rows rows, Arc* arcs, int count) noexcept nogil:
    """Binary searches in step: one alone would wait for each load, and end unpredictably."""
    cdef int32_t sizes[BLOCK]
    cdef int32_t lane, half, longest = 0
    for lane in range(count):
        arcs[lane].uv = rows.higher[arcs[lane].u]
        sizes[lane] = rows.indptr[arcs[lane].u + 1] - arcs[lane].uv
        if arcs[lane].u == arcs[lane].v:
            arcs[lane].uv = sizes[lane] = 0
        longest = max(longest, sizes[lane])
    while longest > 1:
        longest -= longest >> 1
        for lane in range(count):
            half = sizes[lane] >> 1
            arcs[lane].uv += half & -(rows.indices[arcs[lane].uv + half] <= arcs[lane].v)
            sizes[lane] -= half


cdef inline void _small_formulas(Census census, Arc arc, count_t* out) noexcept nogil:
    cdef int orbit
    if arc.u == arc.v:
        for orbit in range(12):
            out[orbit * BLOCK] = 0
        return
    cdef Nearby u = census.nearby[arc.u], v = census.nearby[arc.v]
    cdef Edge edge = census.edges[arc.uv] if census.size == 5 else collect_edge(census, arc.uv)
    cdef count_t du = u.degree, dv = v.degree, t = edge.triangles
    out[0 * BLOCK] = du + dv - 2
    out[1 * BLOCK] = t
    out[2 * BLOCK] = <count_t>u.paths + v.paths - (du + dv - 2) - 2 * t  # path
    out[3 * BLOCK] = (du - 1) * (dv - 1) - t
    out[4 * BLOCK] = choose2(u.degree - 1) + choose2(v.degree - 1)      # claw
    out[5 * BLOCK] = edge.squares
    out[6 * BLOCK] = <count_t>u.triangles + v.triangles - 2 * t         # paw
    out[7 * BLOCK] = edge.apex_tails
    out[8 * BLOCK] = t * (du + dv - 4)
    out[9 * BLOCK] = <count_t>edge.near_sides + edge.far_sides          # diamond
    out[10 * BLOCK] = choose2(edge.triangles)
    out[11 * BLOCK] = edge.cliques


cdef inline void _large_formulas(Census census, Arc arc, count_t* out) noexcept nogil:
    cdef count_t f[68]
    cdef int orbit
    if arc.u == arc.v:
        for orbit in range(12, 68):
            out[orbit * BLOCK] = 0
        return
    cdef Edge edge = census.edges[arc.uv]
    for orbit in range(12, 68):
        f[orbit] = 0
    cdef const Node* u = census.nodes + arc.u
    cdef const Node* v = census.nodes + arc.v
    _symmetric(u, v, edge, f)
    _one_way(u, v, edge, edge.far_sides, f)
    _one_way(v, u, edge, edge.near_sides, f)
    if edge.triangles:
        _over_triangles(census, arc.uv, f)
        _in_cliques(census, arc.uv, census.graph.reverse[arc.uv], f)
    _tallied(census, arc.uv, census.graph.reverse[arc.uv], f)
    for orbit in range(12, 68):
        out[orbit * BLOCK] = f[orbit]


cdef inline void _symmetric(const Node* u, const Node* v, Edge edge, count_t* f) noexcept nogil:
    """Patterns that stay the same when u and v swap."""
    cdef count_t du = u.degree, dv = v.degree, t = edge.triangles
    f[20] = t * (du - 2) * (dv - 2)                             # bull
    f[41] = (t - 1) * edge.apex_tails                           # kite
    f[46] = t * edge.squares                                    # house
    f[48] = choose3(t, edge.triangles)                          # book
    f[62] = (t - 2) * edge.cliques                              # 4-clique with a roof


cdef inline void _one_way(
    const Node* u, const Node* v, Edge edge, count_t sides_at_v, count_t* f
) noexcept nogil:
    """Patterns in which u and v differ. Called both ways round."""
    cdef count_t du = u.degree, dv = v.degree, t = edge.triangles
    f[12] += v.long_paths                                       # path
    f[13] += (du - 1) * v.paths
    f[14] += v.claw_leaves                                      # fork
    f[15] += (dv - 2) * v.paths
    f[16] += (du - 1) * choose2(v.degree - 1)
    f[17] += choose3(dv, v.degree - 1)                          # star
    f[18] += v.paw_bases                                        # bull
    f[19] += (dv - 2) * edge.apex_tails
    f[21] += v.paw_tails                                        # triangle with a long tail
    f[22] += (du - 1) * (v.triangles - edge.triangles)
    f[24] += t * v.paths
    f[25] += (dv - 3) * (v.triangles - edge.triangles)          # cricket
    f[27] += t * choose2(v.degree - 2)
    f[29] += v.squares - edge.squares                           # banner
    f[31] += (dv - 2) * edge.squares
    f[32] += v.diamond_spines                                   # dart
    f[34] += (dv - 3) * sides_at_v
    f[35] += (dv - 3) * choose2(edge.triangles)
    f[37] += t * (v.triangles - edge.triangles)                 # bow tie
    f[38] += v.diamond_tips                                     # kite
    f[40] += (du - 2) * sides_at_v
    f[49] += v.cliques - edge.cliques                           # 4-clique with a tail
    f[51] += (dv - 3) * edge.cliques
    f[55] += (t - 1) * sides_at_v                               # fan


cdef inline void _over_triangles(Census census, int32_t uv, count_t* f) noexcept nogil:
    """Patterns that hang on one triangle u-v-c."""
    cdef Rows rows = census.graph.rows
    cdef const int32_t* from_u = census.links + census.link_starts[uv]
    cdef const int32_t* from_v = census.links + census.link_starts[census.graph.reverse[uv]]
    cdef const Edge* uc
    cdef const Edge* vc
    cdef const Node* c
    cdef count_t beside_uc, beside_vc
    cdef int64_t i
    for i in range(census.arc_triangles[uv]):
        uc, vc = census.edges + from_u[i], census.edges + from_v[i]
        c = census.nodes + rows.indices[from_u[i]]
        beside_uc, beside_vc = uc.triangles - 1, vc.triangles - 1
        f[23] += c.paths                                        # triangle with a long tail
        f[26] += choose2(c.degree - 2)                          # cricket
        f[33] += (beside_uc + beside_vc) * (<count_t>c.degree - 3)  # dart
        f[36] += c.triangles - 1                                # bow tie
        f[39] += <count_t>uc.apex_tails + vc.apex_tails         # kite
        f[45] += <count_t>uc.squares + vc.squares               # house
        f[47] += choose2(uc.triangles - 1) + choose2(vc.triangles - 1)  # book
        f[52] += <count_t>uc.far_sides + vc.far_sides           # fan
        f[53] += <count_t>uc.near_sides + vc.near_sides
        f[54] += beside_uc * beside_vc
        f[59] += <count_t>uc.cliques + vc.cliques               # 4-clique with a roof


cdef inline void _tallied(Census census, int32_t uv, int32_t vu, count_t* f) noexcept nogil:
    """Each sum is taken in integers: one arc's share can be negative, or odd."""
    f[28] = census.cycles[uv].closed_walks + census.cycles[vu].closed_walks
    f[30] = census.cycles[uv].banners + census.cycles[vu].banners
    f[43] = census.cycles[uv].house_floors + census.cycles[vu].house_floors
    f[44] = census.cycles[uv].house_walls + census.cycles[vu].house_walls
    f[42] = census.pairs[uv].k23_middles + census.pairs[vu].k23_middles
    f[56] = census.pairs[uv].subdividers + census.pairs[vu].subdividers
    f[57] = census.pairs[uv].subdivided_sides + census.pairs[vu].subdivided_sides
    f[58] = (census.pairs[uv].subdivided_rest + census.pairs[vu].subdivided_rest) // 2
    f[63] = (census.pairs[uv].wheel_rims + census.pairs[vu].wheel_rims) // 2
    f[64] = census.pairs[uv].wheel_hubs + census.pairs[vu].wheel_hubs


cdef inline void _in_cliques(Census census, int32_t uv, int32_t vu, count_t* f) noexcept nogil:
    cdef const CliqueEdgeTally* up = census.edge_cliques + uv
    cdef const CliqueEdgeTally* down = census.edge_cliques + vu
    f[50] = up.tailed_bases + down.tailed_bases
    f[60] = (up.shared.roof_bases + down.shared.roof_bases) // 2
    f[61] = up.roof_walls + down.roof_walls
    f[65] = up.shared.near_clique_tips + down.shared.near_clique_tips
    f[66] = up.shared.near_clique_cores + down.shared.near_clique_cores
    f[67] = (up.shared.cliques + down.shared.cliques) // 2
