/* The inner loops of training, on floats. `kernels.h` includes this for each width of vector. */

FT_KERNEL void FT_OWN(add_rows)(float *sum, const float *const *rows, int count, int size) {
    for (int start = 0; start < size; start += FT_STRIDE) {
        FT_VECTOR block[FT_BLOCK] = {0};
        for (int row = 0; row < count; row++) {
            const FT_VECTOR *term = (const FT_VECTOR *)(rows[row] + start);
            for (int i = 0; i < FT_BLOCK; i++) block[i] += term[i];
        }
        for (int i = 0; i < FT_BLOCK; i++) ((FT_VECTOR *)(sum + start))[i] = block[i];
    }
}

FT_KERNEL void FT_OWN(tower_units)(float *units, const float *const *rows, int count) {
    FT_OWN(add_rows)(units, rows, count, FT_UNITS);
    for (int i = 0; i < FT_UNITS; i++) units[i] = units[i] > 0 ? units[i] : 0; /* ReLU */
}

/* There are FT_SUMS partial sums, which are then added by halves, whatever the vectors' width. */
FT_KERNEL float FT_OWN(dot)(const float *one, const float *other, int size) {
    enum { VECTORS = FT_SUMS / FT_LANES };
    const FT_VECTOR *left = (const FT_VECTOR *)one, *right = (const FT_VECTOR *)other;
    FT_VECTOR sums[VECTORS] = {0};
    for (int start = 0; start < size / FT_LANES; start += VECTORS)
        for (int i = 0; i < VECTORS; i++) sums[i] += left[start + i] * right[start + i];
    for (int half = VECTORS / 2; half; half /= 2)
        for (int i = 0; i < half; i++) sums[i] += sums[half + i];
    return FT_ADD_LANES(sums);
}

/* Add a player's towers to their input, for `count` players at once: they share the loads.
 * dense: [UNITS][WIDE]. */
FT_KERNEL void FT_OWN(dense_layer)(ft_layers *players, int count, const float *dense) {
    enum { PART = FT_BLOCK / 2 };
    for (int start = 0; start < FT_WIDE; start += PART * FT_LANES) {
        FT_VECTOR sums[2][PART] = {0};
        for (int unit = 0; unit < FT_UNITS; unit++) {
            const FT_VECTOR *row = (const FT_VECTOR *)(dense + unit * FT_WIDE + start);
            for (int i = 0; i < PART; i++)
                for (int p = 0; p < count; p++) sums[p][i] += players[p].towers[unit] * row[i];
        }
        for (int p = 0; p < count; p++)
            for (int i = 0; i < PART; i++)
                ((FT_VECTOR *)(players[p].input + start))[i] += sums[p][i];
    }
}

FT_KERNEL void FT_OWN(dense)(ft_layers *__restrict players, int seats, const float *dense) {
    for (int seat = 0; seat + 1 < seats; seat += 2)
        FT_OWN(dense_layer)(players + seat, 2, dense);
    if (seats % 2) FT_OWN(dense_layer)(players + seats - 1, 1, dense);
}

/* Play uses this too. A player's units get the first half of their own input, and the mean of the
 * second halves of their rivals'. head: [2][WIDE]. */
FT_KERNEL void FT_OWN(heads)(ft_layers *__restrict players, int seats,
                             const float *__restrict head) {
    float everyone[FT_UNITS] = {0}, share = 1.0f / (float)(seats - 1);
    for (ft_layers *player = players; player < players + seats; player++)
        for (int i = 0; i < FT_UNITS; i++) everyone[i] += player->input[FT_UNITS + i];
    for (ft_layers *player = players; player < players + seats; player++) {
        for (int i = 0; i < FT_UNITS; i++) {
            float sum = player->input[i] + share * (everyone[i] - player->input[FT_UNITS + i]);
            player->units[i] = sum > 0 ? sum : 0; /* ReLU */
        }
        player->outputs[0] = FT_OWN(dot)(player->units, head, FT_WIDE);
        player->outputs[1] = FT_OWN(dot)(player->units, head + FT_WIDE, FT_WIDE);
    }
}

/* Backpropagation from the players' first outputs, added up with these `scales`. */
FT_KERNEL void FT_OWN(backward)(const ft_layers *__restrict players, int seats,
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
            gradients[seat].towers[unit] = scales[seat] * head[FT_UNITS + unit] +
                                           FT_OWN(dot)(input, dense + unit * FT_WIDE, FT_WIDE);
    }
}

/* Move each row along `direction`, by its own step. */
FT_KERNEL void FT_OWN(sgd_step)(float *const *rows, const float *steps, int count,
                                const float *direction, int size) {
    for (int start = 0; start < size; start += FT_STRIDE) {
        FT_VECTOR block[FT_BLOCK];
        for (int i = 0; i < FT_BLOCK; i++) block[i] = ((const FT_VECTOR *)(direction + start))[i];
        for (int row = 0; row < count; row++) {
            FT_VECTOR *weights = (FT_VECTOR *)(rows[row] + start);
            float step = steps[row];
            for (int i = 0; i < FT_BLOCK; i++) weights[i] += step * block[i];
        }
    }
}
