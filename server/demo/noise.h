/* Repeatable randomness over the plane. Different seeds give unrelated patterns. */
#pragma once

#include <stdint.h>

/* In [0, 1), unrelated from one cell to the next. */
float noise_white(int x, int y, uint32_t seed);
/* About -1 to 1: swells `size` pixels wide, with finer ones for each further octave. */
float noise_rolling(float x, float y, float size, int octaves, uint32_t seed);
/* About 0 to 1: sharp crests with spurs running off them. */
float noise_ridged(float x, float y, float size, int octaves, uint32_t seed);

static inline float clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

static inline float mix(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* Eases from 0 to 1 as the value goes from `from` to `to`, which may be the lower. */
static inline float ease(float value, float from, float to)
{
    float share = clamp((value - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}
