#include "core/source/blocks/clefts.h"

#include <sys/param.h>

enum {
    SIDE = 3 * SECTION_SIDE,
    /* A cleft or a fin has no room for a square that reaches so far from its middle. */
    CLEFT_REACH = 7,
    FIN_REACH = 2,
    /* These bound the columns whose cut the middle tile can touch. */
    FIRST = SECTION_SIDE - 1,
    LAST = 2 * SECTION_SIDE
};

/* This has a height for each column of the window, by z and x. */
typedef int16_t field[SIDE][SIDE];

static int tile_at(int x, int z)
{
    return z / SECTION_SIDE * 3 + x / SECTION_SIDE;
}

/* Notes the height in the columns that are pending but not in `passed`, and ends their wait. */
static void note_ends(field heights, uint16_t *pending, const uint16_t *passed, int tile,
                      int height)
{
    for (int row = 0; row < SECTION_SIDE; row++) {
        int16_t *line = &heights[tile / 3 * SECTION_SIDE + row][tile % 3 * SECTION_SIDE];
        for (unsigned ended = pending[row] & ~passed[row]; ended; ended &= ended - 1)
            line[__builtin_ctz(ended)] = (int16_t)height;
        pending[row] &= passed[row];
    }
}

/* A column's ceiling is its first cell below the cut, and its floor the first that is not open. */
static void measure_tile(const struct slice *first, int tile, field ceilings, field floors)
{
    uint16_t in_roof[SECTION_SIDE], in_air[SECTION_SIDE], passed[SECTION_SIDE];
    memset(in_roof, 0xff, sizeof in_roof);
    memset(in_air, 0xff, sizeof in_air);
    for (const struct slice *slice = first->below; slice && rows_have_any(in_air);
         slice = slice->below) {
        const uint16_t *cut = plane_tile(&slice->cut, tile),
                       *air = plane_tile(&slice->air.open, tile);
        for (int row = 0; row < SECTION_SIDE; row++)
            passed[row] = slice->below ? cut[row] | air[row] : 0;
        note_ends(ceilings, in_roof, slice->below ? cut : passed, tile, slice->height);
        note_ends(floors, in_air, passed, tile, slice->height);
    }
}

/* Each height becomes the lowest in the square around it. Those near the edge mean nothing. */
static void erode(field heights, int reach)
{
    field lowest;
    memcpy(lowest, heights, sizeof lowest);
    for (int z = reach; z < SIDE - reach; z++) {
        for (int step = -reach; step <= reach; step++)
            for (int x = 0; x < SIDE; x++)
                lowest[z][x] = MIN(lowest[z][x], heights[z + step][x]);
    }
    for (int z = reach; z < SIDE - reach; z++)
        for (int step = -reach; step <= reach; step++)
            for (int x = reach; x < SIDE - reach; x++)
                heights[z][x] = MIN(heights[z][x], lowest[z][x + step]);
}

/* Turns a field upside down. Missing chunks end up too high to count. */
static void invert(field heights, const struct stack_window *window)
{
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++)
            heights[z][x] = window->at[z / SECTION_SIDE][x / SECTION_SIDE] ? (int16_t)~heights[z][x]
                                                                           : INT16_MAX;
}

/* Levels whatever rises and is narrower than the square: a morphological opening. */
static void level_peaks(field heights, field from, int reach, const struct stack_window *window)
{
    memcpy(heights, from, sizeof(field));
    for (int round = 0; round < 2; round++) {
        erode(heights, reach);
        invert(heights, window);
    }
}

/* The cut goes down to the open air that the columns around have, or else to their floor. */
static void cut_column(struct slice *first, int x, int z, int ceiling, int floor)
{
    int tile = tile_at(x, z), row = z % SECTION_SIDE;
    unsigned bit = 1U << x % SECTION_SIDE;
    for (struct slice *slice = first->below; slice && slice->height > floor; slice = slice->below) {
        if (slice->height <= ceiling && plane_tile(&slice->air.open, tile)[row] & bit)
            return;
        plane_tile(&slice->cut, tile)[row] |= bit;
    }
}

void clefts_cut(struct slice *first, const struct stack_window *window)
{
    field ceilings, floors, wide_ceilings, wide_floors, blunt_floors;
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++)
            ceilings[z][x] = floors[z][x] = INT16_MAX;
    for (int tile = 0; tile < WINDOW_TILES; tile++)
        if (window->at[tile / 3][tile % 3])
            measure_tile(first, tile, ceilings, floors);
    level_peaks(wide_ceilings, ceilings, CLEFT_REACH, window);
    level_peaks(wide_floors, floors, CLEFT_REACH, window);
    level_peaks(blunt_floors, floors, FIN_REACH, window);
    erode(ceilings, FIN_REACH);
    /* Only what rises above a ceiling nearby is cut, so a tower or a bridge in the open stays. */
    for (int z = FIRST; z <= LAST; z++)
        for (int x = FIRST; x <= LAST; x++)
            if (floors[z][x] > wide_ceilings[z][x])
                cut_column(first, x, z, wide_ceilings[z][x], wide_floors[z][x]);
            else if (floors[z][x] > MAX(ceilings[z][x], blunt_floors[z][x]))
                cut_column(first, x, z, ceilings[z][x], blunt_floors[z][x]);
}
