#include "server/demo/towns.h"

#include "server/demo/land.h"
#include "server/demo/noise.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* A block is two lots by two, with a street along its western and southern sides. */
enum {
    STREET = 2,
    LOT = 10,
    BLOCK = STREET + 2 * LOT,

    GARDEN = 0x8fb45c,
};

static const struct town {
    int x, y, radius;
} towns[] = {{0, 0, 68},     {-340, 90, 42},  {-430, -225, 48}, {-770, 330, 30},
             {640, 120, 46}, {520, -330, 34}, {40, 270, 30}};

static float distance_from_square(int column, int row)
{
    return BLOCK * (hypotf((float)column, (float)row) + .8F * noise_white(column, row, 20) - .4F);
}

static bool is_buildable(int x, int y)
{
    struct land land = land_survey((float)x, (float)y);
    return land.inland > 20 && land.river > 6 && land.road > 3;
}

/* Paints the pixel (dx, dy) away from the middle of the lot at (x, y). */
static struct paint paint_lot(int x, int y, int dx, int dy)
{
    static const uint32_t roofs[] = {0xc2573a, 0xc2573a, 0xd47a48, 0x9c4634, 0x667488};
    bool turned = noise_white(x, y, 21) < .5F;
    int length = noise_white(x, y, 22) < .6F ? 4 : 3, width = noise_white(x, y, 23) < .7F ? 3 : 2;
    int half_x = turned ? width : length, half_y = turned ? length : width;
    bool roof = dx >= -half_x && dx < half_x && dy >= -half_y && dy < half_y;
    bool shadow = dx > -half_x && dx <= half_x && dy >= -half_y - 1 && dy < half_y - 1;
    if (!(roof || shadow) || noise_white(x, y, 24) < .12F || !is_buildable(x, y))
        return (struct paint){GARDEN, 0};
    if (!roof)
        return (struct paint){GARDEN, -5};
    bool sunny = turned ? dx < 0 : dy >= 0;
    return (struct paint){roofs[(int)(5 * noise_white(x, y, 25))], sunny ? 2 : -2};
}

static struct paint paint_square(int dx, int dy)
{
    int from_fountain = dx * (dx + 1) + dy * (dy + 1);
    if (from_fountain < 8)
        return (struct paint){FOUNTAIN, 0};
    return (struct paint){PAVING, from_fountain < 16 ? -4 : (float)((dx + dy) & 1)};
}

/* Paints the pixel (dx, dy) away from the south-western corner of the field at (x, y). */
static struct paint paint_field(int x, int y, int dx, int dy)
{
    static const uint32_t crops[] = {0xdcc168, 0xc9b85c, 0xa7be5a, 0xb59a66};
    int across = noise_white(x, y, 26) < .5F ? dx : dy,
        split = (int)(BLOCK * noise_white(x, y, 29));
    if (dx == 0 || dy == 0)
        return (struct paint){0, 0};
    int strip = split > 6 && split < BLOCK - 6 && across > split;
    return (struct paint){crops[(int)(4 * noise_white(x + strip, y, 27))], (float)-(across & 1)};
}

static struct paint paint_town(const struct town *town, int x, int y)
{
    int east = x - town->x + STREET + LOT, north = y - town->y + STREET + LOT;
    int column = (int)floorf((float)east / BLOCK), row = (int)floorf((float)north / BLOCK);
    int dx = east - column * BLOCK, dy = north - row * BLOCK;
    float radius = (float)town->radius, distance = distance_from_square(column, row);
    if (distance > radius) {
        bool farmed = distance < radius + 40 && noise_white(x - dx, y - dy, 28) < .7F;
        return farmed ? paint_field(x - dx, y - dy, dx, dy) : (struct paint){0, 0};
    }
    if (dx < STREET || dy < STREET)
        return (struct paint){PAVING, 0};
    if (column == 0 && row == 0)
        return paint_square(x - town->x, y - town->y);
    dx = (dx - STREET) % LOT - LOT / 2;
    dy = (dy - STREET) % LOT - LOT / 2;
    return paint_lot(x - dx, y - dy, dx, dy);
}

struct paint towns_paint(int x, int y)
{
    for (const struct town *town = towns; town < towns + sizeof towns / sizeof *towns; town++) {
        int reach = town->radius + 3 * BLOCK;
        if (abs(x - town->x) < reach && abs(y - town->y) < reach)
            return paint_town(town, x, y);
    }
    return (struct paint){0, 0};
}
