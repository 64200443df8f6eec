# Sets of up to 512 BFS sources, a bit each, and per-source counters over such sets.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t


cdef extern from "lanes.h" nogil:
    # Aligned to 32 bytes: keep these in locals or Arena blocks, never in a class's fields.
    ctypedef struct lanes_t "nd_lanes":
        pass

    lanes_t no_lanes "nd_lanes_none"()
    lanes_t either "nd_lanes_or"(lanes_t a, lanes_t b)
    lanes_t both "nd_lanes_and"(lanes_t a, lanes_t b)
    lanes_t differ "nd_lanes_xor"(lanes_t a, lanes_t b)
    lanes_t without "nd_lanes_without"(lanes_t a, lanes_t b)
    bint any_lane "nd_lanes_any"(lanes_t a)

cdef enum:
    LANES = 512
    PLANES = 40


cdef inline void set_lane(lanes_t* lanes, int32_t lane) noexcept nogil:
    (<uint8_t*>lanes)[lane >> 3] |= 1 << (lane & 7)


cdef inline lanes_t _add_two(lanes_t* plane, lanes_t a, lanes_t b) noexcept nogil:
    """A full adder in every lane: the sum's low bit stays in the plane, the carry is returned."""
    cdef lanes_t odd = differ(a, b)
    cdef lanes_t carry = either(both(a, b), both(odd, plane[0]))
    plane[0] = differ(odd, plane[0])
    return carry


cdef inline lanes_t _pick(const lanes_t* sets, const int32_t* picks, int64_t i) noexcept nogil:
    return sets[i if picks == NULL else picks[i]]


cdef inline lanes_t _add_four(
    lanes_t* ones, lanes_t* twos, const lanes_t* sets, const int32_t* picks, int64_t i
) noexcept nogil:
    cdef lanes_t first = _add_two(ones, _pick(sets, picks, i), _pick(sets, picks, i + 1))
    cdef lanes_t second = _add_two(ones, _pick(sets, picks, i + 2), _pick(sets, picks, i + 3))
    return _add_two(twos, first, second)


cdef inline lanes_t _add_one(lanes_t* plane, lanes_t a) noexcept nogil:
    cdef lanes_t carry = both(plane[0], a)
    plane[0] = differ(plane[0], a)
    return carry


cdef inline void _ripple(lanes_t* planes, int depth, lanes_t carry) noexcept nogil:
    cdef int p
    for p in range(depth):
        carry = _add_one(planes + p, carry)


cdef inline int sum_lanes(
    const lanes_t* sets, const int32_t* picks, int64_t count, lanes_t* planes
) noexcept nogil:
    """For each lane, how many hold it of the picked sets, or of the first if ``picks`` is NULL.

    The counters are bit-sliced: planes[p] holds bit p of all 512, so a set costs a few
    logical operations whatever it holds. Returns the number of planes in use.
    """
    cdef lanes_t ones = no_lanes(), twos = no_lanes(), fours = no_lanes(), first
    cdef int depth = 3
    cdef int64_t i = 0
    while count >> depth:
        planes[depth] = no_lanes()
        depth += 1
    # Under eight sets come first, as they cannot carry into the planes in memory.
    if count & 1:
        ones, i = _pick(sets, picks, 0), 1
    if count & 2:
        twos = _add_two(&ones, _pick(sets, picks, i), _pick(sets, picks, i + 1))
    if count & 4:
        fours = _add_four(&ones, &twos, sets, picks, count & 3)
    for i in range(count & 7, count, 8):
        first = _add_four(&ones, &twos, sets, picks, i)
        first = _add_two(&fours, first, _add_four(&ones, &twos, sets, picks, i + 4))
        _ripple(planes + 3, depth - 3, first)
    planes[0], planes[1], planes[2] = ones, twos, fours
    while depth > 1 and not any_lane(planes[depth - 1]):
        depth -= 1
    return depth


cdef inline void count_lanes(
    const lanes_t* sets, int64_t n_sets, int32_t n_lanes, int64_t* counts
) noexcept nogil:
    """``counts[lane]`` = how many of the sets hold the lane. Writes whole groups of 8 lanes."""
    cdef lanes_t planes[PLANES]
    cdef int depth = sum_lanes(sets, NULL, n_sets, planes)
    _read_planes(<const uint8_t*>planes, depth, n_lanes, counts)


cdef inline void _read_planes(
    const uint8_t* planes, int depth, int32_t n_lanes, int64_t* counts
) noexcept nogil:
    """Transpose 8 planes of 8 lanes at a time into a byte of each lane's count."""
    cdef int group, p, lane, low
    cdef uint64_t digits
    for group in range((n_lanes + 7) // 8):
        for lane in range(8):
            counts[8 * group + lane] = 0
        for low in range(0, depth, 8):
            digits = 0
            for p in range(min(8, depth - low)):
                digits |= _bits_to_bytes(planes[(low + p) * sizeof(lanes_t) + group]) << p
            for lane in range(8):
                counts[8 * group + lane] |= <int64_t>((digits >> (8 * lane)) & 255) << low


cdef inline uint64_t _bits_to_bytes(uint64_t bits) noexcept nogil:
    cdef uint64_t kept = (bits * 0x0101010101010101ULL) & 0x8040201008040201ULL
    return ((kept + 0x7f7f7f7f7f7f7f7fULL) >> 7) & 0x0101010101010101ULL
