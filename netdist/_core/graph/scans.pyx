"""Read compressed sparse rows in one pass: check a caller's, or list the edges of a graph's."""

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcmp

from netdist._core.base.intrinsics cimport prefetch
from netdist._core.base.worker cimport Arena

import numpy as np


cdef enum:
    AHEAD = 16  # how far ahead scattered accesses are prefetched
    PREFETCHED_ARCS = 500000  # fewer stay in the cache


def count_loops_if_canonical(const int32_t[::1] indptr, const int32_t[::1] indices):
    """The number of diagonal entries, or -1 unless all rows ascend strictly within 0..n-1."""
    cdef int32_t n = indptr.shape[0] - 1, v, start, stop
    cdef int64_t at, loops = 0, descents = 0
    cdef bint valid = indptr[0] == 0 and indptr[n] == indices.shape[0]
    with nogil:
        for v in range(n):
            valid &= indptr[v] <= indptr[v + 1]
        # Descents are counted over the whole array, which vectorises, less those between rows.
        for at in range(1, indices.shape[0]):
            descents += indices[at] <= indices[at - 1]
        for v in range(n if valid else 0):
            start, stop = indptr[v], indptr[v + 1]
            if start < stop:
                valid &= (indices[start] >= 0) & (indices[stop - 1] < n)
                descents -= start > 0 and indices[start] <= indices[start - 1]
                loops += _holds(&indices[start], stop - start, v)
    return loops if valid and descents == 0 else -1


cdef inline bint _holds(const int32_t* row, int32_t size, int32_t value) noexcept nogil:
    """A binary search whose step is a conditional move, which cannot be mispredicted."""
    cdef int32_t half
    while size > 1:
        half = size >> 1
        row += half if row[half] <= value else 0
        size -= half
    return row[0] == value


def count_loops_if_symmetric(
    const int32_t[::1] indptr, const int32_t[::1] indices, const double[::1] weights
):
    """As count_loops_if_canonical, but also -1 unless the matrix equals its transpose exactly.

    ``weights`` may be None.
    """
    cdef int32_t n = indptr.shape[0] - 1, v
    cdef Arena arena = Arena()
    cdef int32_t* cursor = <int32_t*>arena.empty(n, sizeof(int32_t))
    cdef int32_t descents = indptr[0] != 0 or indptr[n] != indices.shape[0]
    cdef int64_t loops = -1
    if indices.shape[0] == 0:
        return -1 if np.any(indptr) else 0
    with nogil:
        for v in range(n):
            cursor[v] = indptr[v]
            descents += indptr[v] > indptr[v + 1]
        if not descents:
            loops = _match_mirrors(
                n, &indptr[0], &indices[0], &weights[0] if weights is not None else NULL, cursor
            )
    return loops


cdef int64_t _match_mirrors(
    int32_t n, const int32_t* indptr, const int32_t* indices, const double* weights,
    int32_t* cursor,
) noexcept nogil:
    """Below the diagonal a row must ascend, and each entry be the mirror of the first unmatched
    one above the diagonal in its own column's row. In the end none may be left unmatched."""
    cdef int64_t v, at, u, least, mirror, ahead = 0, loops = 0
    cdef int64_t prefetched = indptr[n] - AHEAD if indptr[n] > PREFETCHED_ARCS else 0
    for v in range(n):
        while ahead < prefetched and ahead < indptr[v + 1] + AHEAD:
            prefetch(cursor + min(<uint32_t>indices[ahead + AHEAD], <uint32_t>v))
            prefetch(indices + cursor[min(<uint32_t>indices[ahead], <uint32_t>v)])
            ahead += 1
        at, least = indptr[v], 0
        while at < indptr[v + 1] and indices[at] < v:
            u = indices[at]
            if u < least:
                return -1
            mirror, least = cursor[u], u + 1
            if mirror == indptr[u + 1] or indices[mirror] != v:
                return -1
            if weights != NULL and weights[mirror] != weights[at]:
                return -1
            cursor[u] = mirror + 1
            at += 1
        if at < indptr[v + 1] and indices[at] == v:
            at, loops = at + 1, loops + 1
        cursor[v] = at
    return loops if memcmp(cursor, indptr + 1, n * sizeof(int32_t)) == 0 else -1


def list_edges(const int32_t[::1] indptr, const int32_t[::1] indices, int64_t m, bint directed):
    """The m edges row by row, as an array of sources and one of targets."""
    ends = np.empty((2, m + 1), np.int32)
    cdef int32_t[:, ::1] out = ends
    cdef int64_t v, at, size = 0
    with nogil:
        for v in range(indptr.shape[0] - 1):
            for at in range(indptr[v], indptr[v + 1]):
                # An edge's second arc is written too, and overwritten: a branch would mispredict.
                out[0, size], out[1, size] = v, indices[at]
                size += directed | (indices[at] >= v)
    return ends[0, :m], ends[1, :m]
