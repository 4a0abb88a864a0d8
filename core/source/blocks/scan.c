/* Games' height maps can be missing or wrong, so each column is scanned from the top. */
#include "core/source/blocks/stack.h"

#include <sys/param.h>

enum {
    CLASSIC_ROCK_HEIGHT = 64
};

struct scan {
    struct stack *stack;
    int highest;
    bool notes_unknown;
    uint8_t stages[CHUNK_PIXELS];
    uint8_t pending[CHUNK_PIXELS]; /* These columns are not done. */
    size_t pending_count;
    unsigned pending_stages;

    /* The fields below describe the section that is being scanned. */
    const struct section_blocks *blocks;
    int base, top, bottom;     /* The last two are its layers that are within the heights. */
    int16_t sky[CHUNK_PIXELS]; /* In each column, there is only air from this layer up. */
    unsigned sky_ends;         /* Air ends these stages. */
    uint8_t ends[SECTION_CELLS + 1];
    uint16_t met[SECTION_CELLS + 1]; /* Each counts how often a type was met from the sky. */
};

/* The loops have no branches, so that the compiler vectorises them. */
static void find_sky(int16_t *restrict sky, const uint16_t *restrict cells, uint16_t air)
{
    memset(sky, 0, CHUNK_PIXELS * sizeof *sky);
    for (int16_t above = 1; above <= SECTION_SIDE; above++, cells += CHUNK_PIXELS)
        for (int column = 0; column < CHUNK_PIXELS; column++) {
            int16_t wanted = (int16_t)(above & -(cells[column] != air));
            sky[column] = (int16_t)MAX(sky[column], wanted);
        }
}

static void enter_section(struct scan *scan, const struct loaded_section *section, int y)
{
    static const uint16_t no_air = UINT16_MAX;
    const struct section_blocks *blocks = scan->blocks = &section->blocks;
    scan->base = y * SECTION_SIDE;
    scan->top = MIN(SECTION_SIDE - 1, scan->highest - scan->base);
    scan->bottom = MAX(0, scan->stack->rules->lowest - scan->base);
    uint16_t air = no_air;
    for (size_t i = blocks->types.count; i-- > 0;) {
        scan->ends[i] = blocks->types.items[i].ends;
        scan->met[i] = 0;
        air = blocks->types.items[i].state.is_air ? (uint16_t)i : air;
    }
    scan->sky_ends = air == no_air || section_is_uniform(section) ? ~0U : scan->ends[air];
    if (scan->sky_ends != ~0U)
        find_sky(scan->sky, blocks->cells, air);
}

/* Takes a column through the section. Returns its next stage, or -1 for an index beyond the
 * palette. */
static inline int descend(struct scan *scan, const uint16_t *cells, unsigned column)
{
    struct terrain *terrain = &scan->stack->terrain;
    int stage = scan->stages[column];
    int y = scan->sky_ends >> stage & 1 ? scan->top : MIN(scan->sky[column] - 1, scan->top);
    for (; stage != STAGE_DONE; y--) {
        unsigned index = 0, bit = 1U << stage;
        while (y >= scan->bottom && !(scan->ends[index = cells[y * CHUNK_PIXELS + column]] & bit))
            y--;
        if (y < scan->bottom)
            return scan->base < terrain_floor(terrain, column, stage) ? STAGE_DONE : stage;
        if (index + 1 == scan->blocks->types.count)
            return -1;
        struct material material = scan->blocks->types.items[index].material;
        scan->met[index] += stage == STAGE_IN_SKY;
        if (stage == STAGE_IN_ROOF)
            stage = STAGE_IN_SKY;
        else if (stage != STAGE_IN_SKY || material.kind != MATERIAL_CLEAR)
            stage = terrain_meet(terrain, column, stage, material, scan->base + y);
    }
    return stage;
}

static bool scan_columns(struct scan *scan, const uint16_t *cells)
{
    size_t kept = 0, pending = scan->pending_count;
    unsigned stages = 0;
    for (size_t i = 0; i < pending; i++) {
        unsigned column = scan->pending[i];
        int stage = descend(scan, cells, column);
        if (stage < 0)
            return false;
        scan->stages[column] = stage;
        scan->pending[kept] = column;
        kept += stage != STAGE_DONE;
        stages |= 1U << stage;
    }
    scan->pending_count = kept;
    scan->pending_stages = stages;
    return true;
}

static void leave_section(struct scan *scan)
{
    for (size_t i = 0; i < scan->blocks->types.count; i++) {
        const struct block_type *type = &scan->blocks->types.items[i];
        scan->stack->has_land |= scan->met[i] && type->material.kind != MATERIAL_CLEAR;
        if (scan->met[i] && type->material.is_unknown && scan->notes_unknown)
            colors_note_unknown(scan->stack->rules->colors, type->state.name, type->state.length,
                                scan->met[i]);
    }
}

/* Scans the columns that have no colour yet. */
static bool scan_down(struct scan *scan, enum column_stage stage, struct fault *err)
{
    static const uint16_t uniform[SECTION_CELLS];
    struct stack *stack = scan->stack;
    scan->pending_count = 0;
    scan->pending_stages = 1U << stage;
    memset(scan->stages, stage, sizeof scan->stages);
    for (int column = 0; column < CHUNK_PIXELS; column++) {
        scan->pending[scan->pending_count] = column;
        scan->pending_count += stack->terrain.tops[column] == NO_HEIGHT;
    }
    int bottom = MAX(stack->bottom, stack->rules->lowest >> 4);
    for (int y = MIN(stack->top, scan->highest >> 4); y >= bottom && scan->pending_count; y--) {
        const struct loaded_section *section = stack_section(stack, y, err);
        if (!section)
            return false;
        if (!(section->ends & scan->pending_stages))
            continue;
        enter_section(scan, section, y);
        if (!scan_columns(scan, section_is_uniform(section) ? uniform : section->blocks.cells))
            return fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
        leave_section(scan);
    }
    return true;
}

/* Classic water that has no bed is as deep as the blocks go. */
static void end_classic_water(const struct scan *scan)
{
    struct stack *stack = scan->stack;
    int floor = MAX(stack->bottom * SECTION_SIDE, stack->rules->lowest) - 1;
    for (size_t i = 0; i < scan->pending_count; i++) {
        int16_t *ground = &stack->terrain.grounds[scan->pending[i]];
        if (scan->stages[scan->pending[i]] == STAGE_IN_WATER)
            *ground = (int16_t)MAX(*ground, floor);
    }
}

/* A column that is rock from the roof to the floor is dark, as walls are on a plan. The classic
 * style shows the rock halfway down instead. */
static bool fill_solid_columns(struct scan *scan, struct fault *err)
{
    if (!scan->stack->rules->is_natural) {
        scan->highest = MIN(scan->highest, CLASSIC_ROCK_HEIGHT);
        scan->notes_unknown = false;
        return scan_down(scan, STAGE_IN_SKY, err);
    }
    for (size_t i = 0; i < scan->pending_count; i++)
        if (scan->stages[scan->pending[i]] == STAGE_IN_ROOF)
            scan->stack->terrain.columns[scan->pending[i]].color = SOLID_ROCK;
    return true;
}

static void note_solid_columns(const struct scan *scan)
{
    for (int column = 0; column < CHUNK_PIXELS; column++)
        scan->stack->solid[column / SECTION_SIDE] |= (scan->stages[column] == STAGE_IN_ROOF)
                                                     << column % SECTION_SIDE;
}

bool stack_scan(struct stack *stack, bool notes_unknown, struct fault *err)
{
    const struct block_rules *rules = stack->rules;
    struct scan scan;
    scan.stack = stack;
    scan.highest = rules->highest;
    scan.notes_unknown = notes_unknown;
    stack->has_land = false;
    terrain_begin(&stack->terrain);
    bool starts_in_roof = rules->has_roof && stack->top >= rules->highest >> 4;
    bool ok = scan_down(&scan, starts_in_roof ? STAGE_IN_ROOF : STAGE_IN_SKY, err);
    memset(stack->solid, 0, sizeof stack->solid);
    stack->starts_in_roof = starts_in_roof;
    if (starts_in_roof)
        note_solid_columns(&scan);
    if (ok && !rules->is_natural)
        end_classic_water(&scan);
    ok = ok && (!starts_in_roof || fill_solid_columns(&scan, err));
    if (!rules->has_geometry)
        stack_clear(stack);
    return ok;
}
