#include "server/demo/towns.h"

#include "server/demo/land.h"
#include "server/demo/noise.h"

#include <math.h>
#include <stdbool.h>

/* A block is two lots by two, with a street along its western and southern sides. */
enum {
    STREET = 2,
    LOT = 10,
    BLOCK = STREET + 2 * LOT,
    FARMLAND = 40, /* how far the fields reach beyond the houses */

    GARDEN = 0x8fb45c,
};

static const struct town {
    int x, y, radius;
    int founded, finished; /* days */
} towns[] = {{0, 0, 68, 0, 12},       {-340, 90, 42, 3, 15}, {-430, -225, 48, 6, 18},
             {-770, 330, 30, 12, 20}, {640, 120, 46, 8, 19}, {520, -330, 34, 10, 20},
             {40, 270, 30, 4, 14}};

#define TOWNS_END (towns + sizeof towns / sizeof *towns)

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
static struct paint paint_lot(int x, int y, int dx, int dy, struct roof *found)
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
    int across = turned ? dx : dy;
    enum side ridge = turned ? SIDE_WEST : SIDE_SOUTH;
    *found = (struct roof){true, x, y, across < 0 ? width + across : width - 1 - across,
                           ridge + (across < 0)};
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

static int block_of(int offset)
{
    return (int)floorf((float)(offset + STREET + LOT) / BLOCK);
}

/* A town grows outwards from its square. Gives -1 for a block that stays wild. */
static int building_day(const struct town *town, int column, int row)
{
    float distance = distance_from_square(column, row), limit = (float)town->radius + FARMLAND;
    int x = town->x + column * BLOCK - STREET - LOT, y = town->y + row * BLOCK - STREET - LOT;
    if (distance > (float)town->radius && (distance >= limit || noise_white(x, y, 28) >= .7F))
        return -1;
    float share = clamp((distance - BLOCK) / (limit - BLOCK), 0, 1);
    return (int)lroundf(mix((float)town->founded, (float)town->finished, share));
}

static struct paint paint_town(const struct town *town, int x, int y, int day, struct roof *roof)
{
    int column = block_of(x - town->x), row = block_of(y - town->y);
    int dx = x - town->x + STREET + LOT - column * BLOCK,
        dy = y - town->y + STREET + LOT - row * BLOCK;
    int built = building_day(town, column, row);
    if (built < 0 || built > day)
        return (struct paint){0, 0};
    if (distance_from_square(column, row) > (float)town->radius)
        return paint_field(x - dx, y - dy, dx, dy);
    if (dx < STREET || dy < STREET)
        return (struct paint){PAVING, 0};
    if (column == 0 && row == 0)
        return paint_square(x - town->x, y - town->y);
    dx = (dx - STREET) % LOT - LOT / 2;
    dy = (dy - STREET) % LOT - LOT / 2;
    return paint_lot(x - dx, y - dy, dx, dy, roof);
}

static struct area reach_of(const struct town *town)
{
    int reach = town->radius + 3 * BLOCK;
    return (struct area){town->x - reach + 1, town->y - reach + 1, town->x + reach,
                         town->y + reach};
}

struct paint towns_paint(int x, int y, int day, struct roof *roof)
{
    for (const struct town *town = towns; town < TOWNS_END; town++) {
        struct area reach = reach_of(town);
        if (x >= reach.west && x < reach.east && y >= reach.south && y < reach.north)
            return paint_town(town, x, y, day, roof);
    }
    return (struct paint){0, 0};
}

uint32_t towns_building_days(struct area area)
{
    uint32_t days = 0;
    for (const struct town *town = towns; town < TOWNS_END; town++) {
        struct area part = area_intersect(area, reach_of(town));
        if (area_is_empty(part))
            continue;
        for (int row = block_of(part.south - town->y); row <= block_of(part.north - 1 - town->y);
             row++)
            for (int column = block_of(part.west - town->x);
                 column <= block_of(part.east - 1 - town->x); column++) {
                int day = building_day(town, column, row);
                days |= day < 0 ? 0 : 1U << day;
            }
    }
    return days;
}
