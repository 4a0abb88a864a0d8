#include "core/image/palette.h"

/* No pixel has this value, which has colour but no alpha. */
enum {
    VACANT = 1
};

void palette_init(struct palette *palette)
{
    palette->count = 0;
    for (int slot = 0; slot < PALETTE_SLOTS; slot++)
        palette->slot_colours[slot] = VACANT;
}

bool palette_index(struct palette *palette, const pixel *pixels, size_t count, uint8_t *indices)
{
    for (size_t i = 0; i < count; i++) {
        pixel colour = pixels[i];
        uint32_t slot = colour * 0x9e3779b1U >> (32 - PALETTE_SLOT_BITS);
        while (__builtin_expect(palette->slot_colours[slot] != colour, 0)) {
            if (palette->slot_colours[slot] != VACANT) {
                slot = (slot + 1) % PALETTE_SLOTS;
                continue;
            }
            if (palette->count == PALETTE_MAX)
                return false;
            palette->slot_colours[slot] = palette->colours[palette->count] = colour;
            palette->slot_indices[slot] = (uint8_t)palette->count++;
        }
        indices[i] = palette->slot_indices[slot];
    }
    return true;
}
