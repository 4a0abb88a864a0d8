#include "server/demo/land.h"

#include "server/demo/noise.h"
#include "server/demo/terrain.h"

#include <math.h>

/* Spots in a row make a stroke of varying width. A zero radius lifts the pen. */
struct spot {
    float x, y, radius;
};

/* clang-format off */
static const struct spot continent[] = {
    {-1020, 520, 150}, {-560, 300, 360}, {0, 330, 460}, {520, 380, 360}, {980, 600, 190}, {0, 0, 0},
    {-520, 100, 280}, {-660, -240, 230}, {-800, -500, 110}, {0, 0, 0},
    {300, 0, 330}, {560, -330, 330}, {980, -420, 210}, {0, 0, 0},
    {-1270, 20, 70}, {-1200, -180, 95}, {0, 0, 0}, {-1220, -620, 60}, {-1080, -740, 80}, {0, 0, 0},
    {-380, -700, 75}, {-190, -760, 60}, {0, 0, 0}, {1150, 60, 70}, {1300, 140, 85}, {0, 0, 0},
    {60, -800, 30}, {170, -830, 35}, {0, 0, 0}, {-170, -440, 35}, {-140, -450, 35}, {0, 0, 0},
};
static const struct spot lakes[] = {
    {-470, 250, 55}, {-370, 200, 40}, {0, 0, 0}, {590, -330, 20}, {620, -320, 24}, {0, 0, 0},
    {470, 130, 30}, {540, 150, 42}, {0, 0, 0},
};
static const struct spot ranges[] = {
    {-620, 560, 130}, {-250, 580, 210}, {120, 560, 250}, {450, 480, 220}, {900, 600, 170}, {0, 0, 0},
    {200, 500, 200}, {290, 230, 130}, {0, 0, 0}, {-740, -20, 120}, {-720, -260, 130}, {0, 0, 0},
    {760, -200, 120}, {960, -420, 140}, {0, 0, 0}, {-1220, -130, 95}, {-1210, -160, 95}, {0, 0, 0},
};
static const struct spot rivers[] = {
    {20, 450, .5F}, {-60, 290, 3}, {-110, 130, 4}, {-75, -20, 5}, {-130, -260, 9}, {0, 0, 0},
    {-370, 460, .5F}, {-440, 250, 3}, {-280, 170, 3}, {-110, 130, 4}, {0, 0, 0},
    {440, 350, .5F}, {510, 140, 3}, {680, 20, 4}, {900, 0, 8}, {0, 0, 0},
    {260, 130, .5F}, {230, -100, 3}, {130, -250, 4}, {20, -380, 7}, {0, 0, 0},
    {-640, 440, .5F}, {-760, 270, 3}, {-1000, 150, 7}, {0, 0, 0},
};
static const struct spot roads[] = {
    {0, 0, 1.5F}, {-180, 20, 1.5F}, {-340, 90, 1.5F}, {-560, 130, 1.5F}, {-720, 200, 1.5F}, {0, 0, 0},
    {-340, 90, 1.5F}, {-460, -60, 1.5F}, {-490, -230, 1.5F}, {0, 0, 0},
    {0, 0, 1.5F}, {170, -30, 1.5F}, {400, 10, 1.5F}, {630, 110, 1.5F}, {0, 0, 0},
    {170, -30, 1.5F}, {350, -210, 1.5F}, {520, -330, 1.5F}, {0, 0, 0},
    {0, 0, 1.5F}, {50, 130, 1.5F}, {40, 270, 1.5F}, {0, 0, 0},
};
static const struct spot desert[] = {{520, -420, 260}, {1000, -400, 300}, {0, 0, 0}};
static const struct spot wilds[] = {
    {-1000, 560, 220}, {-1300, 800, 330}, {0, 0, 0}, {900, 470, 210}, {1250, 700, 350}, {0, 0, 0},
    {900, -470, 210}, {1300, -600, 330}, {0, 0, 0},
};
/* clang-format on */

/* The distance to the edge of the nearest stroke, negative inside it. */
static float distance_to(const struct spot *spots, size_t count, float x, float y)
{
    float nearest = INFINITY;
    for (const struct spot *from = spots, *to = spots + 1; to < spots + count; from++, to++) {
        if (from->radius == 0 || to->radius == 0)
            continue;
        float run = to->x - from->x, rise = to->y - from->y, dx = x - from->x, dy = y - from->y;
        float along = clamp((dx * run + dy * rise) / (run * run + rise * rise), 0, 1);
        dx -= along * run;
        dy -= along * rise;
        float distance = sqrtf(dx * dx + dy * dy) - mix(from->radius, to->radius, along);
        nearest = distance < nearest ? distance : nearest;
    }
    return nearest;
}

#define DISTANCE_TO(spots, x, y) distance_to(spots, sizeof(spots) / sizeof *(spots), x, y)

float land_river(float x, float y)
{
    return DISTANCE_TO(rivers, x + 36 * noise_rolling(x, y, 110, 2, 1),
                       y + 36 * noise_rolling(x, y, 110, 2, 2));
}

float land_road(float x, float y)
{
    float bend = 16 * noise_rolling(x, y, 130, 1, 3);
    return DISTANCE_TO(roads, x + bend, y - bend);
}

struct land land_survey(float x, float y)
{
    float rough = noise_rolling(x, y, 260, 6, 4);
    float coast = 105 * rough - DISTANCE_TO(continent, x, y);
    struct land land = {.inland = coast, .river = 100, .road = 100};
    if (coast < -40)
        return land;

    float patches = noise_rolling(x, y, 170, 4, 5), swell = noise_rolling(x, y, 120, 3, 6);
    float lake = DISTANCE_TO(lakes, x, y) + 32 * swell + 20 * patches;
    float dry = ease(DISTANCE_TO(desert, x, y) + 90 * patches, 240, -60);
    land.inland = fminf(coast, lake * (lake > 0 ? 2.5F : 1.2F));
    land.river = land_river(x, y);
    land.road = land_road(x, y);

    float upland = ease(land.inland, 0, 70) * ease(land.river, -10, 70);
    float oasis = ease(fminf(lake, land.river), 55, 0);
    land.hills = upland * (12 + 12 * swell);
    land.mountain = upland * ease(DISTANCE_TO(ranges, x, y) + 30 * swell, 50, -190);
    land.moisture = mix((.72F + .25F * patches) * (1 - dry), .85F, .7F * oasis);
    land.cold = ease(y + 120 * rough, 100, 800);
    land.woods = ease(patches + .3F * land.cold, .02F, .3F) * ease(land.moisture, .35F, .65F);
    return land;
}

bool terrain_is_charted(int32_t chunk_x, int32_t chunk_y)
{
    float x = ((float)chunk_x + .5F) * CHUNK_SIDE, y = ((float)chunk_y + .5F) * CHUNK_SIDE;
    float fray = 60 * noise_rolling(x, y, 220, 2, 7);
    bool within_reach = DISTANCE_TO(continent, x, y) + fray < 260;
    bool inside_area = fabsf(x) + fray < 1480 && fabsf(y) + fray < 970;
    return within_reach && inside_area && DISTANCE_TO(wilds, x, y) > fray;
}
