/* The demo world's geography is a fixed sketch, roughened with noise. */
#pragma once

/* These values change slowly enough to be sampled sparsely and interpolated. */
struct land {
    float inland;   /* roughly the pixels to the coast; negative under water */
    float hills;    /* the height without mountains */
    float mountain; /* 0 on the plains, about 1 along a range's spine */
    float moisture; /* 0 in the desert, 1 in the lushest country */
    float cold;     /* 0 in the south, 1 in the far north */
    float woods;    /* the share of the ground under trees */
    float river;    /* pixels to the nearest bank; negative in the water */
    float road;     /* pixels to the nearest verge; negative on the road */
};

struct land land_survey(float x, float y);
/* Rivers and roads are too narrow to interpolate, so these give them exactly. */
float land_river(float x, float y);
float land_road(float x, float y);
