#include "server/demo/noise.h"

#include <math.h>

static inline uint32_t hash(int x, int y, uint32_t seed)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + seed * 0xc2b2ae3dU;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return bits ^ bits >> 13;
}

float noise_white(int x, int y, uint32_t seed)
{
    return (float)(hash(x, y, seed) * 0x297a2d39U >> 8) / (1 << 24);
}

/* Returns the height, at an offset from a grid corner, of a random slope through that corner. */
static inline float slope(uint32_t bits, float dx, float dy)
{
    static const float directions[8][2] = {{1.8F, .7F},  {.7F, 1.8F},   {-.7F, 1.8F},
                                           {-1.8F, .7F}, {-1.8F, -.7F}, {-.7F, -1.8F},
                                           {.7F, -1.8F}, {1.8F, -.7F}};
    return directions[bits >> 29][0] * dx + directions[bits >> 29][1] * dy;
}

static inline float gradient_noise(float x, float y, uint32_t seed)
{
    int west = (int)x - (x < 0), south = (int)y - (y < 0);
    float dx = x - (float)west, dy = y - (float)south;
    float across = dx * dx * (3 - 2 * dx), up = dy * dy * (3 - 2 * dy);
    float below = mix(slope(hash(west, south, seed), dx, dy),
                      slope(hash(west + 1, south, seed), dx - 1, dy), across);
    float above = mix(slope(hash(west, south + 1, seed), dx, dy - 1),
                      slope(hash(west + 1, south + 1, seed), dx - 1, dy - 1), across);
    return mix(below, above, up);
}

/* Halves the scale, and turns it so that the octaves' grids do not line up. */
static inline void next_octave(float *x, float *y)
{
    float turned = 1.6F * *x - 1.2F * *y + 7.3F;
    *y = 1.2F * *x + 1.6F * *y + 2.9F;
    *x = turned;
}

float noise_rolling(float x, float y, float size, int octaves, uint32_t seed)
{
    float sum = 0, weight = .8F;
    x /= size;
    y /= size;
    for (int i = 0; i < octaves; i++) {
        sum += weight * gradient_noise(x, y, seed);
        weight *= .52F;
        next_octave(&x, &y);
    }
    return sum;
}

float noise_ridged(float x, float y, float size, int octaves, uint32_t seed)
{
    float sum = 0, weight = .6F;
    x /= size;
    y /= size;
    for (int i = 0; i < octaves; i++) {
        float crest = 1 - fabsf(gradient_noise(x, y, seed));
        sum += weight * crest * crest;
        weight *= .25F + .3F * crest; /* valleys stay smooth */
        next_octave(&x, &y);
    }
    return sum;
}
