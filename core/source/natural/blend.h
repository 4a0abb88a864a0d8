/* This module blends the biomes' tints over 16 columns. */
#pragma once

#include "core/source/natural/terrain.h"

enum {
    BLEND_MARGIN = 2,
    BLEND_SIDE = TINT_SIDE + 2 * BLEND_MARGIN
};

/* A sum has red, green, blue and its weight in 16 bits each. */
struct blend {
    pixel uniform[TINT_COUNT];                         /* The tint is 0 where it varies. */
    uint64_t rows[TINT_COUNT][BLEND_SIDE][CHUNK_SIDE]; /* Each is blended from west to east. */
};

void blend_prepare(struct blend *blend, const struct neighbourhood *around);
pixel blend_varying_tint(const struct blend *blend, enum tint tint, unsigned place);

static inline pixel blend_tint(const struct blend *blend, enum tint tint, unsigned place)
{
    return blend->uniform[tint] ? blend->uniform[tint] : blend_varying_tint(blend, tint, place);
}
