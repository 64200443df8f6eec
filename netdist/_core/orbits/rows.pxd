from libc.stdint cimport int32_t, int64_t, uint64_t

from netdist._core.orbits.ranked cimport prefetch_run
from netdist._core.orbits.census cimport choose2, exact_third
from netdist._core.base.worker cimport Arena, Worker


# A formula runs on integers modulo 2^64. Where that may wrap it runs again on doubles, whose
# rounded result says how often it did.
ctypedef fused count_t:
    uint64_t
    double

cdef enum:
    BLOCK = 16  # rows solved side by side


cdef class Output:
    cdef char* data
    cdef int64_t n_rows, width, itemsize
    cdef bint as_float
    cdef uint64_t largest  # that the type holds
    cdef double safe_degree
    cdef readonly bint overflowed
    cdef object array

    cdef void store(self, int64_t row, const uint64_t* counts) noexcept nogil
    cdef void store_huge(
        self, int64_t row, const uint64_t* wrapped, const double* rounded
    ) noexcept nogil


cdef struct Step:
    int32_t column
    int32_t start, stop  # its terms

cdef struct Term:
    int32_t offset  # of a column in the block
    int32_t factor


cdef class System(Arena):
    cdef int64_t n_columns, n_steps
    cdef Step* steps
    cdef Term* terms


cdef class Solver(Worker):
    cdef Output output
    cdef System system
    cdef uint64_t* block
    cdef double* rounded
    cdef uint64_t* spare_rows
    cdef int64_t rows[BLOCK]
    cdef double degrees[BLOCK]

    cdef void fill(self, int64_t first, int count) noexcept nogil
    cdef void fill_rounded(self, int64_t item, int lane) noexcept nogil


cdef inline void prefetch_row(Output output, int64_t row) noexcept nogil:
    """A relabelled graph's rows are written in no order, so each is asked for ahead."""
    cdef int64_t at, size = output.width * output.itemsize
    for at in range(0, size, 64):  # by cache line
        prefetch_run(output.data + row * size + at)


# The first argument of these only picks the type.

cdef inline count_t choose3(count_t kind, int64_t x) noexcept nogil:
    if count_t is double:
        return <double>choose2(x) * (x - 2) / 3
    else:
        return exact_third(choose2(x) * <uint64_t>(x - 2))


cdef inline count_t choose4(count_t kind, int64_t x) noexcept nogil:
    cdef uint64_t high = choose2(x), low = choose2(x - 2)
    if count_t is double:
        return <double>high * low / 6
    else:  # one of the two is even
        return exact_third(high // 2 * low if high % 2 == 0 else low // 2 * high)
