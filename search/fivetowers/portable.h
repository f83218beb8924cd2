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

/* Numbers that are added and multiplied side by side: 16 bytes fill a register of SSE2, NEON or Wasm.
 * A lane of `pairs` holds two 16-bit integers, or the sum of two of their products. */
#if defined(__GNUC__) && !defined(FT_NO_VECTORS)
#define FT_ALWAYS_INLINE inline __attribute__((always_inline))
#define FT_VECTOR_OF(bytes) __attribute__((vector_size(bytes), aligned(2), may_alias))
typedef float ft_narrow FT_VECTOR_OF(16);
typedef int16_t ft_narrow_shorts FT_VECTOR_OF(16);
typedef uint32_t ft_narrow_pairs FT_VECTOR_OF(16);
static FT_ALWAYS_INLINE float ft_add_narrow(const ft_narrow *lanes) {
    return ((*lanes)[0] + (*lanes)[2]) + ((*lanes)[1] + (*lanes)[3]);
}
#if defined(__SSE2__)
#include <emmintrin.h>
#define ft_multiply_narrow(a, b) ((ft_narrow_pairs)_mm_madd_epi16((__m128i)(a), (__m128i)(b)))
#elif defined(__aarch64__)
#include <arm_neon.h>
static FT_ALWAYS_INLINE ft_narrow_pairs ft_multiply_narrow(ft_narrow_pairs a, ft_narrow_pairs b) {
    int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    return (ft_narrow_pairs)vpaddq_s32(low, vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define ft_multiply_narrow(a, b) ((ft_narrow_pairs)wasm_i32x4_dot_i16x8((v128_t)(a), (v128_t)(b)))
#else
typedef int32_t ft_narrow_ints FT_VECTOR_OF(16);
static FT_ALWAYS_INLINE ft_narrow_pairs ft_multiply_narrow(ft_narrow_pairs a, ft_narrow_pairs b) {
    return (ft_narrow_pairs)(((ft_narrow_ints)(a << 16) >> 16) * ((ft_narrow_ints)(b << 16) >> 16)) +
           (ft_narrow_pairs)(((ft_narrow_ints)a >> 16) * ((ft_narrow_ints)b >> 16));
}
#endif
#else
#define FT_ALWAYS_INLINE inline
typedef float ft_narrow;
typedef int16_t ft_narrow_shorts;
typedef uint32_t ft_narrow_pairs;
static inline float ft_add_narrow(const ft_narrow *lanes) { return *lanes; }
static inline uint32_t ft_multiply_narrow(uint32_t a, uint32_t b) {
    return (uint32_t)((int16_t)a * (int16_t)b) + (uint32_t)((int16_t)(a >> 16) * (int16_t)(b >> 16));
}
#endif

/* FT_AVX2 marks a function to be compiled for AVX2; call it only if ft_has_avx2(). */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(FT_NO_VECTORS)
#define FT_AVX2 __attribute__((target("avx2")))
typedef float ft_wide FT_VECTOR_OF(32);
typedef int16_t ft_wide_shorts FT_VECTOR_OF(32);
typedef uint32_t ft_wide_pairs FT_VECTOR_OF(32);
static FT_ALWAYS_INLINE float ft_add_wide(const ft_wide *lanes) {
    ft_narrow low = {(*lanes)[0], (*lanes)[1], (*lanes)[2], (*lanes)[3]};
    ft_narrow high = {(*lanes)[4], (*lanes)[5], (*lanes)[6], (*lanes)[7]};
    low += high;
    return ft_add_narrow(&low);
}
/* The builtin, since <immintrin.h> would add half a second to the compiling of every module. */
#define ft_multiply_wide(a, b) \
    ((ft_wide_pairs)__builtin_ia32_pmaddwd256((ft_wide_shorts)(a), (ft_wide_shorts)(b)))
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
