"""Cycles of four nodes, each found once, from its top node r.

    r - y      The pass sweeps the wedges r-y-x with y and x below r.
    |   |      Two wedges that end at the same x make a square.
    y'- x

This is the 4-cycle count of Chiba and Nishizeki (SIAM Journal on Computing 14, 210, 1985).
Where squares are few, only the wedges that repeat an end are looked at again (chains.pxd).
Items run from the highest r down, so that the heaviest come first.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport kernel_t
from netdist._core.orbits.census cimport Census, describe_nodes
from netdist._core.orbits.chains cimport Chains, chain_wedges, chains_init, credit_repeats, is_end
from netdist._core.orbits.ranked cimport (
    AHEAD, CACHED_NODES, RUN, Rows, copy_heads, copy_heads_before, fill_run, most_wedges,
    prefetch_run,
)
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(count_squares)"
    const kernel_t* count_squares

cdef enum:
    BATCH = 1024    # wedges listed before any is counted, so that the loads of many roots overlap
    GROUP = 16      # roots whose middles are prefetched together
    SWEEP_GAIN = 4  # a loop over a range of nodes vectorises, and takes this many for each wedge
    LONG_FAN = 64   # wedges that are worth a search for their range

cdef struct Fan:  # the wedges of one r
    int64_t r, n_middles, size
    const int32_t* middles
    const int32_t* starts  # by middle: the place of its first wedge in the batch
    const int32_t* ends


@cython.final
cdef class SquareCounter(Worker):
    """Squares through each node, or each edge if asked. Also begins ``census.nearby``.

    With ``tops_only`` it just tallies each square at its top node, which is enough for totals.
    """

    cdef Census census
    cdef uint64_t* node_squares
    cdef uint32_t* arc_squares
    cdef uint32_t* wedges  # by x; all zero between roots
    # For a batch:
    cdef int32_t* starts
    cdef int32_t* ends     # the x of each wedge
    cdef uint32_t* before  # by wedge: the squares through the earlier ones, modulo 2^32
    cdef int64_t n_wedges
    cdef uint64_t twice    # its squares, twice each
    cdef int64_t n_in_triangles
    cdef bint has_few      # squares, as the last batch had
    cdef Chains chains
    # With tops_only:
    cdef bint tops_only
    cdef uint32_t floor    # no entry of ``wedges`` is above this, which stands for zero

    def __init__(self, lead, Census census, bint tops_only=False):
        cdef size_t arcs = census.graph.n_arcs, d = census.graph.max_degree
        cdef size_t most = BATCH + most_wedges(census.graph) + RUN
        self.census, self.size = census, census.graph.n
        self.node_squares = <uint64_t*>self.tally(census.node_squares, self.size, sizeof(uint64_t))
        if census.has_edges:
            self.arc_squares = <uint32_t*>self.tally(
                census.arc_squares, arcs + RUN, sizeof(uint32_t)
            )
        self.footprint += self.size * sizeof(uint32_t)
        self.wedges = <uint32_t*>self.zeros(self.size, sizeof(uint32_t))
        self.starts = <int32_t*>self.zeros(BATCH + d, sizeof(int32_t))
        self.ends = <int32_t*>self.empty(most, sizeof(int32_t))
        self.before = <uint32_t*>self.empty(most, sizeof(uint32_t))
        self.tops_only = tops_only
        if lead is None and not tops_only and census.size >= 4:
            census.in_triangle = <uint8_t*>census.zeros(self.size, sizeof(uint8_t))
            census.has_few_triangles = True
        if not census.has_edges and not tops_only:
            chains_init(&self.chains, self.size, self.ends, most, self)

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        count_squares[self.level](<void*>self, self.size - stop, self.size - start)

    cdef inline int64_t list_wedges(self, int64_t start, int64_t stop) noexcept nogil:
        """Fill a batch from the roots below ``stop``, and return the lowest that it took."""
        cdef Rows rows = self.census.graph.rows
        cdef int32_t* ends = self.ends
        cdef int32_t* starts = self.starts
        cdef const int32_t* reverse = self.census.graph.reverse
        cdef int64_t ry, first, size, r = stop, count = 0, n_middles = 0
        cdef bint prefetching = self.size > CACHED_NODES
        while r > start and count + n_middles < BATCH:
            r -= 1
            if prefetching and r % GROUP == 0 and r:
                _prefetch_middles(rows, r - GROUP, r)
            for ry in range(rows.indptr[r], rows.higher[r] if _may_top_square(rows, r) else 0):
                if prefetching and ry + AHEAD < rows.higher[r]:
                    _prefetch_row(rows, rows.indices[ry + AHEAD])
                first = rows.indptr[rows.indices[ry]]
                if reverse == NULL:
                    size = copy_heads_before(rows, first, r, ends + count)
                else:
                    copy_heads(rows, first, reverse[ry], ends + count)
                    size = reverse[ry] - first
                if self.has_few:
                    fill_run(self.chains.middles + count, size, rows.indices[ry])
                count += size
                n_middles += 1
                starts[n_middles] = count
        self.n_wedges = count
        return r

    cdef inline void count_batch(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Rows rows = self.census.graph.rows
        cdef int64_t r
        cdef Fan fan
        fan.starts, self.twice = self.starts, 0
        for r in range(stop - 1, start - 1, -1):
            if not _may_top_square(rows, r):
                continue
            fan.r, fan.middles = r, rows.indices + rows.indptr[r]
            fan.n_middles = rows.higher[r] - rows.indptr[r]
            fan.ends = self.ends + fan.starts[0]
            fan.size = fan.starts[fan.n_middles] - fan.starts[0]
            if self.has_few:
                chain_wedges(
                    &self.chains, r, fan.starts[0], fan.starts[fan.n_middles],
                    self.size > CACHED_NODES,
                )
                self.find_triangles(fan)
            elif self.tops_only:
                self.credit_top(fan)
            else:
                self.count_fan(rows, fan)
            fan.starts += fan.n_middles
        if self.has_few:
            self.twice = credit_repeats(&self.chains, self.n_wedges, self.node_squares)
        self.has_few = self.chains.last != NULL and self.twice < <uint64_t>self.n_wedges

    cdef inline void find_triangles(self, Fan fan) noexcept nogil:
        """A middle that is also an end is in a triangle. Gives up once those prove common."""
        cdef int64_t i, y
        cdef bint is_reached
        if not self.census.has_few_triangles:
            return
        for i in range(fan.n_middles):
            y = fan.middles[i]
            is_reached = is_end(&self.chains, y) if self.has_few else self.wedges[y] != 0
            if is_reached:
                self.census.in_triangle[y] = True
                self.n_in_triangles += 1
        if 2 * self.n_in_triangles > self.size:
            self.census.has_few_triangles = False

    cdef inline void credit_top(self, Fan fan) noexcept nogil:
        """One sweep. An end has a wedge for each middle at most, so raising the floor clears it."""
        cdef uint32_t* wedges = self.wedges
        cdef uint32_t earlier, floor = self.floor
        cdef uint64_t total = 0
        cdef int64_t i
        for i in range(fan.size):
            earlier = max(wedges[fan.ends[i]], floor)
            wedges[fan.ends[i]] = earlier + 1
            total += earlier
        self.node_squares[fan.r] += 2 * (total - <uint64_t>floor * fan.size)
        self.floor += fan.n_middles

    cdef inline void count_fan(self, Rows rows, Fan fan) noexcept nogil:
        cdef bint has_squares = self.count_wedges(fan)
        self.find_triangles(fan)
        if has_squares:
            if self.arc_squares == NULL:
                self.credit_middles(fan)
                self.credit_ends(fan)  # which clears as it goes
                return
            self.credit_arcs(rows, fan)
        self.clear(fan)

    cdef inline bint count_wedges(self, Fan fan) noexcept nogil:
        """Returns whether they make any square. Each does with every other one to its end."""
        cdef uint32_t* wedges = self.wedges
        cdef uint32_t* before = self.before + fan.starts[0]
        cdef int64_t i
        cdef uint64_t twice = 0
        for i in range(fan.size):
            wedges[fan.ends[i]] += 1
        before[0] = 0
        for i in range(fan.size):
            twice += wedges[fan.ends[i]] - 1
            before[i + 1] = twice
        self.node_squares[fan.r] += twice
        self.twice += twice
        return twice != 0

    cdef inline void credit_middles(self, Fan fan) noexcept nogil:
        cdef const uint32_t* before = self.before
        cdef uint64_t* squares = self.node_squares
        cdef int64_t i
        cdef uint32_t through
        for i in range(fan.n_middles):
            through = before[fan.starts[i + 1]] - before[fan.starts[i]]
            squares[fan.middles[i]] += 2 * <uint64_t>through

    cdef inline void credit_ends(self, Fan fan) noexcept nogil:
        """Pay each x twice for each square, as all nodes are paid, and clear its wedges."""
        cdef uint32_t* wedges = self.wedges
        cdef uint64_t* squares = self.node_squares
        cdef int64_t i
        cdef int32_t lowest = fan.r if LONG_FAN <= fan.size <= fan.r // SWEEP_GAIN else 0
        cdef uint32_t w
        for i in range(fan.size if lowest else 0):
            lowest = min(lowest, fan.ends[i])
        if SWEEP_GAIN * fan.size > fan.r - lowest:
            for i in range(lowest, fan.r):
                w, wedges[i] = wedges[i], 0
                squares[i] += <uint64_t>w * <uint32_t>(w - 1)
        else:
            for i in range(fan.size):
                w, wedges[fan.ends[i]] = wedges[fan.ends[i]], 0
                squares[fan.ends[i]] += <uint64_t>w * <uint32_t>(w - 1)

    cdef inline void credit_arcs(self, Rows rows, Fan fan) noexcept nogil:
        cdef uint32_t* squares = self.arc_squares
        cdef const uint32_t* sums
        cdef int64_t i, count, first = rows.indptr[fan.r]
        for i in range(fan.n_middles):
            sums, count = self.before + fan.starts[i], fan.starts[i + 1] - fan.starts[i]
            squares[first + i] += sums[count] - sums[0]
            _add_steps(squares + rows.indptr[fan.middles[i]], sums, count, rows.runs_until != 0)

    cdef inline void clear(self, Fan fan) noexcept nogil:
        cdef uint32_t* wedges = self.wedges
        cdef int64_t i
        if RUN * fan.size > fan.r:
            memset(wedges, 0, fan.r * sizeof(uint32_t))
        else:
            for i in range(fan.size):
                wedges[fan.ends[i]] = 0


cdef inline bint _may_top_square(Rows rows, int64_t r) noexcept nogil:
    return rows.higher[r] - rows.indptr[r] >= 2


cdef inline void _prefetch_row(Rows rows, int64_t y) noexcept nogil:
    prefetch_run(rows.indices + rows.indptr[y])
    prefetch_run(rows.indices + min(rows.indptr[y] + 2 * RUN, rows.indptr[y + 1]))


cdef inline void _prefetch_middles(Rows rows, int64_t start, int64_t stop) noexcept nogil:
    """The rows of the first middles of these roots."""
    cdef int64_t r, ry
    for r in range(start, stop):
        for ry in range(rows.indptr[r], min(rows.higher[r], rows.indptr[r] + AHEAD)):
            _prefetch_row(rows, rows.indices[ry])


cdef inline void _add_steps(
    uint32_t* totals, const uint32_t* sums, int32_t count, bint in_runs
) noexcept nogil:
    """Add the differences of the sums. In runs, add zeros up to the end of the last."""
    cdef int32_t i
    if not in_runs:
        for i in range(count):
            totals[i] += sums[i + 1] - sums[i]
    else:
        for i in range((count + RUN - 1) & -RUN):
            totals[i] += (sums[i + 1] - sums[i]) & -<uint32_t>(i < count)


cdef void _count "count_squares_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t lowest
    if not (<SquareCounter>worker).tops_only:
        describe_nodes((<SquareCounter>worker).census, start, stop)
    while stop > start and (<SquareCounter>worker).census.size >= 4:
        lowest = (<SquareCounter>worker).list_wedges(start, stop)
        (<SquareCounter>worker).count_batch(lowest, stop)
        stop = lowest
