"""The portraits of many small graphs. A shell's size is the growth of a ball (balls.pxd)."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from netdist._core.base.intrinsics cimport kernel_t
from netdist._core.base.worker cimport Worker
from netdist._core.bfs.balls cimport MAX_WORDS, MOST, Balls, balls_grow, balls_start


cdef extern from *:
    "ND_KERNEL(small_portraits)"
    const kernel_t* small_portraits

MAX_NODES = MOST


@cython.final
cdef class SmallPortraitWorker(Worker):
    """Writes the cells of each graph in turn to ``cells``, as rows of level, size and count.

    Graph i is the nodes ``offsets[i]:offsets[i + 1]`` of a disjoint union, and has at most
    n (n + 1) / 2 cells. The pass is a single item, since only then can the cells lie end to end.
    """

    cdef readonly int64_t n_cells
    cdef const int32_t[::1] indptr, indices
    cdef const int64_t[::1] offsets
    cdef int32_t[:, ::1] cells
    cdef Balls balls
    cdef int32_t nodes_by_size[MOST]  # of their shell; all zero between levels

    def __init__(self, lead, indptr, indices, offsets, cells):
        self.indptr, self.indices, self.offsets, self.cells = indptr, indices, offsets, cells
        self.size = 1

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        small_portraits[self.level](<void*>self, 0, self.offsets.shape[0] - 1)

    cdef inline void visit(self, int64_t first, int64_t n, int words) noexcept nogil:
        cdef int64_t v, size, largest = 1
        balls_start(&self.balls, &self.indptr[0], &self.indices[0], first, n, words)
        self.nodes_by_size[1] = n
        while largest:
            for size in range(largest + 1):
                self.cells[self.n_cells, 0], self.cells[self.n_cells, 1] = self.balls.radius, size
                self.cells[self.n_cells, 2] = self.nodes_by_size[size]
                self.n_cells += self.nodes_by_size[size] != 0  # else the next overwrites it
                self.nodes_by_size[size] = 0
            largest = balls_grow(&self.balls, words)
            for v in range(n if largest else 0):
                self.nodes_by_size[self.balls.added[v]] += 1


cdef void _run "small_portraits_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t item, first, n
    for item in range(start, stop):
        if item % 64 == 63 and (<SmallPortraitWorker>worker).interrupted():
            return
        first = (<SmallPortraitWorker>worker).offsets[item]
        n = (<SmallPortraitWorker>worker).offsets[item + 1] - first
        if n <= 64:
            (<SmallPortraitWorker>worker).visit(first, n, 1)
        elif n <= 128:
            (<SmallPortraitWorker>worker).visit(first, n, 2)
        else:
            (<SmallPortraitWorker>worker).visit(first, n, MAX_WORDS)
