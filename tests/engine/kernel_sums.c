/* Prints a digest of every kernel's results on the same numbers. Its argument chooses the path. */
#include <stdio.h>
#include <stdlib.h>

#include "_evaluation/network/kernels.h"

enum { SEATS = 5, ROWS = 3 };

static struct {
    ft_layers players[SEATS];
    ft_gradients gradients[SEATS];
    float dense[FT_UNITS * FT_WIDE], head[2 * FT_WIDE], scales[SEATS], rows[ROWS][FT_WIDE], dot;
} all;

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
        kernels->forward(all.players, seats, all.dense, all.head);
        kernels->backward(all.players, seats, all.dense, all.head, all.scales, all.gradients);
        kernels->sgd_step(rows, all.scales, ROWS, all.gradients[0].input, FT_WIDE);
        all.dot = kernels->dot(rows[0], rows[1], FT_UNITS);
        for (size_t i = 0; i < sizeof all; i++) digest = digest * 31 + ((unsigned char *)&all)[i];
    }
    printf("%08x\n", (unsigned)digest);
    return 0;
}
