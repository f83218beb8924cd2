/* The network's inner loops, compiled twice: for any processor, and for AVX2.
 *
 * Each sum is taken in one fixed order, so both versions give the same bits. */
#ifndef FIVETOWERS_KERNELS_H
#define FIVETOWERS_KERNELS_H

#include "portable.h"

#define FT_UNITS 64              /* of a tower, and of a player */
#define FT_WIDE (2 * FT_UNITS)   /* a player's input: one half is theirs, the other their rivals' */
#define FT_BLOCK 8               /* vectors: as many as stay in registers */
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

static FT_ALWAYS_INLINE void add_rows(float *sum, const float *const *rows, int count, int size) {
    for (int start = 0; start < size; start += FT_STRIDE) {
        ft_vector block[FT_BLOCK] = {0};
        for (int row = 0; row < count; row++) {
            const ft_vector *term = (const ft_vector *)(rows[row] + start);
            for (int i = 0; i < FT_BLOCK; i++) block[i] += term[i];
        }
        for (int i = 0; i < FT_BLOCK; i++) ((ft_vector *)(sum + start))[i] = block[i];
    }
}

static FT_ALWAYS_INLINE void tower_units(float *units, const float *const *rows, int count) {
    add_rows(units, rows, count, FT_UNITS);
    for (int i = 0; i < FT_UNITS; i++) units[i] = units[i] > 0 ? units[i] : 0; /* ReLU */
}

static FT_ALWAYS_INLINE float dot(const float *one, const float *other, int size) {
    const ft_vector *left = (const ft_vector *)one, *right = (const ft_vector *)other;
    ft_vector even = {0}, odd = {0};
    for (int i = 0; i < size / FT_LANES; i += 2) {
        even += left[i] * right[i];
        odd += left[i + 1] * right[i + 1];
    }
    even += odd;
    return ft_add_lanes(&even);
}

/* Add a player's towers to their input, for `count` players at once: they share the loads.
 * dense: [UNITS][WIDE]. */
static FT_ALWAYS_INLINE void dense_layer(ft_layers *players, int count, const float *dense) {
    enum { PART = FT_BLOCK / 2 };
    for (int start = 0; start < FT_WIDE; start += PART * FT_LANES) {
        ft_vector sums[2][PART] = {0};
        for (int unit = 0; unit < FT_UNITS; unit++) {
            const ft_vector *row = (const ft_vector *)(dense + unit * FT_WIDE + start);
            for (int i = 0; i < PART; i++)
                for (int p = 0; p < count; p++) sums[p][i] += players[p].towers[unit] * row[i];
        }
        for (int p = 0; p < count; p++)
            for (int i = 0; i < PART; i++)
                ((ft_vector *)(players[p].input + start))[i] += sums[p][i];
    }
}

/* A player's units get the first half of their own input, and the mean of the second halves of
 * their rivals'. head: [2][WIDE]. */
static FT_ALWAYS_INLINE void forward(ft_layers *__restrict players, int seats,
                                     const float *__restrict dense, const float *__restrict head) {
    float everyone[FT_UNITS] = {0}, share = 1.0f / (float)(seats - 1);
    for (int seat = 0; seat + 1 < seats; seat += 2) dense_layer(players + seat, 2, dense);
    if (seats % 2) dense_layer(players + seats - 1, 1, dense);
    for (ft_layers *player = players; player < players + seats; player++)
        for (int i = 0; i < FT_UNITS; i++) everyone[i] += player->input[FT_UNITS + i];
    for (ft_layers *player = players; player < players + seats; player++) {
        for (int i = 0; i < FT_UNITS; i++) {
            float sum = player->input[i] + share * (everyone[i] - player->input[FT_UNITS + i]);
            player->units[i] = sum > 0 ? sum : 0; /* ReLU */
        }
        player->outputs[0] = dot(player->units, head, FT_WIDE);
        player->outputs[1] = dot(player->units, head + FT_WIDE, FT_WIDE);
    }
}

/* Backpropagation from the players' first outputs, added up with these `scales`. */
static FT_ALWAYS_INLINE void backward(const ft_layers *__restrict players, int seats,
                                      const float *__restrict dense, const float *__restrict head,
                                      const float *scales, ft_gradients *__restrict gradients) {
    float everyone[FT_UNITS] = {0}, share = 1.0f / (float)(seats - 1);
    for (int seat = 0; seat < seats; seat++) {
        float scale = scales[seat], *input = gradients[seat].input;
        for (int i = 0; i < FT_UNITS; i++) {
            input[i] = scale * head[i] * (float)(players[seat].units[i] > 0);
            everyone[i] += input[i];
        }
    }
    for (int seat = 0; seat < seats; seat++) {
        float *input = gradients[seat].input;
        for (int i = 0; i < FT_UNITS; i++) input[FT_UNITS + i] = share * (everyone[i] - input[i]);
        for (int unit = 0; unit < FT_UNITS; unit++)
            gradients[seat].towers[unit] =
                scales[seat] * head[FT_UNITS + unit] + dot(input, dense + unit * FT_WIDE, FT_WIDE);
    }
}

/* Move each row along `direction`, by its own step. */
static FT_ALWAYS_INLINE void sgd_step(float *const *rows, const float *steps, int count,
                                   const float *direction, int size) {
    for (int start = 0; start < size; start += FT_STRIDE) {
        ft_vector block[FT_BLOCK];
        for (int i = 0; i < FT_BLOCK; i++) block[i] = ((const ft_vector *)(direction + start))[i];
        for (int row = 0; row < count; row++) {
            ft_vector *weights = (ft_vector *)(rows[row] + start);
            float step = steps[row];
            for (int i = 0; i < FT_BLOCK; i++) weights[i] += step * block[i];
        }
    }
}

/* Each kernel: its name, its type, `return` if it has a result, its parameters and arguments. */
#define FT_EACH_KERNEL(DO, path, target)                                                          \
    DO(path, target, add_rows, void, , (float *a, const float *const *b, int c, int d),           \
       (a, b, c, d))                                                                              \
    DO(path, target, tower_units, void, , (float *a, const float *const *b, int c), (a, b, c))    \
    DO(path, target, dot, float, return, (const float *a, const float *b, int c), (a, b, c))      \
    DO(path, target, forward, void, , (ft_layers *a, int b, const float *c, const float *d),      \
       (a, b, c, d))                                                                              \
    DO(path, target, backward, void, ,                                                            \
       (const ft_layers *a, int b, const float *c, const float *d, const float *e, ft_gradients *f), \
       (a, b, c, d, e, f))                                                                        \
    DO(path, target, sgd_step, void, ,                                                               \
       (float *const *a, const float *b, int c, const float *d, int e), (a, b, c, d, e))

#define FT_FIELD(path, target, name, type, returns, parameters, arguments) type(*name) parameters;
#define FT_ENTRY(path, target, name, type, returns, parameters, arguments) path##_##name,
#define FT_COMPILE(path, target, name, type, returns, parameters, arguments) \
    target static type path##_##name parameters { returns name arguments; }

typedef struct {
    FT_EACH_KERNEL(FT_FIELD, , )
} ft_kernels;

FT_EACH_KERNEL(FT_COMPILE, ft_portable, )
FT_EACH_KERNEL(FT_COMPILE, ft_avx2, FT_AVX2)
static const ft_kernels ft_portable = {FT_EACH_KERNEL(FT_ENTRY, ft_portable, )};
static const ft_kernels ft_avx2 = {FT_EACH_KERNEL(FT_ENTRY, ft_avx2, )};

static inline const ft_kernels *ft_choose_kernels(int vectorised) {
    return vectorised && ft_has_avx2() ? &ft_avx2 : &ft_portable;
}

#endif
