# Squares where they are few (see squares.pyx). One sweep, which leaves nothing to clear, chains the
# wedges of a root that share an end. Only the wedges that repeat an end are looked at again.
#
# In a large graph a table by node would miss the cache at every wedge. So a root hashes its ends
# into as little of the table as suits their number, and follows a slot's chain past collisions.
# Both are our own.

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from netdist._core.base.worker cimport Arena


cdef enum:
    SLOTS_PER_WEDGE = 16

cdef struct Repeat:  # a wedge of r to an end that was reached before, by places in the batch
    uint32_t wedge, previous
    int32_t r

cdef struct Chains:
    # Wedges are numbered through all batches, so that those of earlier roots are below ``floor``.
    uint32_t first, floor  # the first wedge of the batch, and of the root
    int64_t n_slots
    int shift              # from a hash to a slot; 0 if an end is its own slot
    uint32_t* last         # by slot: the last wedge to it
    Repeat* repeats
    int64_t n_repeats
    # By place in the batch:
    const int32_t* ends
    int32_t* middles
    uint32_t* links        # the wedge before it in its slot; later, how many squares it makes


cdef inline int chains_init(
    Chains* chains, int64_t n, const int32_t* ends, size_t most_wedges, Arena arena
) except -1:
    chains.first, chains.n_slots, chains.n_repeats, chains.ends = 1, n, 0, ends
    chains.last = <uint32_t*>arena.zeros(n, sizeof(uint32_t))
    chains.repeats = <Repeat*>arena.empty(most_wedges, sizeof(Repeat))
    chains.middles = <int32_t*>arena.empty(most_wedges, sizeof(int32_t))
    chains.links = <uint32_t*>arena.empty(most_wedges, sizeof(uint32_t))
    return 0


cdef inline void chain_wedges(
    Chains* chains, int32_t r, int64_t start, int64_t stop, bint may_hash
) noexcept nogil:
    """Take in the wedges of r, which have these places in the batch."""
    cdef int bits = 12
    chains.floor, chains.shift = chains.first + start, 0
    if may_hash:
        while SLOTS_PER_WEDGE * (stop - start) >> bits:
            bits += 1
        chains.shift = 32 - bits if chains.n_slots >> bits else 0
    if chains.shift:
        chains.n_repeats = _sweep(chains[0], r, start, stop, True)
    else:
        chains.n_repeats = _sweep(chains[0], r, start, stop, False)


cdef inline int64_t _sweep(
    Chains chains, int32_t r, int64_t start, int64_t stop, bint hashed
) noexcept nogil:
    cdef Repeat* end = chains.repeats + chains.n_repeats
    cdef uint32_t* slot
    cdef uint32_t previous
    cdef int64_t i
    for i in range(start, stop):
        slot = chains.last + (_hash(&chains, chains.ends[i]) if hashed else chains.ends[i])
        previous, slot[0] = slot[0], chains.first + i
        if hashed:
            chains.links[i] = previous
            if previous < chains.floor:
                continue
            previous = _follow(&chains, previous, chains.ends[i])
        end[0] = Repeat(i, previous - chains.first, r)
        end += previous >= chains.floor
    return end - chains.repeats


cdef inline uint32_t _hash(const Chains* chains, uint32_t x) noexcept nogil:
    # Fibonacci hashing: the factor is 2^32 over the golden ratio.
    return <uint32_t>(x * 0x9E3779B9U) >> chains.shift


cdef inline uint32_t _follow(const Chains* chains, uint32_t wedge, int32_t x) noexcept nogil:
    """The first wedge to x in the chain from this one, or a number below ``floor``."""
    while wedge >= chains.floor and chains.ends[wedge - chains.first] != x:
        wedge = chains.links[wedge - chains.first]
    return wedge


cdef inline bint is_end(const Chains* chains, int32_t x) noexcept nogil:
    """Whether a wedge of the last root reaches x."""
    if chains.shift:
        return _follow(chains, chains.last[_hash(chains, x)], x) >= chains.floor
    return chains.last[x] >= chains.floor


cdef inline uint64_t credit_repeats(
    Chains* chains, int64_t n_wedges, uint64_t* squares
) noexcept nogil:
    """End a batch, and return its squares. Like ``squares``, that counts each twice.

    A wedge makes a square with each earlier one to its end, and with each later one.
    """
    cdef uint32_t* others = chains.links
    cdef const Repeat* repeat
    cdef uint64_t twice, total = 0
    cdef int64_t i, count = chains.n_repeats
    memset(others, 0, n_wedges * sizeof(uint32_t))
    for i in range(count):
        repeat = chains.repeats + i
        others[repeat.wedge] = others[repeat.previous] + 1
        twice = 2 * <uint64_t>others[repeat.wedge]
        squares[repeat.r] += twice
        squares[chains.middles[repeat.wedge]] += twice
        squares[chains.ends[repeat.wedge]] += twice
        total += twice
    memset(others, 0, n_wedges * sizeof(uint32_t))
    for i in range(count - 1, -1, -1):
        repeat = chains.repeats + i
        others[repeat.previous] = others[repeat.wedge] + 1
        squares[chains.middles[repeat.previous]] += 2 * <uint64_t>others[repeat.previous]
    chains.first, chains.n_repeats = chains.first + n_wedges, 0
    if chains.first > INT32_MAX:  # the next batch could wrap the numbers
        memset(chains.last, 0, chains.n_slots * sizeof(uint32_t))
        chains.first = 1
    return total
