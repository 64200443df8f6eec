"""The rows of a disjoint union. For thousands of small graphs NumPy takes four times as long."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, int64_t

from netdist._core.base.worker cimport Arena
from netdist._core.graph.buffers cimport address

import numpy as np


cdef struct Part:
    const int32_t* indptr
    const int32_t* indices
    int64_t n


@cython.final
cdef class Parts(Arena):
    """Where the rows of some graphs lie, and the sums of their sizes."""

    cdef readonly int64_t n_nodes, n_arcs, n_loops
    cdef readonly bint any_weighted, any_directed
    cdef tuple graphs  # which keep the rows alive
    cdef Part* parts

    def __init__(self, graphs):
        cdef int64_t i, n
        self.graphs = tuple(graphs)
        self.parts = <Part*>self.empty(len(self.graphs), sizeof(Part))
        for i, graph in enumerate(self.graphs):
            self.parts[i].indices = _entries(graph._indices, &n)
            self.n_arcs += n
            self.parts[i].indptr = _entries(graph._indptr, &n)
            self.parts[i].n = n - 1
            self.n_nodes += n - 1
            self.n_loops += <int64_t>graph._n_loops
            self.any_weighted |= graph._weights is not None
            self.any_directed |= <bint>graph._directed

    def join(self):
        """``indptr``, ``indices``, and where each graph's nodes start. The sizes fit in int32."""
        cdef int64_t i, j, arcs, first = 0, first_arc = 0, count = len(self.graphs)
        rows = np.empty(self.n_nodes + 1, np.int32), np.empty(self.n_arcs, np.int32)
        starts = np.empty(count + 1, np.int64)
        cdef int32_t* indptr = <int32_t*>address(rows[0])
        cdef int32_t* indices = <int32_t*>address(rows[1])
        cdef int64_t* offsets = <int64_t*>address(starts)
        cdef Part part
        with nogil:
            for i in range(count):
                part, offsets[i] = self.parts[i], first
                arcs = part.indptr[part.n]
                for j in range(part.n):
                    indptr[first + j] = part.indptr[j] + <int32_t>first_arc
                for j in range(arcs):
                    indices[first_arc + j] = part.indices[j] + <int32_t>first
                first, first_arc = first + part.n, first_arc + arcs
            offsets[count], indptr[first] = first, first_arc
        return *rows, starts


cdef const int32_t* _entries(array, int64_t* count) except? NULL:
    """Those of a contiguous array that the caller holds. ``count`` is an output."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef const int32_t* entries = <const int32_t*>view.buf
    count[0] = view.len // sizeof(int32_t)
    PyBuffer_Release(&view)
    return entries
