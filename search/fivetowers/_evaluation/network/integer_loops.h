/* The inner loops of play, on 16-bit weights. `kernels.h` includes this for each width of vector.
 *
 * `quantised.py` chooses a scale at which none of these sums can overflow. */

/* Add up UNITS numbers from each of a table's `rows`, which are `width` wide. */
FT_KERNEL void FT_OWN(add_short_rows)(int16_t *sum, const int16_t *table, size_t width,
                                      const uint16_t *rows, int count, int rectified) {
    enum { VECTORS = FT_UNITS / FT_LANES_OF(FT_SHORTS, int16_t) };
    FT_SHORTS block[VECTORS];
    for (int i = 0; i < VECTORS; i++) block[i] = ((const FT_SHORTS *)(table + rows[0] * width))[i];
    for (int row = 1; row < count; row++)
        for (int i = 0; i < VECTORS; i++)
            block[i] += ((const FT_SHORTS *)(table + rows[row] * width))[i];
    for (int i = 0; i < VECTORS; i++) {
        if (rectified) block[i] &= ~(block[i] >> 15); /* ReLU, by the sign bit */
        ((FT_SHORTS *)sum)[i] = block[i];
    }
}

FT_KERNEL void FT_OWN(short_tower)(int16_t *units, const ft_expert *expert, const uint16_t *rows,
                                   int count) {
    FT_OWN(add_short_rows)(units, expert->towers, FT_UNITS, rows, count, 1);
}

/* UNITS numbers times a matrix, whose rows are interleaved in pairs: [UNITS / 2][WIDE][2]. */
FT_KERNEL void FT_OWN(multiply)(int32_t *product, const int16_t *vector, const int16_t *matrix) {
    enum { VECTORS = FT_WIDE / FT_LANES_OF(FT_PAIRS, int32_t) };
    for (int start = 0; start < VECTORS; start += FT_BLOCK) {
        FT_PAIRS sums[FT_BLOCK] = {0}, zero = {0};
        for (int pair = 0; pair < FT_UNITS / 2; pair++) {
            const FT_PAIRS *row = (const FT_PAIRS *)matrix + pair * VECTORS + start;
            uint32_t both;
            memcpy(&both, vector + 2 * pair, sizeof both);
            for (int i = 0; i < FT_BLOCK; i++) sums[i] += FT_MULTIPLY_PAIRS(row[i], zero + both);
        }
        for (int i = 0; i < FT_BLOCK; i++) ((FT_PAIRS *)product)[start + i] = sums[i];
    }
}

/* One player's `towers` and `input`, from the units of their five towers and their own rows. */
FT_KERNEL void FT_OWN(short_player)(ft_layers *__restrict player, const ft_expert *expert,
                                    const int16_t *const *towers, const uint16_t *rows, int count) {
    int32_t sums[FT_UNITS], product[FT_WIDE], bits = 0;
    int16_t narrowed[FT_UNITS], own[FT_WIDE];
    float step = expert->step;
    for (int half = 0; half < FT_WIDE; half += FT_UNITS)
        FT_OWN(add_short_rows)(own + half, expert->players + half, FT_WIDE, rows, count, 0);
    for (int i = 0; i < FT_UNITS; i++) {
        sums[i] = towers[0][i] + towers[1][i] + towers[2][i] + towers[3][i] + towers[4][i];
        bits |= sums[i];
    }
    int shift = bits > INT16_MAX ? 3 : 0;
    for (int i = 0; i < FT_UNITS; i++) {
        narrowed[i] = (int16_t)(sums[i] >> shift);
        player->towers[i] = step * (float)sums[i];
    }
    FT_OWN(multiply)(product, narrowed, expert->dense);
    float product_step = step * step * (float)(1 << shift);
    for (int i = 0; i < FT_WIDE; i++)
        player->input[i] = product_step * (float)product[i] + step * (float)own[i];
}

/* The gradient of one player's first output. It is the same whoever's lead is wanted. */
FT_KERNEL void FT_OWN(short_backward)(ft_partials *__restrict partials, const ft_expert *expert,
                                      const ft_layers *__restrict player, const float *head) {
    int16_t narrowed[FT_UNITS];
    int32_t product[FT_WIDE];
    float step = expert->step, scale = 1 / step;
    for (int i = 0; i < FT_UNITS; i++) {
        partials->units[i] = scale * head[i] * (float)(player->units[i] > 0);
        narrowed[i] = (int16_t)(int32_t)partials->units[i];
    }
    FT_OWN(multiply)(product, narrowed, expert->transposed);
    for (int i = 0; i < FT_UNITS; i++) {
        partials->own_towers[i] = step * (float)product[i] + scale * head[FT_UNITS + i];
        partials->rivals_towers[i] = step * (float)product[FT_UNITS + i];
    }
}

/* The gradient of a seat's lead: its first output, less the mean of its rivals'. */
FT_KERNEL void FT_OWN(short_lead)(ft_lead *__restrict lead, const ft_partials *__restrict partials,
                                  int seats, int seat) {
    float share = 1.0f / (float)(seats - 1), units[FT_UNITS] = {0}, towers[FT_UNITS] = {0};
    for (int other = 0; other < seats; other++) {
        float weight = other == seat ? 1 : -share;
        for (int i = 0; i < FT_UNITS; i++) {
            units[i] += weight * partials[other].units[i];
            towers[i] += weight * partials[other].rivals_towers[i];
        }
    }
    for (int other = 0; other < seats; other++) {
        float weight = other == seat ? 1 : -share;
        for (int i = 0; i < FT_UNITS; i++)
            lead->towers[other][i] =
                (int16_t)(int32_t)(weight * partials[other].own_towers[i] +
                                   share * (towers[i] - weight * partials[other].rivals_towers[i]));
    }
    for (int i = 0; i < FT_UNITS; i++) {
        lead->input[i] = (int16_t)(int32_t)partials[seat].units[i];
        lead->input[FT_UNITS + i] = (int16_t)(int32_t)(share * (units[i] - partials[seat].units[i]));
    }
}

FT_KERNEL float FT_OWN(short_dot)(const int16_t *one, const int16_t *other, int size) {
    FT_PAIRS sums = {0};
    uint32_t lanes[FT_LANES_OF(FT_PAIRS, int32_t)], total = 0;
    for (; size > 0; size -= FT_UNITS, one += FT_UNITS, other += FT_UNITS)
        for (int i = 0; i < FT_UNITS / FT_LANES_OF(FT_PAIRS, int16_t); i++)
            sums += FT_MULTIPLY_PAIRS(((const FT_PAIRS *)one)[i], ((const FT_PAIRS *)other)[i]);
    memcpy(lanes, &sums, sizeof lanes);
    for (int i = 0; i < FT_LANES_OF(FT_PAIRS, int32_t); i++) total += lanes[i];
    return (float)(int32_t)total;
}
