#include "core/image/palette.h"

/* No pixel has this value, which has colour but no alpha. */
enum {
    VACANT = 1
};

void palette_init(struct palette *palette)
{
    palette->count = 0;
    for (int slot = 0; slot < PALETTE_SLOTS; slot++)
        palette->slot_colors[slot] = VACANT;
}

/* Gives the colour's slot, searching from `slot` on, or -1 if a new colour does not fit. */
__attribute__((cold, noinline)) static int find_or_add(struct palette *palette, pixel color,
                                                       int slot)
{
    while (palette->slot_colors[slot] != color && palette->slot_colors[slot] != VACANT)
        slot = (slot + 1) % PALETTE_SLOTS;
    if (palette->slot_colors[slot] == color)
        return slot;
    if (palette->count == PALETTE_MAX)
        return -1;
    palette->slot_colors[slot] = palette->colors[palette->count] = color;
    palette->slot_indices[slot] = (uint8_t)palette->count++;
    return slot;
}

bool palette_index(struct palette *palette, const pixel *pixels, size_t count, uint8_t *indices)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        pixel color = pixels[i];
        ptrdiff_t slot = color * 0x9e3779b1U >> (32 - PALETTE_SLOT_BITS);
        if (palette->slot_colors[slot] != color &&
            (slot = find_or_add(palette, color, (int)slot)) < 0)
            return false;
        indices[i] = palette->slot_indices[slot];
    }
    return true;
}
