"""The 5-node patterns that hold a 4-clique, from the common neighbours of each triangle.

A triangle a < c < e is visited from a. With the link of a as bit rows, the AND of the rows of
c and e is the set of apexes f that complete a 4-clique, and a further AND with the row of f
counts 5-cliques, none of which is listed. This is the clique search of Chiba and Nishizeki (SIAM
Journal on Computing 14, 210, 1985), on bit sets.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport kernel_t, lowest_bit, popcount
from netdist._core.orbits.census cimport (
    Census, CliqueEdgeTally, CliqueTally, choose2, set_bit, words_for,
)
from netdist._core.orbits.ranked cimport Rows, degree
from netdist._core.base.worker cimport Worker, at_most_avx2


cdef extern from *:
    "ND_KERNEL(count_cliques)"
    const kernel_t* count_cliques

cdef struct Link:
    # Neighbours of a go by their position in its row, whose first arc is ``first``.
    int32_t first, size, words
    int32_t lowest_higher  # the matrix has rows from this position on
    uint64_t* matrix

cdef struct Triangle:
    int32_t ac, ae, ce  # arcs
    uint64_t apexes


@cython.final
cdef class CliqueCounter(Worker):
    """An item is a node a."""

    cdef Census census
    cdef CliqueTally* nodes
    cdef CliqueEdgeTally* edges
    cdef uint64_t* matrix
    cdef uint64_t* apexes
    # By position in the link:
    cdef uint64_t* as_apex       # the other apexes of the triangles that a node completes
    cdef uint64_t* thrice        # its 5-cliques whose lowest node is a, each counted three times
    cdef int32_t* arc_from_c
    cdef int32_t* arc_from_e

    def __init__(self, lead, Census census):
        cdef Rows rows = census.graph.rows
        cdef size_t v, d = census.graph.max_degree, words = 0
        self.census, self.size = census, census.graph.n
        if census.for_edges:
            self.edges = <CliqueEdgeTally*>self.tally(
                census.edge_cliques,
                census.graph.n_arcs * sizeof(CliqueEdgeTally) // sizeof(uint64_t), sizeof(uint64_t),
            )
        else:
            self.nodes = <CliqueTally*>self.tally(
                census.cliques,
                self.size * sizeof(CliqueTally) // sizeof(uint64_t), sizeof(uint64_t),
            )
        for v in range(<size_t>self.size):
            words = max(
                words, <size_t>(rows.indptr[v + 1] - rows.higher[v]) * words_for(degree(rows, v))
            )
        self.matrix = <uint64_t*>self.empty(words, sizeof(uint64_t))
        self.apexes = <uint64_t*>self.empty(words_for(d), sizeof(uint64_t))
        self.as_apex = <uint64_t*>self.zeros(d, sizeof(uint64_t))
        self.thrice = <uint64_t*>self.zeros(d, sizeof(uint64_t))
        self.arc_from_c = <int32_t*>self.empty(d, sizeof(int32_t))
        self.arc_from_e = <int32_t*>self.empty(d, sizeof(int32_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_cliques[at_most_avx2(self.level)](<void*>self, start, stop)

    cdef inline void visit(self, int32_t a, int32_t words) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef int32_t ac, first = rows.indptr[a]
        cdef Link link = Link(first, degree(rows, a), words, rows.higher[a] - first, self.matrix)
        self.fill_link(link)
        for ac in range(rows.higher[a], rows.indptr[a + 1] - 1):
            if self.census.edges[ac].cliques:
                if self.edges == NULL:
                    self.visit_edge(rows, link, a, ac, False)
                else:
                    self.visit_edge(rows, link, a, ac, True)
                if self.census.edges[ac].cliques > 1000 and self.interrupted():
                    return
        self.credit_link(rows, link, a)

    cdef inline void fill_link(self, Link link) noexcept nogil:
        cdef const int64_t* starts = self.census.link_starts + link.first
        cdef const int32_t* links = self.census.links
        cdef int64_t i, at, position
        cdef uint64_t bits
        cdef uint64_t* row
        memset(link.matrix, 0, sizeof(uint64_t) * link.words * (link.size - link.lowest_higher))
        for i in range(link.lowest_higher, link.size):
            row, bits = _row(link, i), 0
            for at in range(starts[i], starts[i + 1]):
                position = links[at] - link.first
                if link.words == 1:
                    bits |= 1ULL << position
                else:
                    set_bit(row, position)
            row[0] |= bits

    cdef inline void visit_edge(
        self, Rows rows, Link link, int32_t a, int32_t ac, bint on_arcs
    ) noexcept nogil:
        cdef const int32_t* from_a = self.census.links + self.census.link_starts[ac]
        cdef const int32_t* from_c = (
            self.census.links + self.census.link_starts[self.census.graph.reverse[ac]]
        )
        cdef const uint64_t* c_row = _row(link, ac - link.first)
        cdef const uint64_t* e_row
        cdef int32_t word, i = self.census.arc_triangles[ac] - 1
        cdef Triangle triangle
        if on_arcs:
            self.index_arcs(link, ac, self.arc_from_c)
        while i >= 0 and from_a[i] > ac:
            triangle = Triangle(ac, from_a[i], from_c[i], 0)
            e_row = _row(link, triangle.ae - link.first)
            for word in range(link.words):
                self.apexes[word] = c_row[word] & e_row[word]
                triangle.apexes += popcount(c_row[word] & e_row[word])
            if on_arcs and triangle.apexes:
                self.credit_sides(rows, link, a, triangle)
            elif triangle.apexes:
                self.credit_corners(rows, a, triangle)
            if triangle.apexes >= 2:
                self.credit_apexes(link, triangle.apexes - 1)
                self.count_five_cliques(link, triangle, on_arcs)
            i -= 1

    cdef inline void credit_corners(self, Rows rows, int32_t a, Triangle triangle) noexcept nogil:
        cdef const uint32_t* triangles = self.census.arc_triangles
        cdef uint64_t k = triangle.apexes
        _credit_corner(self.nodes + a, k, triangles[triangle.ce])
        _credit_corner(self.nodes + rows.indices[triangle.ac], k, triangles[triangle.ae])
        _credit_corner(self.nodes + rows.indices[triangle.ae], k, triangles[triangle.ac])

    cdef inline void credit_apexes(self, Link link, uint64_t others) noexcept nogil:
        cdef uint64_t* as_apex = self.as_apex
        cdef uint64_t bits
        cdef int64_t word
        for word in range(link.words):
            bits = self.apexes[word]
            while bits:
                as_apex[64 * word + lowest_bit(bits)] += others
                bits &= bits - 1

    cdef inline void count_five_cliques(
        self, Link link, Triangle triangle, bint on_arcs
    ) noexcept nogil:
        """For each 4-clique a < c < e < f, its apexes above a. Overwrites ``apexes``."""
        cdef uint64_t* apexes = self.apexes
        cdef uint64_t* thrice = self.thrice
        cdef const uint64_t* f_row
        cdef int64_t f, word, i, e = triangle.ae - link.first
        cdef int64_t low = link.lowest_higher >> 6 if link.words > 1 else 0
        cdef uint64_t bits, cliques, total = 0
        apexes[low] &= ~<uint64_t>0 << (link.lowest_higher & 63)
        for word in range(e >> 6 if link.words > 1 else 0, link.words):
            bits = apexes[word] & (~<uint64_t>0 << (e & 63) if word == e >> 6 else ~<uint64_t>0)
            while bits:
                f = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                f_row = _row(link, f)
                cliques = popcount(apexes[low] & f_row[low])
                for i in range(low + 1, link.words):
                    cliques += popcount(apexes[i] & f_row[i])
                thrice[f] += cliques
                total += cliques
                if on_arcs:  # an edge that avoids a meets each 5-clique twice
                    self.edges[self.arc_from_c[f]].shared.cliques += cliques
                    self.edges[self.arc_from_e[f]].shared.cliques += cliques
        thrice[e] += total
        thrice[triangle.ac - link.first] += total
        if on_arcs:
            self.edges[triangle.ce].shared.cliques += total

    cdef inline void credit_link(self, Rows rows, Link link, int32_t a) noexcept nogil:
        cdef CliqueTally* tally
        cdef uint64_t total = 0
        cdef int32_t i
        for i in range(link.size):
            if self.edges == NULL:
                tally = self.nodes + rows.indices[link.first + i]
                tally.cliques += self.thrice[i] // 3
            else:
                tally = &self.edges[link.first + i].shared
                tally.cliques += self.thrice[i] // 3 * 2
            tally.near_clique_tips += self.as_apex[i]
            total += self.thrice[i]
            self.thrice[i] = self.as_apex[i] = 0
        if self.edges == NULL:
            self.nodes[a].cliques += total // 12

    cdef inline void index_arcs(self, Link link, int32_t ac, int32_t* arc_from) noexcept nogil:
        """The arc from c to each of its neighbours in the link."""
        cdef const int32_t* links = self.census.links
        cdef int64_t i, from_a = self.census.link_starts[ac]
        cdef int64_t from_c = self.census.link_starts[self.census.graph.reverse[ac]]
        for i in range(self.census.arc_triangles[ac]):
            arc_from[links[from_a + i] - link.first] = links[from_c + i]

    cdef inline void credit_sides(
        self, Rows rows, Link link, int32_t a, Triangle triangle
    ) noexcept nogil:
        cdef const uint32_t* triangles = self.census.arc_triangles
        cdef CliqueEdgeTally* edges = self.edges
        cdef uint64_t bits, k = triangle.apexes, on_ce = triangles[triangle.ce] - 2
        cdef uint64_t on_ac = triangles[triangle.ac] - 2, on_ae = triangles[triangle.ae] - 2
        cdef int64_t word, f
        _credit_side(edges + triangle.ac, k, on_ae + on_ce, degree(rows, rows.indices[triangle.ae]))
        _credit_side(edges + triangle.ae, k, on_ac + on_ce, degree(rows, rows.indices[triangle.ac]))
        _credit_side(edges + triangle.ce, k, on_ac + on_ae, degree(rows, a))
        self.index_arcs(link, triangle.ae, self.arc_from_e)
        for word in range(link.words):
            bits = self.apexes[word]
            while bits:
                f = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                # Both ends of an edge take a turn as the apex, so these count twice.
                edges[link.first + f].shared.roof_bases += on_ce
                edges[self.arc_from_c[f]].shared.roof_bases += on_ae
                edges[self.arc_from_e[f]].shared.roof_bases += on_ac
                edges[self.arc_from_c[f]].shared.near_clique_tips += k - 1
                edges[self.arc_from_e[f]].shared.near_clique_tips += k - 1


cdef inline uint64_t* _row(Link link, int64_t position) noexcept nogil:
    return link.matrix + (position - link.lowest_higher) * link.words


cdef inline void _credit_corner(CliqueTally* node, uint64_t k, uint64_t opposite) noexcept nogil:
    node.roof_bases += k * (opposite - 2)
    node.near_clique_cores += choose2(k)


cdef inline void _credit_side(
    CliqueEdgeTally* edge, uint64_t k, uint64_t roofs, uint64_t corner_degree
) noexcept nogil:
    edge.roof_walls += k * roofs
    edge.tailed_bases += k * (corner_degree - 3)
    edge.shared.near_clique_cores += choose2(k)


cdef void _count "count_cliques_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t a, words
    for a in range(start, stop):
        if (<CliqueCounter>worker).census.node_cliques[a] == 0:
            continue
        words = words_for(degree((<CliqueCounter>worker).census.graph.rows, a))
        if words == 1:  # a constant width makes the loops over words vanish
            (<CliqueCounter>worker).visit(a, 1)
        elif words == 2:
            (<CliqueCounter>worker).visit(a, 2)
        else:
            (<CliqueCounter>worker).visit(a, words)
