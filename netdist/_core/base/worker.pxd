from libc.stdint cimport int64_t


cdef class Arena:
    cdef void* last_block

    cdef void* empty(self, size_t count, size_t itemsize) except NULL
    cdef void* zeros(self, size_t count, size_t itemsize) except NULL
    cdef void* adopt(self, void* block, size_t size) except NULL


cdef class Worker(Arena):
    cdef readonly int64_t size      # how many items the pass has
    cdef readonly size_t footprint  # bytes of tallies, which every further thread costs
    cdef int level                  # index into an ND_KERNEL array
    cdef Worker lead                # None in the first worker of a pass
    cdef int64_t own_cursor
    cdef int64_t* cursor
    cdef list tallies
    cdef object poll, error
    cdef double next_poll, poll_interval
    cdef bint halted

    cdef void* tally(self, void* total, size_t count, size_t itemsize) except NULL
    cdef void work(self, int64_t start, int64_t stop) noexcept nogil
    cdef bint interrupted(self) noexcept nogil
    cdef void call_poll(self) noexcept
    cdef void halt_all(self) noexcept nogil
    cdef void out_of_memory(self) noexcept nogil


cdef inline int at_most_avx2(int level) noexcept nogil:
    """For a pass of short loops, whose AVX-512 copy is the slower, as measured on AMD EPYC."""
    return min(level, 2)
