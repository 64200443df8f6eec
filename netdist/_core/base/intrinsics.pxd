from libc.stdint cimport int64_t, uint64_t


cdef extern from "intrinsics.h" nogil:
    ctypedef void (*kernel_t "nd_kernel")(void* worker, int64_t start, int64_t stop) noexcept nogil

    int popcount "nd_popcount"(uint64_t word)
    int lowest_bit "nd_lowest_bit"(uint64_t word)
    uint64_t extract "nd_extract"(uint64_t word, uint64_t mask)
    bint has_fast_extract "nd_has_fast_extract"()
    int64_t fetch_add "nd_fetch_add"(int64_t* counter, int64_t step)
    void prefetch "nd_prefetch"(const void* address)
    double seconds "nd_seconds"()
    void prefer_huge_pages "nd_prefer_huge_pages"(void* block, size_t size)
    void forbid "nd_forbid"(char* start, char* stop)
    int best_level "nd_best_level"()
