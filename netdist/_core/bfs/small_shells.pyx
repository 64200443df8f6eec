"""What the shells of many small graphs hold, on the terms of shells.pyx and with equal results.

A shell is the difference of two balls (balls.pxd), and the pairs within it are popcounts.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from netdist._core.base.intrinsics cimport kernel_t, lowest_bit, popcount
from netdist._core.base.worker cimport Worker
from netdist._core.bfs.balls cimport MAX_WORDS, MOST, Balls, balls_grow, balls_start


cdef extern from *:
    "ND_KERNEL(small_shells)"
    const kernel_t* small_shells


@cython.final
cdef class SmallShellWorker(Worker):
    """Fills the arrays of ``ShellWorker``, and ``triangles`` as ``TriangleWorker`` does.

    An item is a graph: the nodes ``offsets[i]:offsets[i + 1]`` of a disjoint union.
    """

    cdef const int32_t[::1] indptr, indices
    cdef const int64_t[::1] offsets
    cdef int64_t[:, ::1] sizes, volumes, inside, paths, triangles
    cdef Balls balls
    cdef uint64_t shells[MOST * MAX_WORDS]
    cdef uint64_t neighbours[MOST * MAX_WORDS]

    def __init__(self, lead, indptr, indices, offsets, sizes, volumes, inside, paths, triangles):
        self.indptr, self.indices, self.offsets = indptr, indices, offsets
        self.sizes, self.volumes, self.inside = sizes, volumes, inside
        self.paths, self.triangles, self.size = paths, triangles, len(offsets) - 1

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        small_shells[self.level](<void*>self, start, stop)

    cdef inline void visit(self, int64_t first, int64_t n, int words) noexcept nogil:
        cdef Balls* balls = &self.balls
        cdef int64_t v
        cdef const int32_t* indices = &self.indices[0] if self.indices.shape[0] else NULL
        balls_start(balls, &self.indptr[0], indices, first, n, words)
        while self.paths.shape[0] or balls.radius < self.sizes.shape[0]:
            if not balls_grow(balls, words):
                return
            for v in range(n if self.paths.shape[0] else 0):
                self.paths[0, first + v] += balls.added[v]
                self.paths[1, first + v] += balls.added[v] * balls.radius
            for v in range(n if balls.radius <= self.sizes.shape[0] else 0):
                self.sizes[balls.radius - 1, first + v] = balls.added[v]
            if balls.radius <= max(self.inside.shape[0], self.triangles.shape[0]):
                self.count_pairs(first, n, words)

    cdef inline void count_pairs(self, int64_t first, int64_t n, int words) noexcept nogil:
        cdef int64_t i, v, row = self.balls.radius - 1
        for i in range(n * words):
            self.shells[i] = self.balls.sets[0][i] ^ self.balls.sets[1][i]
        if row == 0:
            memcpy(self.neighbours, self.shells, n * words * sizeof(uint64_t))
        for v in range(n):
            self.describe_shell(row, first + v, self.shells + v * words, words)

    cdef inline void describe_shell(
        self, int64_t row, int64_t node, const uint64_t* shell, int words
    ) noexcept nogil:
        cdef int64_t word, other, u, ends = 0, adjacent = 0, apart = 0
        cdef uint64_t members
        for word in range(words):
            members = shell[word]
            while members:
                u = 64 * word + lowest_bit(members)
                members &= members - 1  # clears the lowest bit
                ends += self.balls.indptr[u + 1] - self.balls.indptr[u]
                for other in range(words):
                    adjacent += popcount(shell[other] & self.neighbours[u * words + other])
                    apart += popcount(shell[other] & self.shells[u * words + other])
        if row < self.volumes.shape[0]:
            self.volumes[row, node] = ends
        if row < self.inside.shape[0]:
            self.inside[row, node] = adjacent // 2
        if row < self.triangles.shape[0]:
            self.triangles[row, node] = apart // 2


cdef void _run "small_shells_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t item, first, n
    for item in range(start, stop):
        first = (<SmallShellWorker>worker).offsets[item]
        n = (<SmallShellWorker>worker).offsets[item + 1] - first
        if n <= 64:
            (<SmallShellWorker>worker).visit(first, n, 1)
        elif n <= 128:
            (<SmallShellWorker>worker).visit(first, n, 2)
        else:
            (<SmallShellWorker>worker).visit(first, n, MAX_WORDS)
