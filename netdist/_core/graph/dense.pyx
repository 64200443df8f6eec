"""Compressed sparse rows of a dense square matrix.

A first pass marks the non-zero entries with a bit each, in loops that vectorise, and the rows are
then filled from the bits. The comparison with the transpose goes tile by tile, so that the
columns that it walks down stay in the cache.
"""

cimport cython
from cpython.buffer cimport PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from libc.float cimport DBL_MAX
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from netdist._core.base.intrinsics cimport kernel_t, lowest_bit, popcount
from netdist._core.base.worker cimport Arena, Worker
from netdist._core.graph.buffers cimport address

import numpy as np


cdef extern from *:
    "ND_KERNEL(dense_pass)"
    const kernel_t* dense_pass

ctypedef fused entry:
    double
    float
    int64_t
    uint8_t

cdef enum:
    TILE = 16

cdef enum Step:
    SURVEY, COMPARE, COPY, FILL


@cython.final
cdef class DenseMatrix(Arena):
    """A survey of a C-contiguous square array of float64, float32, int64 or uint8."""

    # Of the entries off the diagonal:
    cdef readonly int64_t nonzero
    cdef readonly bint binary, finite
    cdef Py_buffer view  # a fused memoryview would take longer to get than a small matrix to read
    cdef bint is_float, averaged
    cdef int64_t n, words
    cdef uint64_t* marks  # ``words`` for each row
    # The arguments and results of the step under way:
    cdef Step step
    cdef double relative
    cdef bint asymmetric, loops
    cdef int32_t* indptr
    cdef int32_t* indices
    cdef double* values

    def __init__(self, matrix):
        PyObject_GetBuffer(matrix, &self.view, PyBUF_ND)
        self.is_float = matrix.dtype.kind == "f"
        self.n, self.words = self.view.shape[0], (self.view.shape[0] + 63) // 64
        self.marks = <uint64_t*>self.empty(self.n * self.words, sizeof(uint64_t))
        self.run(SURVEY)

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    def symmetrise(self, double relative):
        """Whether each entry is within this share of its mirror image.

        If so, the results from now on hold the mean of the two.
        """
        self.relative = relative
        self.run(COMPARE)
        return not self.asymmetric

    def off_diagonal(self, out):
        """Fill and return a vector of n (n - 1) doubles: all entries but the diagonal's."""
        self.values = <double*>address(out)
        self.run(COPY)
        return out

    def rows(self, int64_t n_loops, bint weighted):
        """``indptr``, ``indices`` and weights or None. ``n_loops`` is 0 to drop the diagonal."""
        cdef int64_t n_arcs = self.nonzero + n_loops
        indptr, indices = np.empty(self.n + 1, np.int32), np.empty(n_arcs, np.int32)
        weights = np.empty(n_arcs) if weighted else None
        self.indptr, self.indices = <int32_t*>address(indptr), <int32_t*>address(indices)
        self.values, self.loops = <double*>address(weights) if weighted else NULL, n_loops != 0
        self.run(FILL)
        return indptr, indices, weights

    cdef int run(self, Step step) except -1:
        cdef int level = Worker(None).level
        self.step = step
        with nogil:
            dense_pass[level](<void*>self, 0, self.n)
        return 0


cdef inline void _survey(DenseMatrix self, const entry* matrix, int64_t n) noexcept nogil:
    cdef uint64_t marks, others, infinite, off_diagonal, any_other = 0, any_infinite = 0
    cdef uint64_t j
    cdef int64_t i, word, nonzero = 0
    cdef entry value
    for i in range(n):
        for word in range(self.words):
            marks = others = infinite = 0
            for j in range(<uint64_t>min(64, n - 64 * word)):
                value = matrix[i * n + 64 * word + j]
                marks |= <uint64_t>(value != 0) << j
                others |= <uint64_t>(value != 1) << j
                if entry is double or entry is float:
                    infinite |= <uint64_t>(not fabs(value) <= DBL_MAX) << j
            self.marks[i * self.words + word], off_diagonal = marks, _off_diagonal(i, word)
            nonzero += popcount(marks & off_diagonal)
            any_other |= marks & others & off_diagonal
            any_infinite |= infinite & off_diagonal
    self.nonzero, self.binary, self.finite = nonzero, not any_other, not any_infinite


cdef inline uint64_t _off_diagonal(int64_t row, int64_t word) noexcept nogil:
    return ~(<uint64_t>(row >> 6 == word) << (row & 63))


cdef inline void _compare(DenseMatrix self, const entry* matrix, int64_t n) noexcept nogil:
    cdef int64_t i, j, top, left, unequal = 0, beyond = 0
    cdef entry below, above
    cdef double relative = self.relative
    for top in range(n // TILE + 1):
        for left in range(top + 1):
            for i in range(top * TILE, min((top + 1) * TILE, n)):
                for j in range(left * TILE, min((left + 1) * TILE, i)):
                    below, above = matrix[i * n + j], matrix[j * n + i]
                    unequal |= below != above
                    if entry is double or entry is float:
                        beyond |= fabs(<double>below - above) > relative * fabs(below)
        if beyond or (unequal and not relative):
            break
    self.asymmetric = beyond or (unequal and not relative)
    self.averaged = unequal and not self.asymmetric


cdef inline double _mean(double below, double above) noexcept nogil:
    """Halves never overflow, but half of the least double is 0."""
    cdef double value = 0.5 * below + 0.5 * above
    return value if value else below + above


cdef inline void _copy(const entry* matrix, int64_t n, double* out) noexcept nogil:
    cdef int64_t i, j
    for i in range(n - 1):  # n entries lie between one of the diagonal and the next
        for j in range(n):
            out[i * n + j] = matrix[i * (n + 1) + 1 + j]


cdef inline void _copy_means(const entry* matrix, int64_t n, double* out) noexcept nogil:
    """Each mean is found twice: ``out`` is not in the cache, and is best written in order."""
    cdef int64_t i, j
    for i in range(n):
        for j in range(i):
            out[i * (n - 1) + j] = _mean(matrix[i * n + j], matrix[j * n + i])
        for j in range(i + 1, n):
            out[i * (n - 1) + j - 1] = _mean(matrix[i * n + j], matrix[j * n + i])


cdef inline void _fill(DenseMatrix self, const entry* matrix, int64_t n) noexcept nogil:
    cdef int32_t* indices = self.indices
    cdef double* weights = self.values
    cdef int64_t i, j, word, at = 0
    cdef uint64_t marks
    cdef double value
    cdef bint averaged = self.averaged
    self.indptr[0] = 0
    for i in range(n):
        for word in range(self.words):
            marks = self.marks[i * self.words + word]
            marks = marks if self.loops else marks & _off_diagonal(i, word)
            while marks:
                j = indices[at] = 64 * word + lowest_bit(marks)
                if weights != NULL:
                    value = matrix[i * n + j]
                    weights[at] = _mean(value, matrix[j * n + i]) if averaged else value
                marks &= marks - 1  # clears the lowest bit
                at += 1
        self.indptr[i + 1] = at


cdef inline void _step(DenseMatrix self, const entry* matrix, int64_t n) noexcept nogil:
    if self.step == SURVEY:
        _survey(self, matrix, n)
    elif self.step == COMPARE:
        _compare(self, matrix, n)
    elif self.step == FILL:
        _fill(self, matrix, n)
    elif self.averaged:
        _copy_means(matrix, n, self.values)
    else:
        _copy(matrix, n, self.values)


cdef void _run "dense_pass_body"(void* matrix, int64_t start, int64_t n) noexcept nogil:
    cdef const Py_buffer* view = &(<DenseMatrix>matrix).view
    if view.itemsize == sizeof(uint8_t):
        _step(<DenseMatrix>matrix, <const uint8_t*>view.buf, n)
    elif view.itemsize == sizeof(float):
        _step(<DenseMatrix>matrix, <const float*>view.buf, n)
    elif (<DenseMatrix>matrix).is_float:
        _step(<DenseMatrix>matrix, <const double*>view.buf, n)
    else:
        _step(<DenseMatrix>matrix, <const int64_t*>view.buf, n)
