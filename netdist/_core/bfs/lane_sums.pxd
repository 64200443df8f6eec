# Running per-source totals over a stream of lane sets: a positional population count, by the
# carry-save adders of Harley and Seal (Mula, Kurz and Lemire, Computer Journal 61, 111, 2018).

from libc.stdint cimport int32_t, int64_t

from netdist._core.base.lanes cimport (
    LANES, _add_four, _add_two, both, count_lanes, lanes_t, no_lanes
)
from netdist._core.base.worker cimport Arena


cdef enum:
    SUM_BUFFER = 1016  # sets counted at a time: enough to hide the cost of reading the counters

cdef struct LaneSum:
    # Each set added counts ``1 << shift`` in the totals of its lanes, once it has been flushed.
    lanes_t* sets
    int64_t* totals
    int64_t size
    int32_t n_lanes, shift

cdef struct PairSum:
    # Counts the lanes that pairs of nodes share. Eight pairs at a time go through adders, whose
    # state is in ``low`` (ones, twos, fours), and only their carry reaches a buffer.
    LaneSum singles, eights
    lanes_t* low


cdef inline int sum_init(LaneSum* total, Arena arena) except -1:
    total.sets = <lanes_t*>arena.empty(SUM_BUFFER, sizeof(lanes_t))
    return 0


cdef inline void sum_start(
    LaneSum* total, int64_t* totals, int32_t n_lanes, int32_t shift
) noexcept nogil:
    total.totals, total.n_lanes, total.shift, total.size = totals, n_lanes, shift, 0


cdef inline void sum_add(LaneSum* total, lanes_t lanes, bint wanted) noexcept nogil:
    """``wanted`` spares the caller a branch that could not be predicted."""
    total.sets[total.size] = lanes
    total.size += wanted
    if total.size >= SUM_BUFFER:
        sum_flush(total)


cdef inline void sum_flush(LaneSum* total) noexcept nogil:
    cdef int64_t counts[LANES]
    cdef int32_t lane
    if total.size:
        count_lanes(total.sets, total.size, total.n_lanes, counts)
        for lane in range(total.n_lanes):
            total.totals[lane] += counts[lane] << total.shift
        total.size = 0


cdef inline int pairs_init(PairSum* pairs, Arena arena) except -1:
    sum_init(&pairs.singles, arena)
    sum_init(&pairs.eights, arena)
    pairs.low = <lanes_t*>arena.zeros(3, sizeof(lanes_t))
    return 0


cdef inline void pairs_start(PairSum* pairs, int64_t* totals, int32_t n_lanes) noexcept nogil:
    sum_start(&pairs.singles, totals, n_lanes, 0)
    sum_start(&pairs.eights, totals, n_lanes, 3)


cdef inline void pairs_add(
    PairSum* pairs, lanes_t own, const lanes_t* lanes_of, const int32_t* others, int64_t count
) noexcept nogil:
    """Add ``own & lanes_of[v]`` for each v of ``others``."""
    cdef lanes_t ones, twos, fours, carry
    cdef int64_t i = 0
    if count >= 8:
        # Masking commutes with adding, so ``own`` is applied to the sums alone.
        ones = twos = fours = no_lanes()
        while i + 8 <= count:
            carry = _add_four(&ones, &twos, lanes_of, others, i)
            carry = _add_two(&fours, carry, _add_four(&ones, &twos, lanes_of, others, i + 4))
            sum_add(&pairs.eights, both(own, carry), True)
            i += 8
        carry = _add_two(&pairs.low[0], both(own, ones), no_lanes())
        carry = _add_two(&pairs.low[1], both(own, twos), carry)
        sum_add(&pairs.eights, _add_two(&pairs.low[2], both(own, fours), carry), True)
    while i < count:
        sum_add(&pairs.singles, both(own, lanes_of[others[i]]), True)
        i += 1


cdef inline void pairs_finish(PairSum* pairs) noexcept nogil:
    cdef int bit, _copy
    for bit in range(3):
        for _copy in range(1 << bit):
            sum_add(&pairs.singles, pairs.low[bit], True)
        pairs.low[bit] = no_lanes()
    sum_flush(&pairs.singles)
    sum_flush(&pairs.eights)
