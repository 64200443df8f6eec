"""The dense Gram matrix of two sparse tables of counts, by Gustavson's row-wise product.

Gustavson, ACM Transactions on Mathematical Software 4, 250 (1978). A row of the result is the sum
of the columns that its features pick. Common features have dense columns, cut into strips whose
sums stay in vector registers. An entry sums its common features and then its rare ones, each in
ascending order, so the matrix of a table with itself is exactly symmetric.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from netdist._core.base.intrinsics cimport kernel_t
from netdist._core.base.packs cimport PACKS, pack
from netdist._core.base.worker cimport Worker


cdef extern from *:
    "ND_KERNEL(gram)"
    const kernel_t* gram

cdef enum:
    LANES = 32  # the width of a strip
    ROWS = 16   # rows that use a strip in turn, while it is in the cache

STRIP_WIDTH = LANES


cdef struct Term:
    int64_t offset  # of a common feature in a strip
    double count


@cython.final
cdef class GramWorker(Worker):
    """``out[i, j]`` = the sum over features of the product, or the minimum, of two counts.

    ``rows`` are the compressed rows of the left table, and ``columns`` the compressed columns of
    the right one, each as (pointers, indices, counts). Where ``places[f]`` is not negative,
    ``strips[:, places[f]]`` is all of column f. With ``norms``, a pair of positive vectors, an
    entry is divided by the root of the product of its two. An item is ROWS rows of ``out``.
    """

    cdef const int32_t[::1] row_starts, features, column_starts, graphs, places
    cdef const double[::1] row_counts, column_counts, left_norms, right_norms
    cdef const double[:, :, ::1] strips
    cdef double[:, ::1] out
    cdef bint minimum, normalize
    cdef Term* terms  # the common features of an item's rows, end to end

    label = "Kernel values"

    def __init__(self, lead, rows, columns, places, strips, bint minimum, norms, out):
        self.row_starts, self.features, self.row_counts = rows
        self.column_starts, self.graphs, self.column_counts = columns
        self.places, self.strips, self.minimum, self.out = places, strips, minimum, out
        self.normalize = norms is not None
        if self.normalize:
            self.left_norms, self.right_norms = norms
        self.terms = <Term*>self.empty(ROWS * self.strips.shape[1], sizeof(Term))
        self.size = (len(out) + ROWS - 1) // ROWS

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        gram[self.level](<void*>self, start, stop)

    cdef inline void fill_rows(self, int64_t first) noexcept nogil:
        cdef int64_t i, strip, height = min(<int64_t>ROWS, self.out.shape[0] - first)
        cdef Term* bounds[ROWS + 1]
        bounds[0] = self.terms
        for i in range(height):
            bounds[i + 1] = self.list_common(first + i, bounds[i])
        for strip in range(self.strips.shape[0]):
            for i in range(height):
                self.sum_common(first + i, strip, bounds[i], bounds[i + 1])
        for i in range(first, first + height):
            self.add_rare(i)
            if self.normalize:
                self.divide_by_norms(i)

    cdef inline Term* list_common(self, int64_t row, Term* term) noexcept nogil:
        """Write a row's terms, and return where they end."""
        cdef int64_t entry, feature
        for entry in range(self.row_starts[row], self.row_starts[row + 1]):
            feature = self.features[entry]
            if feature < self.places.shape[0] and self.places[feature] >= 0:
                term[0] = Term(<int64_t>self.places[feature] * LANES, self.row_counts[entry])
                term += 1
        return term

    cdef inline void sum_common(
        self, int64_t row, int64_t strip, const Term* term, const Term* end
    ) noexcept nogil:
        cdef const double* table = &self.strips[strip, 0, 0] if term < end else NULL
        cdef int64_t width = min(<int64_t>LANES, self.out.shape[1] - strip * LANES)
        cdef double last[LANES]  # the last strip may reach past the row
        cdef double* out = &self.out[row, strip * LANES]
        if self.minimum:
            sum_minima(table, term, end, out if width == LANES else last)
        else:
            sum_products(table, term, end, out if width == LANES else last)
        if width < LANES:
            memcpy(out, last, width * sizeof(double))

    cdef inline void add_rare(self, int64_t row) noexcept nogil:
        if not self.graphs.shape[0]:
            return
        cdef const int32_t* graphs = &self.graphs[0]
        cdef const double* others = &self.column_counts[0]
        cdef double* out = &self.out[row, 0]
        cdef int64_t entry, feature, i
        cdef double count
        for entry in range(self.row_starts[row], self.row_starts[row + 1]):
            feature, count = self.features[entry], self.row_counts[entry]
            if feature < self.places.shape[0] and self.places[feature] < 0:
                for i in range(self.column_starts[feature], self.column_starts[feature + 1]):
                    out[graphs[i]] += min(count, others[i]) if self.minimum else count * others[i]

    cdef inline void divide_by_norms(self, int64_t row) noexcept nogil:
        cdef const double* norms = &self.right_norms[0]
        cdef double* out = &self.out[row, 0]
        cdef double own = self.left_norms[row]
        cdef int64_t j
        for j in range(self.out.shape[1]):
            out[j] /= sqrt(own * norms[j])  # one root, so that equal rows give just 1


cdef inline void sum_products(
    const double* table, const Term* term, const Term* end, double* out
) noexcept nogil:
    cdef pack sums[PACKS]
    cdef pack zero
    cdef int j
    memset(&zero, 0, sizeof(pack))  # C gives a vector no scalar value
    for j in range(PACKS):
        sums[j] = zero
    while term < end:
        for j in range(PACKS):
            sums[j] += term.count * (<const pack*>(table + term.offset))[j]
        term += 1
    for j in range(PACKS):
        (<pack*>out)[j] = sums[j]


cdef inline void sum_minima(
    const double* table, const Term* term, const Term* end, double* out
) noexcept nogil:
    cdef const double* column
    cdef double sums[LANES]
    cdef int j
    for j in range(LANES):
        sums[j] = 0
    while term < end:
        column = table + term.offset
        for j in range(LANES):
            sums[j] += min(term.count, column[j])
        term += 1
    for j in range(LANES):
        out[j] = sums[j]


cdef void _fill "gram_body"(void* worker, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t item
    for item in range(start, stop):
        (<GramWorker>worker).fill_rows(item * ROWS)
