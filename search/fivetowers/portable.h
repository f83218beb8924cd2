/* Everything that differs between compilers and systems. */
#ifndef FIVETOWERS_PORTABLE_H
#define FIVETOWERS_PORTABLE_H

#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>

static inline int ft_count_bits(uint32_t bits) {
    bits -= (bits >> 1) & 0x55555555u;
    bits = (bits & 0x33333333u) + ((bits >> 2) & 0x33333333u);
    return (int)((((bits + (bits >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24);
}
static inline int ft_lowest_bit(uint32_t bits) {
    unsigned long index;
    _BitScanForward(&index, bits);
    return (int)index;
}
static inline int ft_highest_bit(uint32_t bits) {
    unsigned long index;
    _BitScanReverse(&index, bits);
    return (int)index;
}
static inline int ft_count_bits_64(uint64_t bits) {
    return ft_count_bits((uint32_t)bits) + ft_count_bits((uint32_t)(bits >> 32));
}
static inline int ft_highest_bit_64(uint64_t bits) {
    uint32_t upper = (uint32_t)(bits >> 32);
    return upper ? 32 + ft_highest_bit(upper) : ft_highest_bit((uint32_t)bits);
}
#else
static inline int ft_count_bits(uint32_t bits) { return __builtin_popcount(bits); }
static inline int ft_lowest_bit(uint32_t bits) { return __builtin_ctz(bits); }
static inline int ft_highest_bit(uint32_t bits) { return 31 - __builtin_clz(bits); }
static inline int ft_count_bits_64(uint64_t bits) { return __builtin_popcountll(bits); }
static inline int ft_highest_bit_64(uint64_t bits) { return 63 - __builtin_clzll(bits); }
#endif

/* Floats that are added and multiplied side by side: four fill a register of SSE2 or of NEON. */
#if defined(__GNUC__) && !defined(FT_NO_VECTORS)
#define FT_ALWAYS_INLINE inline __attribute__((always_inline))
typedef float ft_narrow __attribute__((vector_size(16), aligned(4), may_alias));
static FT_ALWAYS_INLINE float ft_add_narrow(const ft_narrow *lanes) {
    return ((*lanes)[0] + (*lanes)[2]) + ((*lanes)[1] + (*lanes)[3]);
}
#else
#define FT_ALWAYS_INLINE inline
typedef float ft_narrow;
static inline float ft_add_narrow(const ft_narrow *lanes) { return *lanes; }
#endif

/* FT_AVX2 marks a function to be compiled for AVX2; call it only if ft_has_avx2(). */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(FT_NO_VECTORS)
#define FT_AVX2 __attribute__((target("avx2")))
typedef float ft_wide __attribute__((vector_size(32), aligned(4), may_alias));
static FT_ALWAYS_INLINE float ft_add_wide(const ft_wide *lanes) {
    ft_narrow low = {(*lanes)[0], (*lanes)[1], (*lanes)[2], (*lanes)[3]};
    ft_narrow high = {(*lanes)[4], (*lanes)[5], (*lanes)[6], (*lanes)[7]};
    low += high;
    return ft_add_narrow(&low);
}
static inline int ft_has_avx2(void) { return __builtin_cpu_supports("avx2") != 0; }
#else
static inline int ft_has_avx2(void) { return 0; }
#endif

/* Seconds on a clock that never goes back. Needs no GIL. */
#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>

static inline double ft_now(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}
#else
#include <time.h>

static inline double ft_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif

#endif
