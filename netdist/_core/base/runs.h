/* Sixteen 32-bit numbers, or a cache line, as one value at any address. Compilers do not reliably
 * vectorise a short loop of fixed length. */
#ifndef NETDIST_RUNS_H
#define NETDIST_RUNS_H

#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
typedef int32_t nd_ints __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint64_t nd_words __attribute__((vector_size(32), aligned(4), may_alias));
#else
typedef int32_t nd_ints;
typedef uint64_t nd_words;
#endif

#define ND_RUN_PARTS ((int)(16 * sizeof(int32_t) / sizeof(nd_ints)))

/* GCC drops calls of a function that only prefetches, unless it seems to have an effect. */
static inline void nd_prefetch_run(const void *run) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(run);
    __builtin_prefetch((const char *)run + 60); /* a run tends to span two cache lines */
    __asm__ volatile("");
#endif
}

/* Add eight 64-bit counts to eight others. */
static inline void nd_add_line(void *to, const void *from) {
    for (unsigned i = 0; i < 64 / sizeof(nd_words); i++)
        ((nd_words *)to)[i] += ((const nd_words *)from)[i];
}

static inline void nd_add_run(uint32_t *to, const uint32_t *from) {
    for (int i = 0; i < ND_RUN_PARTS; i++) ((nd_ints *)to)[i] += ((const nd_ints *)from)[i];
}

static inline void nd_set_run(int32_t *to, int32_t value) {
    nd_ints zero = {0};
    for (int i = 0; i < ND_RUN_PARTS; i++) ((nd_ints *)to)[i] = zero + value;
}

/* The place of the first number in a run that is at least `value`, or 16 if none is. */
#if defined(__SSE2__) && defined(__GNUC__)
#include <emmintrin.h>
static inline int nd_find_in_run(const int32_t *run, int32_t value) {
    __m128i found[4], less = _mm_set1_epi32(value - 1);
    for (int i = 0; i < 4; i++)
        found[i] = _mm_cmpgt_epi32(_mm_loadu_si128((const __m128i *)run + i), less);
    __m128i low = _mm_packs_epi32(found[0], found[1]), high = _mm_packs_epi32(found[2], found[3]);
    return __builtin_ctz(_mm_movemask_epi8(_mm_packs_epi16(low, high)) | 1 << 16);
}
#else
static inline int nd_find_in_run(const int32_t *run, int32_t value) {
    int first = 16;
    for (int i = 0; i < 16; i++) first = run[i] >= value && i < first ? i : first;
    return first;
}
#endif

#endif
