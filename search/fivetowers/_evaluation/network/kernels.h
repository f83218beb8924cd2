/* The network's arithmetic, compiled for any processor, and again for AVX2.
 *
 * Each sum is taken in one fixed order, so both versions give the same bits. */
#ifndef FIVETOWERS_KERNELS_H
#define FIVETOWERS_KERNELS_H

#include <string.h>

#include "portable.h"

#define FT_UNITS 64              /* of a tower, and of a player */
#define FT_WIDE (2 * FT_UNITS)   /* a player's input: one half is theirs, the other their rivals' */
#define FT_BLOCK 8               /* vectors: as many as stay in registers */
#define FT_SUMS 16               /* the partial sums of a dot product */
#define FT_SEATS 5
#define FT_LANES_OF(vector, number) ((int)(sizeof(vector) / sizeof(number)))
#define FT_LANES FT_LANES_OF(FT_VECTOR, float)
#define FT_STRIDE (FT_BLOCK * FT_LANES)

/* One player's numbers on the way through the network. */
typedef struct {
    float input[FT_WIDE];
    float units[FT_UNITS];
    float towers[FT_UNITS]; /* the sum of the five towers' units; a head reads on into it */
    float outputs[2];
    float padding[14]; /* to a cache line */
} ft_layers;

/* The gradient of a weighted sum of the outputs, with respect to one player's numbers. */
typedef struct {
    float input[FT_WIDE];
    float towers[FT_UNITS];
} ft_gradients;

/* One expert's weights as integers. Each is `step` times as large as it says. */
typedef struct {
    const int16_t *towers, *players, *dense, *transposed;
    float step;
} ft_expert;

/* The gradient of one player's first output, in steps. */
typedef struct {
    float units[FT_UNITS], own_towers[FT_UNITS], rivals_towers[FT_UNITS];
} ft_partials;

/* The gradient of one player's lead, in steps: by their own input, and by everyone's towers. */
typedef struct {
    int16_t input[FT_WIDE], towers[FT_SEATS][FT_UNITS];
} ft_lead;

typedef struct {
    void (*add_rows)(float *, const float *const *, int, int);
    void (*tower_units)(float *, const float *const *, int);
    void (*dense)(ft_layers *, int, const float *);
    void (*heads)(ft_layers *, int, const float *);
    void (*backward)(const ft_layers *, int, const float *, const float *, const float *,
                     ft_gradients *);
    void (*sgd_step)(float *const *, const float *, int, const float *, int);
    void (*short_tower)(int16_t *, const ft_expert *, const uint16_t *, int);
    void (*short_player)(ft_layers *, const ft_expert *, const int16_t *const *, const uint16_t *,
                         int);
    void (*short_backward)(ft_partials *, const ft_expert *, const ft_layers *, const float *);
    void (*short_lead)(ft_lead *, const ft_partials *, int, int);
    float (*short_dot)(const int16_t *, const int16_t *, int);
} ft_kernels;

#define FT_OWN(name) ft_portable_##name
#define FT_KERNEL static FT_ALWAYS_INLINE
#define FT_VECTOR ft_narrow
#define FT_SHORTS ft_narrow_shorts
#define FT_PAIRS ft_narrow_pairs
#define FT_ADD_LANES ft_add_narrow
#define FT_MULTIPLY_PAIRS ft_multiply_narrow
#include "kernel_loops.h"

#ifdef FT_AVX2
#define FT_OWN(name) ft_avx2_##name
#define FT_KERNEL static FT_AVX2 FT_ALWAYS_INLINE
#define FT_VECTOR ft_wide
#define FT_SHORTS ft_wide_shorts
#define FT_PAIRS ft_wide_pairs
#define FT_ADD_LANES ft_add_wide
#define FT_MULTIPLY_PAIRS ft_multiply_wide
#include "kernel_loops.h"
#endif

static inline const ft_kernels *ft_choose_kernels(int vectorised) {
#ifdef FT_AVX2
    if (vectorised && ft_has_avx2()) return &ft_avx2_kernels;
#endif
    return &ft_portable_kernels;
}

/* Where there is no choice, the compiler may know so. In WebAssembly that saves 5% of a search. */
static inline const ft_kernels *ft_chosen(const ft_kernels *kernels) {
#ifdef FT_AVX2
    return kernels;
#else
    (void)kernels;
    return &ft_portable_kernels;
#endif
}

#endif
