"""The portraits of many small graphs. A shell's size is the growth of a ball (balls.pxd)."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from netdist._core.base.intrinsics cimport kernel_t
from netdist._core.base.worker cimport Worker
from netdist._core.bfs.balls cimport MAX_WORDS, MOST, Balls, balls_grow, balls_start

import numpy as np


cdef extern from *:
    "ND_KERNEL(small_portraits)"
    const kernel_t* small_portraits

cdef struct Cell:
    int32_t level, size, count

MAX_NODES = MOST


@cython.final
cdef class SmallPortraitWorker(Worker):
    """Graph i is the nodes ``offsets[i]:offsets[i + 1]`` of a disjoint union.

    The pass is a single item, since only then can the graphs' cells lie end to end.
    """

    cdef const int32_t[::1] indptr, indices
    cdef const int64_t[::1] offsets
    cdef Cell* found
    cdef int64_t n_cells
    cdef Balls balls
    cdef int32_t nodes_by_size[MOST]  # of their shell; all zero between levels

    def __init__(self, lead, indptr, indices, offsets):
        cdef int64_t i, n, most_cells = 1
        self.indptr, self.indices, self.offsets, self.size = indptr, indices, offsets, 1
        for i in range(self.offsets.shape[0] - 1):
            n = self.offsets[i + 1] - self.offsets[i]
            most_cells += n * (n + 1) // 2
        self.found = <Cell*>self.empty(most_cells, sizeof(Cell))

    def cells(self):
        """The cells that are not zero, graph by graph: rows of levels, sizes and counts."""
        result = np.empty((3, self.n_cells), np.int64)
        cdef int64_t[:, ::1] out = result
        cdef int64_t i
        with nogil:
            for i in range(self.n_cells):
                out[0, i], out[1, i] = self.found[i].level, self.found[i].size
                out[2, i] = self.found[i].count
        return result

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        small_portraits[self.level](<void*>self, 0, self.offsets.shape[0] - 1)

    cdef inline void visit(self, int64_t first, int64_t n, int words) noexcept nogil:
        cdef int64_t v, size, largest = 1
        cdef const int32_t* indices = &self.indices[0] if self.indices.shape[0] else NULL
        balls_start(&self.balls, &self.indptr[0], indices, first, n, words)
        self.nodes_by_size[1] = n
        while largest:
            for size in range(largest + 1):
                self.found[self.n_cells] = Cell(self.balls.radius, size, self.nodes_by_size[size])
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
