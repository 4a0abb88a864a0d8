/* A palette numbers up to 256 colours in the order in which they are met. */
#pragma once

#include "core/image/pixel.h"

enum {
    PALETTE_MAX = 256,
    PALETTE_SLOT_BITS = 12,
    PALETTE_SLOTS = 1 << PALETTE_SLOT_BITS
};

struct palette {
    int count;
    pixel colors[PALETTE_MAX];
    /* The slots are a hash table, kept so empty that nearly every colour is in its first slot. */
    pixel slot_colors[PALETTE_SLOTS];
    uint8_t slot_indices[PALETTE_SLOTS];
};

void palette_init(struct palette *palette);
/* Writes each pixel's number, adding new colours. Returns false if they do not fit. */
bool palette_index(struct palette *palette, const pixel *pixels, size_t count, uint8_t *indices);
