#include "core/image/pixel.h"

#include <string.h>

/* Weights are in 255ths of an alpha step, which keeps the sums exact. */
static inline pixel mix(pixel top, pixel bottom, unsigned upper, unsigned total)
{
    unsigned mixed[3];
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        unsigned sum =
            pixel_channel(top, channel) * upper + pixel_channel(bottom, channel) * (total - upper);
        mixed[channel] = (2 * sum + total) / (2 * total);
    }
    return pixel_rgba(mixed[0], mixed[1], mixed[2], (total + 127) / 255);
}

pixel pixel_over(pixel top, pixel bottom)
{
    if (pixel_alpha(top) == 255 || !bottom)
        return top;
    if (!top)
        return bottom;
    unsigned upper = pixel_alpha(top) * 255;
    if (pixel_alpha(bottom) == 255) /* A constant spares the divisions. */
        return mix(top, bottom, upper, 255 * 255);
    return mix(top, bottom, upper, upper + pixel_alpha(bottom) * (255 - pixel_alpha(top)));
}

/* Returns value * 255 / 31, rounded down, in a form that vectorises. */
static unsigned widen(unsigned value)
{
    return value * 1053 >> 7;
}

void chunk_unpack(struct chunk *chunk, enum chunk_format format, const void *body)
{
    if (format == CHUNK_RGBA) {
        memcpy(chunk->pixels, body, CHUNK_RGBA);
        for (int i = 0; i < CHUNK_PIXELS; i++)
            chunk->pixels[i] = pixel_alpha(chunk->pixels[i]) ? chunk->pixels[i] : 0;
        return;
    }
    uint16_t values[CHUNK_PIXELS];
    memcpy(values, body, sizeof values);
    for (int i = 0; i < CHUNK_PIXELS; i++)
        chunk->pixels[i] = pixel_rgb(widen(values[i] >> 10 & 31), widen(values[i] >> 5 & 31),
                                     widen(values[i] & 31));
}

void chunk_pack(const struct chunk *chunk, enum chunk_format format, void *body)
{
    if (format == CHUNK_RGBA) {
        memcpy(body, chunk->pixels, CHUNK_RGBA);
        return;
    }
    uint16_t values[CHUNK_PIXELS] = {0};
    for (int i = 0; i < CHUNK_PIXELS; i++)
        for (int channel = 0; channel < 3; channel++)
            values[i] =
                values[i] << 5 | (pixel_channel(chunk->pixels[i], channel) * 31 + 127) / 255;
    memcpy(body, values, sizeof values);
}

bool chunk_is_absent(const struct chunk *chunk)
{
    static const pixel nothing[CHUNK_PIXELS];
    return memcmp(chunk->pixels, nothing, sizeof nothing) == 0;
}
