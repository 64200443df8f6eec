"""Build compressed sparse rows: int32 ``indptr`` and ``indices``, rows ascending.

They are built by a cache-aware radix sort. Scattering arcs straight to their rows misses the cache
several times for each, so they are counted and then dealt to a few hundred blocks of rows. Each
block is sorted within the cache, least significant digit first (Knuth, The Art of Computer
Programming 3, section 5.2.5). A small graph is one block. Every step is stable, so repeated weights
add in the input's order on any number of threads.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint16_t
from libc.string cimport memcpy, memmove, memset

from netdist._core.base.intrinsics cimport prefetch
from netdist._core.base.worker cimport Arena, Worker

import numpy as np


cdef enum:
    MOST_BLOCKS = 512
    ARCS_IN_CACHE = 1 << 14  # a block of this size needs no splitting
    MOST_SHIFT = 15  # a row within its block and a flag share 16 bits
    MOST_SLICES = 64  # of the input
    MOST_DIGIT_BITS = 11

cdef struct Rows:
    int32_t* indptr
    int32_t* indices
    int32_t* origin  # where each entry's weight is, ~there if reversed; NULL without weights

cdef struct Arc:
    int32_t column
    int32_t place  # in its block, as dealt

cdef struct Deal:
    const int32_t* sources
    const int32_t* targets
    const double* weights  # or NULL
    int64_t m
    bint directed
    int shift  # from a row to its block
    uint16_t* tags  # twice the row within its block, plus 1 if the arc is its edge reversed
    int32_t* columns
    double* values


@cython.final
cdef class Blocks(Arena):
    """What the passes share. The outputs hold the dealt arcs meanwhile."""

    cdef Deal deal
    cdef int64_t n, count, widest, slices
    cdef int digit_bits
    cdef int32_t* indptr
    cdef int32_t* cursors  # for each slice, one in each block
    cdef int32_t* starts
    cdef double tolerance

    def __init__(self, int64_t n, int64_t n_arcs):
        cdef int64_t wanted = min(1 + n_arcs // ARCS_IN_CACHE, <int64_t>MOST_BLOCKS)
        cdef int bits = 1
        while (n - 1) >> self.deal.shift >= wanted and self.deal.shift < MOST_SHIFT:
            self.deal.shift += 1
        while (n - 1) >> bits:
            bits += 1
        cdef int n_digits = (bits + MOST_DIGIT_BITS - 1) // MOST_DIGIT_BITS
        self.digit_bits = (bits + n_digits - 1) // n_digits
        self.n, self.count = n, ((n - 1) >> self.deal.shift) + 1
        self.slices = min(1 + n_arcs // (8 * ARCS_IN_CACHE), <int64_t>MOST_SLICES)
        self.deal.tags = <uint16_t*>self.empty(n_arcs, sizeof(uint16_t))
        self.cursors = <int32_t*>self.zeros(self.slices * self.count, sizeof(int32_t))
        self.starts = <int32_t*>self.zeros(self.count + 1, sizeof(int32_t))

    cdef void lay_out(self) noexcept:
        """Turn each slice's counts into the places where it starts."""
        cdef int32_t block, i, at = 0
        cdef int32_t* cursor
        for block in range(self.count):
            for i in range(self.slices):
                cursor = self.cursors + i * self.count + block
                cursor[0], at = at, at + cursor[0]
            self.starts[block + 1] = at
            self.widest = max(self.widest, at - self.starts[block])

    cdef void close_gaps(self) noexcept nogil:
        """Move the blocks together. Until now, ``indptr`` counts from the start of each."""
        cdef int64_t block, v, first, stop, start, size, at = 0
        for block in range(self.count):
            first, stop = block << self.deal.shift, min((block + 1) << self.deal.shift, self.n)
            start, size = self.starts[block], self.indptr[stop]
            if at < start:
                memmove(self.deal.columns + at, self.deal.columns + start, size * sizeof(int32_t))
                if self.deal.values != NULL:
                    memmove(self.deal.values + at, self.deal.values + start, size * sizeof(double))
            for v in range(first, stop):
                self.indptr[v + 1] += at
            at += size


def from_edges(
    int32_t n,
    const int32_t[::1] sources,
    const int32_t[::1] targets,
    const double[::1] weights,
    bint directed,
    double tolerance,
    run=None,
):
    """Return (indptr, indices, weights or None, loops, conflict), in O(n + m).

    Repeats merge, and their weights add. An undirected edge listed both ways is one edge if the
    two weights agree within the relative tolerance; ``conflict`` is the first pair of nodes where
    they do not, or None. ``run`` may drive the passes over a large input on threads.
    """
    cdef int64_t m = sources.shape[0], capacity = m if directed else 2 * m, size
    cdef int64_t loops = 0, conflict = INT64_MAX
    cdef int32_t[::1] starts, columns
    cdef double[::1] merged
    indptr, indices = np.zeros(n + 1, np.int32), np.empty(capacity, np.int32)
    values = None if weights is None else np.empty(capacity)
    if m == 0:
        return indptr, indices, values, 0, None

    starts, columns, merged = indptr, indices, values
    cdef Blocks blocks = Blocks(n, capacity)
    blocks.deal.sources, blocks.deal.targets, blocks.deal.m = &sources[0], &targets[0], m
    blocks.deal.directed, blocks.deal.columns = directed, &columns[0]
    if weights is not None:
        blocks.deal.weights, blocks.deal.values = &weights[0], &merged[0]
    blocks.indptr, blocks.tolerance = &starts[0], tolerance

    run = _run_at_once if run is None or blocks.slices == 1 else run
    run(Dealer, blocks, True)
    blocks.lay_out()
    run(Dealer, blocks, False)
    for sorter in run(Sorter, blocks):
        loops += (<Sorter>sorter).loops
        conflict = min(conflict, (<Sorter>sorter).conflict)
    with nogil:
        blocks.close_gaps()

    size = starts[n]
    if size < capacity:
        indices, values = indices[:size], None if values is None else values[:size]
    if size < capacity - capacity // 16:  # a few repeats are not worth a copy
        indices, values = indices.copy(), None if values is None else values.copy()
    pair = None if conflict == INT64_MAX else divmod(conflict, 1LL << 32)
    return indptr, indices, values, loops, pair


def _run_at_once(worker_class, *args):
    cdef Worker worker = worker_class(None, *args)
    with nogil:
        worker.work(0, worker.size)
    return [worker]


@cython.final
cdef class Dealer(Worker):
    """Deal arcs to their blocks, or only count them. An item is a slice of the edges."""

    label = "Sorting edges"

    cdef Blocks blocks
    cdef bint only_count

    def __init__(self, lead, Blocks blocks, bint only_count):
        self.blocks, self.only_count, self.size = blocks, only_count, blocks.slices

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Deal deal = self.blocks.deal
        cdef int32_t* cursor
        cdef int64_t i, e
        cdef int32_t u, v
        cdef bint only_count = self.only_count
        for i in range(start, stop):
            cursor = self.blocks.cursors + i * self.blocks.count
            for e in range(deal.m * i // self.size, deal.m * (i + 1) // self.size):
                u, v = deal.sources[e], deal.targets[e]
                _deal(&deal, cursor, only_count, e, u, v, False)
                if not deal.directed and u != v:
                    _deal(&deal, cursor, only_count, e, v, u, True)


cdef inline void _deal(
    const Deal* deal, int32_t* cursor, bint only_count, int64_t edge, int32_t row, int32_t column,
    bint is_reversed,
) noexcept nogil:
    cdef int32_t at = cursor[row >> deal.shift]
    cursor[row >> deal.shift] = at + 1
    if only_count:
        return
    # There are more streams than the processor follows by itself.
    prefetch(deal.tags + at + 32)
    prefetch(deal.columns + at + 16)
    deal.tags[at] = 2 * (row & ((1 << deal.shift) - 1)) + is_reversed
    deal.columns[at] = column
    if deal.values != NULL:
        prefetch(deal.values + at + 8)
        deal.values[at] = deal.weights[edge]


@cython.final
cdef class Sorter(Worker):
    """Sort a block by column and then by row, and merge its repeats. An item is a block."""

    label = "Sorting edges"

    cdef Blocks blocks
    cdef Arc* arcs
    cdef Arc* spare
    cdef double* weights
    cdef int32_t* indptr
    cdef int64_t loops, conflict

    def __init__(self, lead, Blocks blocks):
        self.blocks, self.size, self.conflict = blocks, blocks.count, INT64_MAX
        self.arcs = <Arc*>self.empty(blocks.widest, sizeof(Arc))
        self.spare = <Arc*>self.empty(blocks.widest, sizeof(Arc))
        self.indptr = <int32_t*>self.empty((1 << blocks.deal.shift) + 2, sizeof(int32_t))
        self.footprint = 3 * blocks.widest * sizeof(Arc)
        if blocks.deal.values != NULL:
            self.weights = <double*>self.empty(blocks.widest, sizeof(double))

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        cdef Deal deal = self.blocks.deal
        cdef int32_t block, first, size, first_row, n_rows
        cdef double* values = NULL
        cdef Rows rows
        for block in range(start, stop):
            first, first_row = self.blocks.starts[block], block << deal.shift
            size = self.blocks.starts[block + 1] - first
            n_rows = min(1 << deal.shift, self.blocks.n - first_row)
            self.sort_by_column(deal.columns + first, size)
            rows = Rows(self.indptr, deal.columns + first, NULL)
            if deal.values != NULL:
                values, rows.origin = deal.values + first, <int32_t*>self.spare
                memcpy(self.weights, values, size * sizeof(double))
            _sort_by_row(self.arcs, deal.tags + first, size, n_rows, rows)
            self.loops += _merge_repeats(
                first_row, n_rows, rows, self.weights, values, self.blocks.tolerance, &self.conflict
            )
            memcpy(self.blocks.indptr + first_row + 1, rows.indptr + 1, n_rows * sizeof(int32_t))

    cdef void sort_by_column(self, const int32_t* columns, int32_t size) noexcept nogil:
        cdef Arc* arcs = self.arcs
        cdef int32_t i
        cdef int low = 0, bits = self.blocks.digit_bits
        for i in range(size):
            arcs[i].column, arcs[i].place = columns[i], i
        while (self.blocks.n - 1) >> low:
            _sort_by_digit(self.arcs, size, low, bits, self.spare)
            self.arcs, self.spare, low = self.spare, self.arcs, low + bits


cdef void _sort_by_digit(
    const Arc* arcs, int32_t size, int low, int bits, Arc* out
) noexcept nogil:
    """A counting sort on so many bits of the column from ``low`` up."""
    cdef int32_t[(1 << MOST_DIGIT_BITS) + 1] cursor
    cdef int32_t i, digit, at, digits = 1 << bits
    memset(cursor, 0, (digits + 1) * sizeof(int32_t))
    for i in range(size):
        cursor[((arcs[i].column >> low) & (digits - 1)) + 1] += 1
    for i in range(digits):
        cursor[i + 1] += cursor[i]
    for i in range(size):
        digit = (arcs[i].column >> low) & (digits - 1)
        at = cursor[digit]
        cursor[digit], out[at] = at + 1, arcs[i]


cdef void _sort_by_row(
    const Arc* arcs, const uint16_t* tags, int32_t size, int32_t n_rows, Rows rows
) noexcept nogil:
    """A counting sort whose cursors end up as ``indptr``, which needs one entry to spare."""
    cdef int32_t* cursor = rows.indptr + 1
    cdef int32_t i, tag, at
    memset(rows.indptr, 0, (n_rows + 2) * sizeof(int32_t))
    for i in range(size):
        cursor[(tags[i] >> 1) + 1] += 1
    for i in range(n_rows):
        cursor[i + 1] += cursor[i]
    for i in range(size):
        tag = tags[arcs[i].place]
        at = cursor[tag >> 1]
        cursor[tag >> 1], rows.indices[at] = at + 1, arcs[i].column
        if rows.origin != NULL:
            rows.origin[at] = arcs[i].place ^ -(tag & 1)  # all ones flip it to ~place


cdef int64_t _merge_repeats(
    int32_t first_row, int32_t n, Rows rows, const double* weights, double* merged,
    double tolerance, int64_t* conflict,
) noexcept nogil:
    """Squeeze equal neighbours together in place, and return the number of loops."""
    cdef int32_t v, first, stop, at = 0, size = 0
    cdef int64_t loops = 0
    for v in range(n):
        stop = rows.indptr[v + 1]
        while at < stop:
            first = at
            at += 1
            while at < stop and rows.indices[at] == rows.indices[first]:
                at += 1
            loops += rows.indices[first] == first_row + v
            rows.indices[size] = rows.indices[first]
            if weights != NULL:
                if not _merge_weights(rows.origin + first, at - first, weights, tolerance, merged):
                    conflict[0] = min(conflict[0], (first_row + v + 0LL) << 32 | rows.indices[size])
                merged += 1
            size += 1
        rows.indptr[v + 1] = size
    return loops


cdef inline bint _merge_weights(
    const int32_t* origin, int32_t count, const double* weights, double tolerance, double* merged
) noexcept nogil:
    """Add the repeats of an arc. False if an edge was listed both ways, with two weights."""
    cdef double forward = 0, backward = 0
    cdef int32_t i, n_forward = 0
    for i in range(count):
        if origin[i] >= 0:
            forward += weights[origin[i]]
            n_forward += 1
        else:
            backward += weights[~origin[i]]
    if n_forward == 0 or n_forward == count:
        merged[0] = forward + backward
        return True
    merged[0] = forward if forward == backward else forward / 2 + backward / 2
    return not fabs(forward - backward) > tolerance * max(fabs(forward), fabs(backward))
