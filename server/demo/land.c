#include "server/demo/land.h"

#include "server/demo/landscape.h"
#include "server/demo/noise.h"

#include <math.h>

/* Spots in a row make a stroke of varying width. LIFT ends one stroke before the next. */
struct spot {
    float x, y, radius;
};

/* clang-format off */
#define LIFT {0, 0, 0}

static const struct spot continent[] = {
    {-1020, 520, 150}, {-560, 300, 360}, {0, 330, 460}, {520, 380, 360}, {980, 600, 190}, LIFT,
    {-520, 100, 280}, {-660, -240, 230}, {-800, -500, 110}, LIFT,
    {300, 0, 330}, {560, -330, 330}, {980, -420, 210}, LIFT,
    {-1270, 20, 70}, {-1200, -180, 105}, LIFT, {-1220, -620, 60}, {-1080, -740, 80}, LIFT,
    {-380, -700, 75}, {-190, -760, 60}, LIFT, {1150, 60, 50}, {1280, 140, 65}, LIFT,
    {20, -640, 45}, {170, -760, 45}, LIFT, {-240, -440, 55}, {-140, -450, 50}, LIFT,
    {-600, 790, 45}, {-430, 800, 50}, LIFT, {-200, 0, 190}, {0, 0, 170},
};
static const struct spot lakes[] = {
    {-520, 290, 30}, {-450, 230, 55}, {-360, 200, 36}, LIFT, {590, -330, 20}, {620, -320, 26}, LIFT,
    {450, 110, 24}, {530, 160, 42}, LIFT, {-85, -95, 40}, {-90, -230, 110},
};
static const struct spot ranges[] = {
    {-700, 540, 130}, {-250, 560, 200}, {120, 560, 240}, {450, 480, 210}, {900, 600, 170}, LIFT,
    {200, 500, 200}, {290, 230, 130}, LIFT, {-700, 0, 165}, {-700, -230, 185}, LIFT,
    {780, -230, 120}, {960, -420, 150}, LIFT, {-1230, -60, 215}, {-1210, -160, 215},
};
static const struct spot rivers[] = {
    {20, 430, .5F}, {-80, 290, 3}, {-110, 130, 4}, {-85, -20, 5}, {-90, -140, 8}, LIFT,
    {-370, 460, .5F}, {-440, 250, 3}, {-280, 180, 3}, {-110, 130, 4}, LIFT,
    {440, 350, .5F}, {510, 140, 3}, {620, 20, 4}, {900, 0, 8}, LIFT,
    {280, 130, .5F}, {280, -80, 3}, {130, -200, 4}, {20, -380, 7}, LIFT,
    {-580, 440, .5F}, {-700, 240, 3}, {-1000, 150, 7},
};
static const struct spot roads[] = {
    {0, 0, 2}, {-180, 20, 2}, {-340, 90, 2}, {-560, 150, 2}, {-700, 190, 2}, {-770, 330, 2}, LIFT,
    {-340, 90, 2}, {-440, -60, 2}, {-430, -225, 2}, LIFT,
    {0, 0, 2}, {170, -30, 2}, {400, 10, 2}, {640, 120, 2}, LIFT,
    {170, -30, 2}, {250, -170, 2}, {370, -270, 2}, {520, -330, 2}, LIFT,
    {0, 0, 2}, {50, 130, 2}, {40, 270, 2},
};
static const struct spot desert[] = {{520, -420, 260}, {1000, -400, 300}};
static const struct spot charted[] = {
    {-1130, -20, 310}, {-1100, -610, 340}, {-300, -400, 540}, {230, -430, 490}, LIFT,
    {-600, 0, 470}, {-300, 400, 540}, {250, 400, 530}, {480, 0, 380}, {1170, 40, 280}, LIFT,
    {-900, -200, 400}, {300, 0, 500}, {850, -100, 250},
};
/* clang-format on */

/* Returns the distance to the edge of the nearest stroke, which is negative inside it. */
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
    return DISTANCE_TO(rivers, x + 30 * noise_rolling(x, y, 85, 2, 1),
                       y + 30 * noise_rolling(x, y, 85, 2, 8));
}

float land_road(float x, float y)
{
    float bend = 18 * noise_rolling(x, y, 110, 1, 3);
    return DISTANCE_TO(roads, x + bend, y - bend);
}

struct land land_survey(float x, float y)
{
    float rough = noise_rolling(x, y, 260, 6, 4);
    float coves = noise_rolling(x, y, 70, 3, 9);
    float outline = DISTANCE_TO(continent, x, y), coast = 105 * rough + 16 * coves - outline;
    float lake = DISTANCE_TO(lakes, x, y) + 22 * coves;
    struct land land = {
        .inland = fminf(coast, lake * (lake > 0 ? 2.5F : 1)), .river = 100, .road = 100};
    if (land.inland < -40)
        return land;

    float patches = noise_rolling(x, y, 170, 4, 5), swell = noise_rolling(x, y, 120, 3, 6);
    float dry = ease(DISTANCE_TO(desert, x, y) + 90 * patches, 240, -60);
    land.river = land_river(x, y);
    land.road = land_road(x, y);

    /* Relief follows a smoother coast, whose fine detail would show as facets when interpolated. */
    float shore = fminf(105 * noise_rolling(x, y, 260, 3, 4) - outline, 2 * lake);
    float upland = ease(shore, 0, 110) * ease(land.river, -20, 90);
    float oasis = ease(fminf(lake / 2, land.river) + 20 * swell, 70, 0);
    land.hills = upland * (9 + 11 * swell);
    land.mountain =
        upland * powf(clamp((70 - DISTANCE_TO(ranges, x, y) - 40 * swell) / 270, 0, 2), 1.4F);
    land.moisture = mix((.72F + .25F * patches) * (1 - dry), .85F, .7F * oasis);
    land.cold = ease(y + 120 * rough, 100, 800);
    land.woods = ease(patches + .3F * land.cold, .02F, .3F) * ease(land.moisture, .35F, .65F);
    return land;
}

int landscape_charted_on(int32_t chunk_x, int32_t chunk_y)
{
    float x = ((float)chunk_x + .5F) * CHUNK_SIDE, y = ((float)chunk_y + .5F) * CHUNK_SIDE;

    if (DISTANCE_TO(charted, x, y) >= 55 * noise_rolling(x, y, 220, 2, 7))
        return LANDSCAPE_TODAY;
    /* The map spreads from the first town, and fastest along the roads. */
    float effort =
        hypotf(x, y) + .7F * DISTANCE_TO(roads, x, y) + 130 * noise_rolling(x, y, 240, 2, 19);
    return (int)clamp((effort - 190) / 88, 0, LANDSCAPE_TODAY - 1);
}
