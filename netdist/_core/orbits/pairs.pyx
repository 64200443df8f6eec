"""The 5-node patterns in which two nodes a < b have three common neighbours.

     .- c -.     w  = common neighbours of a and b     K(2,3):          C(w, 3)
    a - e - b    x  = those that are next to c         wheel, hub c:    C(x, 2)
     '- s -'     ew = edges among them: half of sum x  subdivided K4:   ew (w - 2)

The patterns are cut at the pair as in ESCAPE (Pinar, Seshadhri and Vishal, WWW 2017), but no
diamond is listed. A sweep over the wedges a-c-b gives w. With sets of a's neighbours held as bits,
x is the popcount of those next to b and those next to c; a has the lower degree, so sets are short.

Only pairs with w >= 3 matter, and such a pair is still found if the sweep leaves out two middles.
So up to two hubs are tested by binary search, and do not cost their degree squared.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport kernel_t, popcount, prefetch
from netdist._core.orbits.census cimport Census, PairTally, choose2, exact_third
from netdist._core.orbits.ranked cimport RUN, Rows, copy_heads, degree, lower_bound, most_wedges
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(count_pairs)"
    const kernel_t* count_pairs

cdef enum:
    # A hub is searched if it has this many times the wedges of the other middles. With two hubs
    # every end of a wedge is searched for; with one, only those that two wedges reach.
    TWO_HUBS_COST = 16
    ONE_HUB_COST = 3

cdef struct Pair:     # of a and a partner b
    uint64_t inner    # the sum of x, which is 2 ew
    uint64_t squared  # the sum of x^2
    uint64_t k23      # C(w - 1, 2): the K(2,3) through one middle
    uint64_t excess   # w - 2

cdef struct Partner:  # a node b with w >= 3
    int32_t node, w
    int32_t from_hub[2]  # the arc to it, or -1


@cython.final
cdef class PairCounter(Worker):
    """An item is a node a, from the highest down. Its middles go by their position in its row."""

    cdef Census census
    cdef PairTally* tallies
    cdef uint32_t* common  # by node: w while it is counted, then its number as a partner, or 0
    # By partner, numbered from 1:
    cdef Partner* partners
    cdef Pair* pairs
    cdef uint64_t* middles_of  # among 64 of them
    cdef int64_t n_partners
    # By wedge. Those through middle i are starts[i]:starts[i + 1].
    cdef int32_t* starts
    cdef int32_t* listed   # b, until keep_wedges
    cdef uint32_t* kept    # how many of the earlier ones that keeps
    cdef int32_t* ends     # from then on, the number of b
    cdef int32_t* arcs     # c -> b, only for edge orbits
    cdef uint32_t* x       # all zero between items
    # By middle:
    cdef uint64_t* next_to  # the middles next to it, among 64 of them
    cdef int32_t* touched   # where that is not zero
    cdef uint32_t* others   # x - 1 by the position of b in the row of c, only for edge orbits

    def __init__(self, lead, Census census):
        cdef size_t n = census.graph.n, d = census.graph.max_degree
        cdef size_t count = census.graph.n_arcs if census.for_edges else n
        cdef size_t most = most_wedges(census.graph) + RUN
        self.census, self.size = census, n
        self.tallies = <PairTally*>self.tally(
            census.pairs, count * sizeof(PairTally) // sizeof(uint64_t), sizeof(uint64_t)
        )
        self.common = <uint32_t*>self.zeros(n, sizeof(uint32_t))
        self.partners = <Partner*>self.empty(min(n, most) + 2, sizeof(Partner))
        self.pairs = <Pair*>self.zeros(min(n, most) + 1, sizeof(Pair))
        self.middles_of = <uint64_t*>self.empty(min(n, most) + 1, sizeof(uint64_t))
        self.starts = <int32_t*>self.zeros(d + 1, sizeof(int32_t))
        self.listed = <int32_t*>self.empty(most, sizeof(int32_t))
        self.kept = <uint32_t*>self.empty(most, sizeof(uint32_t))
        self.kept[0] = 0
        self.ends = <int32_t*>self.empty(most, sizeof(int32_t))
        self.x = <uint32_t*>self.zeros(most, sizeof(uint32_t))
        self.next_to = <uint64_t*>self.zeros(d, sizeof(uint64_t))
        self.touched = <int32_t*>self.empty(d + 1, sizeof(int32_t))
        if census.for_edges:
            self.arcs = <int32_t*>self.empty(most, sizeof(int32_t))
            self.others = <uint32_t*>self.zeros(d, sizeof(uint32_t))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_pairs[self.level](<void*>self, self.size - stop, self.size - start)

    cdef inline void visit(self, int32_t a, bint on_arcs) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef int64_t i, first = rows.indptr[a], d = degree(rows, a)
        if d < 3 or self.census.node_squares[a] < 6:  # a K(2,3) has three
            return
        cdef int64_t n_swept = self.list_wedges(rows, first, d)
        self.find_candidates(a, self.starts[n_swept], 3 - (d - n_swept))
        self.choose_partners(rows, first + n_swept, d - n_swept)
        if self.n_partners == 0:
            return
        self.keep_wedges(first, n_swept, d, on_arcs)
        if self.census.nearby[a].triangles:
            for i in range((d + 63) // 64):
                self.count_next_to(first, 64 * i, min(64 * i + 64, d))
                if d > 1000 and self.interrupted():
                    return
            for i in range(d):
                if self.census.arc_triangles[first + i] and self.starts[i] < self.starts[i + 1]:
                    if on_arcs:
                        self.credit_diamond_edges(rows, first, i)
                    self.credit_centre(rows, first, i, on_arcs)
        for i in range(d):
            self.credit_middle(rows, first, i, on_arcs)
        self.credit_ends(a, on_arcs)

    cdef inline int64_t list_wedges(self, Rows rows, int64_t first, int64_t d) noexcept nogil:
        """Returns how many middles it swept. The rest are hubs, which come last in a row."""
        cdef const int32_t* reverse = self.census.graph.reverse + first
        cdef int64_t i, arc, stop, cost, count = 0
        for i in range(d):
            prefetch(rows.indices + reverse[i])
        for i in range(d):
            arc, stop = reverse[i] + 1, rows.indptr[rows.indices[first + i] + 1]
            cost = <int64_t>ONE_HUB_COST if i == d - 1 else <int64_t>TWO_HUBS_COST
            if self.census.edges[first + i].squares < 2:  # an edge of a K(2,3) has two
                stop = arc
            if i >= d - 2 and stop - arc > cost * (count + 4):
                return i
            copy_heads(rows, arc, stop, self.listed + count)
            count += stop - arc
            self.starts[i + 1] = count
        return d

    cdef inline void find_candidates(
        self, int64_t a, int64_t n_wedges, uint32_t enough
    ) noexcept nogil:
        """List as partners the nodes that enough wedges reach."""
        cdef uint32_t* common = self.common
        cdef const int32_t* ends = self.listed
        cdef Partner* end = self.partners + 1
        cdef int64_t i
        for i in range(n_wedges):
            common[ends[i]] += 1
        if n_wedges > self.size - a:
            for i in range(a + 1, self.size):
                end = _take(common, i, enough, end)
        else:
            for i in range(n_wedges):
                end = _take(common, ends[i], enough, end)
        self.n_partners = end - self.partners - 1

    cdef inline void choose_partners(self, Rows rows, int64_t hubs, int64_t n_hubs) noexcept nogil:
        """Add the wedges through the hubs, and number the candidates that then have three."""
        cdef int64_t i, h, hub, arc, count = 0
        cdef Partner partner
        for i in range(1, self.n_partners + 1):
            partner = self.partners[i]
            for h in range(n_hubs):
                hub = rows.indices[hubs + h]
                arc = min(lower_bound(rows, hub, partner.node), rows.indptr[hub + 1] - 1)
                partner.w += rows.indices[arc] == partner.node
                partner.from_hub[h] = arc if rows.indices[arc] == partner.node else -1
            if partner.w >= 3:
                count += 1
                self.partners[count], self.common[partner.node] = partner, count
                self.pairs[count] = Pair(0, 0, choose2(partner.w - 1), partner.w - 2)
        self.n_partners = count

    cdef inline void keep_wedges(
        self, int64_t first, int64_t n_swept, int64_t d, bint on_arcs
    ) noexcept nogil:
        """Leave only the wedges to partners, those through hubs too."""
        cdef const uint32_t* common = self.common
        cdef int32_t* ends = self.ends
        cdef const int32_t* listed = self.listed
        cdef uint32_t* kept = self.kept
        cdef int64_t i, at, number, shift, start = 0, count = 0
        for at in range(self.starts[n_swept]):  # one loop, as short ones would mispredict
            number = ends[count] = common[listed[at]]
            count += number != 0
            kept[at + 1] = count
        for i in range(n_swept):
            shift = self.census.graph.reverse[first + i] + 1 - start
            for at in range(start, self.starts[i + 1] if on_arcs else 0):
                self.arcs[kept[at]] = at + shift
            start, self.starts[i + 1] = self.starts[i + 1], kept[self.starts[i + 1]]
        for i in range(n_swept, d):
            for number in range(1, self.n_partners + 1):
                ends[count] = number
                if on_arcs:
                    self.arcs[count] = self.partners[number].from_hub[i - n_swept]
                count += self.partners[number].from_hub[i - n_swept] >= 0
            self.starts[i + 1] = count

    cdef inline void count_next_to(self, int64_t first, int64_t low, int64_t high) noexcept nogil:
        """Add to each wedge's x what the middles e from ``low`` to ``high`` make of it."""
        cdef const int64_t* link_starts = self.census.link_starts + first
        cdef const int32_t* links = self.census.links
        cdef const int32_t* ends = self.ends
        cdef uint64_t* middles_of = self.middles_of
        cdef uint64_t* next_to = self.next_to
        cdef uint32_t* x = self.x
        cdef int64_t e, c, i, at, n_touched = 0
        cdef uint64_t bits
        if self.starts[low] == self.starts[high] or link_starts[low] == link_starts[high]:
            return
        memset(middles_of, 0, (self.n_partners + 1) * sizeof(uint64_t))
        for e in range(low, high):
            if self.starts[e] < self.starts[e + 1] and link_starts[e] < link_starts[e + 1]:
                bits = 1ULL << (e - low)
                for at in range(self.starts[e], self.starts[e + 1]):
                    middles_of[ends[at]] |= bits
                for at in range(link_starts[e], link_starts[e + 1]):
                    c = self.touched[n_touched] = links[at] - first
                    n_touched += next_to[c] == 0
                    next_to[c] |= bits
        for i in range(n_touched):
            c = self.touched[i]
            bits, next_to[c] = next_to[c], 0
            for at in range(self.starts[c], self.starts[c + 1]):
                x[at] += popcount(middles_of[ends[at]] & bits)

    cdef inline void credit_centre(
        self, Rows rows, int64_t first, int64_t c, bint on_arcs
    ) noexcept nogil:
        """Pay c, or the arcs a-c-b, and clear x."""
        cdef const int32_t* ends = self.ends
        cdef uint32_t* xs = self.x
        cdef Pair* pairs = self.pairs
        cdef Pair* pair
        cdef uint64_t x, all_x = 0, squared = 0, spines = 0
        cdef int64_t at
        for at in range(self.starts[c], self.starts[c + 1]):
            x, pair = xs[at], pairs + ends[at]
            xs[at] = 0
            pair.inner += x
            pair.squared += x * x
            all_x += x
            squared += x * x
            spines += x * pair.excess
            if on_arcs and x:
                _credit_centre(self.tallies + self.arcs[at], x, x * x, x * pair.excess)
        c = first + c if on_arcs else rows.indices[first + c]
        _credit_centre(self.tallies + c, all_x, squared, spines)

    cdef inline void credit_diamond_edges(self, Rows rows, int64_t first, int64_t c) noexcept nogil:
        """Edge orbits only: the rim a-e-b and the spine c-e. Each pattern counts twice."""
        cdef const int64_t* starts = self.census.link_starts
        cdef const int32_t* links = self.census.links
        cdef const int32_t* reverse = self.census.graph.reverse
        cdef const int32_t* from_c
        cdef const int32_t* from_e
        cdef int64_t i, j, ce, ac = first + c, ca = reverse[ac], row = rows.indptr[rows.indices[ac]]
        cdef uint64_t rims, spines
        for i in range(self.starts[c], self.starts[c + 1]):
            self.others[self.arcs[i] - row] = self.x[i] - 1
        for i in range(self.census.arc_triangles[ac]):
            ce = links[starts[ca] + i]
            from_c, from_e = links + starts[ce], links + starts[reverse[ce]]
            j, rims, spines = starts[ce + 1] - starts[ce] - 1, 0, 0
            while from_c[j] > ca:  # the list of c -> e holds c -> a
                self.tallies[from_e[j]].wheel_rims += self.others[from_c[j] - row]
                rims += self.others[from_c[j] - row]
                spines += self.pairs[self.common[rows.indices[from_c[j]]]].excess
                j -= 1
            self.tallies[links[starts[ac] + i]].wheel_rims += rims
            self.tallies[ce].subdivided_rest += spines
        for i in range(self.starts[c], self.starts[c + 1]):
            self.others[self.arcs[i] - row] = 0

    cdef inline void credit_middle(
        self, Rows rows, int64_t first, int64_t c, bint on_arcs
    ) noexcept nogil:
        cdef const Pair* pair
        cdef uint64_t k23 = 0, inner = 0
        cdef int64_t at
        if self.starts[c] == self.starts[c + 1]:
            return
        for at in range(self.starts[c], self.starts[c + 1]):
            pair = self.pairs + self.ends[at]
            k23 += pair.k23
            inner += pair.inner
            if on_arcs:
                _credit_middle(self.tallies + self.arcs[at], pair.k23, pair.inner)
        c = first + c if on_arcs else rows.indices[first + c]
        _credit_middle(self.tallies + c, k23, inner)

    cdef inline void credit_ends(self, int32_t a, bint on_arcs) noexcept nogil:
        """Pay a and b, and unmark the partners."""
        cdef PairTally own = self.tallies[0 if on_arcs else a]
        cdef int64_t i
        for i in range(1, self.n_partners + 1):
            self.common[self.partners[i].node] = 0
            if not on_arcs:
                _credit_end(&own, self.pairs[i])
                _credit_end(self.tallies + self.partners[i].node, self.pairs[i])
        if not on_arcs:
            self.tallies[a] = own


cdef inline Partner* _take(
    uint32_t* common, int64_t b, uint32_t enough, Partner* end
) noexcept nogil:
    """Append b if it has enough wedges, and clear their count, so that it is taken only once."""
    cdef uint32_t w = common[b]
    common[b] = 0
    if w < enough:  # as for most, in a sparse graph
        return end
    end.node, end.w = b, w
    return end + 1


cdef inline void _credit_centre(
    PairTally* tally, uint64_t x, uint64_t squared, uint64_t spines
) noexcept nogil:
    tally.subdividers -= x  # _credit_middle pays for every inner edge, c's own too
    tally.wheel_hubs += (squared - x) // 2
    tally.subdivided_sides += spines


cdef inline void _credit_middle(PairTally* tally, uint64_t k23, uint64_t inner) noexcept nogil:
    tally.k23_middles += k23
    tally.subdividers += inner // 2


cdef inline void _credit_end(PairTally* tally, Pair pair) noexcept nogil:
    tally.k23_ends += exact_third(pair.k23 * (pair.excess + 2))
    tally.subdivided_rest += pair.inner // 2 * pair.excess
    tally.wheel_rims += (pair.squared - pair.inner) // 2


cdef void _count "count_pairs_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t a
    for a in range(start, stop):
        if (<PairCounter>worker).halted:
            return
        if (<PairCounter>worker).census.for_edges:  # a constant takes its tests out of the loops
            (<PairCounter>worker).visit(a, True)
        else:
            (<PairCounter>worker).visit(a, False)
