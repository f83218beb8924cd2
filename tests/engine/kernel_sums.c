/* Prints a digest of every kernel's results on the same numbers. Its argument chooses the path. */
#include <stdio.h>
#include <stdlib.h>

#include "_evaluation/network/kernels.h"

enum { SEATS = 5, ROWS = 3 };

static struct {
    ft_layers players[SEATS];
    ft_gradients gradients[SEATS];
    float dense[FT_UNITS * FT_WIDE], head[2 * FT_WIDE], scales[SEATS], rows[ROWS][FT_WIDE], dot;
    ft_partials partials[SEATS];
} all;

static struct {
    int16_t weights[FT_UNITS * FT_WIDE], units[FT_UNITS];
    ft_lead lead;
} shorts;

int main(int count, char **arguments) {
    /* Volatile, so that the kernels stay functions of their own. */
    const ft_kernels *volatile kernels = ft_choose_kernels(count > 1 && atoi(arguments[1]));
    float *rows[ROWS] = {all.rows[0], all.rows[1], all.rows[2]};
    uint32_t random = 1, digest = 0;
    for (int seats = 2; seats <= SEATS; seats++) {
        for (size_t i = 0; i < sizeof all / sizeof(float); i++) {
            random = random * 1664525u + 1013904223u;
            ((float *)&all)[i] = (float)(random >> 8) / (1 << 23) - 1;
        }
        kernels->add_rows(all.players[0].input, (const float *const *)rows, ROWS, FT_WIDE);
        kernels->tower_units(all.players[1].towers, (const float *const *)rows, ROWS);
        kernels->dense(all.players, seats, all.dense);
        kernels->heads(all.players, seats, all.head);
        kernels->backward(all.players, seats, all.dense, all.head, all.scales, all.gradients);
        kernels->sgd_step(rows, all.scales, ROWS, all.gradients[0].input, FT_WIDE);

        const int16_t *w = shorts.weights, *u = shorts.units, *towers[] = {u, u, u, u, u};
        const ft_expert expert = {w, w, w, w, 1.0f / 1024};
        const uint16_t features[] = {3, 1, 40};
        for (int i = 0; i < FT_UNITS * FT_WIDE; i++) shorts.weights[i] = all.dense[i] * 200;
        kernels->short_tower(shorts.units, &expert, features, 3);
        kernels->short_player(all.players, &expert, towers, features, 3);
        for (int seat = 0; seat < seats; seat++)
            kernels->short_backward(all.partials + seat, &expert, all.players + seat, all.head);
        kernels->short_lead(&shorts.lead, all.partials, seats, 1);
        all.dot = kernels->short_dot(shorts.lead.input, w, FT_WIDE) +
                  kernels->short_dot(shorts.lead.towers[0], u, FT_UNITS);
        for (size_t i = 0; i < sizeof all; i++) digest = digest * 31 + ((unsigned char *)&all)[i];
    }
    printf("%08x\n", (unsigned)digest);
    return 0;
}
