# The balls around all nodes of a small graph, as bit sets that grow a step at a time.
#
# The ball of radius l + 1 around v is the union of the balls of radius l around v and its
# neighbours (Palmer, Gibbons and Faloutsos, KDD 2002, who estimate the sets that are exact here).
# So a graph takes O(diameter x arcs x n / 64). Callers pass ``words``, the length of a set, as a
# constant, which unrolls the loops over it.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from netdist._core.base.intrinsics cimport popcount


cdef enum:
    MAX_WORDS = 4
    MOST = 64 * MAX_WORDS  # nodes
    FIXED = 4              # neighbours that are read without a loop, whose end would mispredict

cdef struct Balls:
    int64_t n, first, radius    # the graph is the nodes first:first + n of a disjoint union
    const int32_t* indptr       # from its first node on
    const int32_t* indices
    uint64_t sets[2][MOST * MAX_WORDS]  # of even and of odd radius
    int32_t reached[MOST]       # the size of each ball
    int32_t added[MOST]         # what the last step added to it, which is a shell
    uint8_t near[MOST][FIXED]   # the first neighbours of each node, padded with repeats or itself


cdef inline void balls_start(
    Balls* balls, const int32_t* indptr, const int32_t* indices, int64_t first, int64_t n, int words
) noexcept nogil:
    cdef int64_t v, i, arc
    balls.n, balls.first, balls.radius = n, first, 0
    balls.indptr, balls.indices = indptr + first, indices
    memset(balls.sets[0], 0, n * words * sizeof(uint64_t))
    for v in range(n):
        balls.sets[0][v * words + (v >> 6)] = 1ULL << (v & 63)
        balls.reached[v] = 1
        for i in range(FIXED):
            arc = min(balls.indptr[v] + i, balls.indptr[v + 1] - 1)
            balls.near[v][i] = indices[arc] - first if arc >= balls.indptr[v] else v


cdef inline int64_t balls_grow(Balls* balls, int words) noexcept nogil:
    """Grow each ball by a step, and return the size of the largest new shell."""
    cdef const uint64_t* old = balls.sets[balls.radius & 1]
    cdef uint64_t* new = balls.sets[~balls.radius & 1]
    cdef uint64_t ball[MAX_WORDS]
    cdef int64_t v, i, arc, stop, word, count, largest = 0, n = balls.n
    for v in range(n):
        for word in range(words):
            ball[word] = old[v * words + word]
            for i in range(FIXED):
                ball[word] |= old[balls.near[v][i] * words + word]
        arc, stop = balls.indptr[v] + FIXED, balls.indptr[v + 1]
        while arc < stop and balls.reached[v] < n:
            for word in range(words):
                ball[word] |= old[(balls.indices[arc] - balls.first) * words + word]
            arc += 1
        count = 0
        for word in range(words):
            new[v * words + word] = ball[word]
            count += popcount(ball[word])
        balls.added[v], balls.reached[v] = count - balls.reached[v], count
        largest = max(largest, balls.added[v])
    balls.radius += 1
    return largest
