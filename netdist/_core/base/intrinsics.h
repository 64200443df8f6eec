/* What Cython cannot say: bit instructions, atomics, a clock and run-time CPU dispatch. */
#ifndef NETDIST_INTRINSICS_H
#define NETDIST_INTRINSICS_H

#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#if defined(__GNUC__) || defined(__clang__)
#define nd_popcount(word) __builtin_popcountll(word)
#define nd_lowest_bit(word) __builtin_ctzll(word)
#define nd_fetch_add(counter, step) __atomic_fetch_add(counter, step, __ATOMIC_RELAXED)
#define nd_prefetch(address) __builtin_prefetch(address)
#else
#include <intrin.h>
static inline int nd_popcount(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}
static inline int nd_lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}
#define nd_fetch_add(counter, step) _InterlockedExchangeAdd64(counter, step)
#define nd_prefetch(address) ((void)(address))
#endif

static inline double nd_seconds(void) {
    struct timespec now;
#ifdef _WIN32
    timespec_get(&now, TIME_UTC);
#else
    clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Page faults and TLB misses rival the counting on sparse graphs; NumPy gives the same hint. */
static inline void nd_prefer_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    uintptr_t skip = -(uintptr_t)block % 4096;
    if (bytes >= (1u << 22)) madvise((char *)block + skip, bytes - skip, MADV_HUGEPAGE);
#endif
}

/* Under AddressSanitizer any use of these bytes is then reported. */
#ifdef ND_SANITIZE
#include <sanitizer/asan_interface.h>
#define nd_forbid(start, stop) __asan_poison_memory_region(start, (stop) - (start))
#else
#define nd_forbid(start, stop) ((void)0)
#endif

/* The bits of a word that a mask picks, moved together. Only for where nd_has_fast_extract(). */
#if defined(__x86_64__) && (defined(__GNUC__) || defined(__clang__))
static inline int nd_has_fast_extract(void) { /* AMD's is a slow microprogram before Zen 3 */
    return __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
           !__builtin_cpu_is("amdfam17h");
}
static inline uint64_t nd_extract(uint64_t word, uint64_t mask) {
    __asm__("pext %2, %1, %0" : "=r"(word) : "r"(word), "r"(mask));
    return word;
}
#else
static inline int nd_has_fast_extract(void) { return 0; }
static inline uint64_t nd_extract(uint64_t word, uint64_t mask) { abort(); }
#endif

/* ND_KERNEL(name) compiles the function name_body once for each CPU level, with all that it
 * calls inlined, and lists the copies in the array `name`, indexed by level. */
typedef void (*nd_kernel)(void *worker, int64_t start, int64_t stop);

/* The copies share their source, and take minutes to instrument, so sanitizers get only one. */
#if defined(__x86_64__) && (defined(__GNUC__) || defined(__clang__)) && !defined(ND_SANITIZE)
static inline int nd_best_level(void) {
    if (!__builtin_cpu_supports("popcnt")) return 0;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return 1;
    if (!__builtin_cpu_supports("avx512vpopcntdq") || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq")) return 2;
    return 3;
}
#define ND_COPY(name, level, features)                                        \
    __attribute__((target(features), flatten))                                \
    static void name##_##level(void *worker, int64_t start, int64_t stop) {   \
        name##_body(worker, start, stop);                                     \
    }
#define ND_KERNEL(name)                                                                  \
    static void name##_body(void *, int64_t, int64_t);                                   \
    ND_COPY(name, 0, "sse2")                                                             \
    ND_COPY(name, 1, "popcnt")                                                           \
    ND_COPY(name, 2, "popcnt,bmi,bmi2,avx2")                                             \
    ND_COPY(name, 3, "popcnt,bmi,bmi2,avx2,avx512vl,avx512bw,avx512dq,avx512vpopcntdq")  \
    static const nd_kernel name[] = {name##_0, name##_1, name##_2, name##_3};
#else
static inline int nd_best_level(void) { return 0; }
#define ND_KERNEL(name)                                \
    static void name##_body(void *, int64_t, int64_t); \
    static const nd_kernel name[] = {name##_body};
#endif

#endif
