/* Noise is repeatable randomness over the plane. Different seeds give unrelated patterns. */
#pragma once

#include <stdint.h>

/* White noise is in [0, 1), and unrelated from one cell to the next. */
float noise_white(int x, int y, uint32_t seed);
/* Rolling noise is about -1 to 1, in swells `size` pixels wide, with finer ones for each further
 * octave. */
float noise_rolling(float x, float y, float size, int octaves, uint32_t seed);
/* Ridged noise is about 0 to 1, in sharp crests with spurs running off them. */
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
