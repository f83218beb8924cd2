/* One version of every kernel. `kernels.h` says which, by the macros that are undefined below. */

#include "float_loops.h"
#include "integer_loops.h"

static const ft_kernels FT_OWN(kernels) = {
    FT_OWN(add_rows),       FT_OWN(tower_units), FT_OWN(dense),       FT_OWN(heads),
    FT_OWN(backward),       FT_OWN(sgd_step),    FT_OWN(short_tower), FT_OWN(short_player),
    FT_OWN(short_backward), FT_OWN(short_lead),  FT_OWN(short_dot),
};

#undef FT_OWN
#undef FT_KERNEL
#undef FT_VECTOR
#undef FT_SHORTS
#undef FT_PAIRS
#undef FT_ADD_LANES
#undef FT_MULTIPLY_PAIRS
