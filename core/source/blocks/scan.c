/* Games' height maps can be missing or wrong, so each column is scanned from the top. */
#include "core/source/blocks/stack.h"

#include "core/base/wide.h"

#include <sys/param.h>

enum {
    CLASSIC_ROCK_HEIGHT = 64,
    STAGE_COUNT = STAGE_IN_ROOF + 1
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
    int base;
    unsigned layers; /* It has a bit for each layer that is within the heights. */
    uint8_t ends[SECTION_CELLS];
    /* For a stage, each column has a bit for the layers that end it. */
    uint16_t endings[STAGE_COUNT][CHUNK_PIXELS];
    unsigned known_stages;
    uint16_t met[SECTION_CELLS + 1]; /* Each counts how often a type was met from the sky. */
};

static void enter_section(struct scan *scan, const struct loaded_section *section, int y)
{
    scan->blocks = &section->blocks;
    scan->base = y * SECTION_SIDE;
    int top = MIN(SECTION_SIDE - 1, scan->highest - scan->base),
        bottom = MAX(0, scan->stack->rules->lowest - scan->base);
    scan->layers = ((2U << top) - 1) >> bottom << bottom;
    scan->known_stages = 0;
    section_find_ends(section, scan->ends);
    memset(scan->met, 0, section->blocks.types.count * sizeof *scan->met);
}

/* The loop has no branches, so that the compiler vectorises it. */
static void find_endings(uint16_t *restrict endings, const uint8_t *restrict ends, uint8_t bit)
{
    for (int column = 0; column < CHUNK_PIXELS; column++) {
        uint8_t lower = 0, upper = 0;
#pragma GCC unroll 8
        for (int y = 0; y < 8; y++) {
            lower |= ends[y * CHUNK_PIXELS + column] & bit ? 1 << y : 0;
            upper |= ends[(y + 8) * CHUNK_PIXELS + column] & bit ? 1 << y : 0;
        }
        endings[column] = (uint16_t)(lower | upper << 8);
    }
}

static inline const uint16_t *endings_of(struct scan *scan, int stage)
{
    if (!(scan->known_stages >> stage & 1)) {
        find_endings(scan->endings[stage], scan->ends, 1 << stage);
        scan->known_stages |= 1U << stage;
    }
    return scan->endings[stage];
}

/* Takes a column to the next block that ends its stage, and leaves in `layers` those beneath it.
 * They are none, and the stage stays, if the section has no such block. Returns the next stage, or
 * -1 for an index beyond the palette. */
static inline int step(struct scan *scan, const uint16_t *cells, unsigned column, int stage,
                       unsigned *layers)
{
    unsigned ending = *layers & endings_of(scan, stage)[column];
    *layers = 0;
    if (!ending)
        return stage;
    int y = 31 - __builtin_clz(ending);
    *layers = scan->layers & ((1U << y) - 1);
    unsigned index = cells[y * CHUNK_PIXELS + column];
    if (index + 1 == scan->blocks->types.count)
        return -1;
    struct material material = scan->blocks->types.items[index].material;
    scan->met[index] += stage == STAGE_IN_SKY;
    if (stage == STAGE_IN_ROOF || (stage == STAGE_IN_SKY && material.kind == MATERIAL_CLEAR))
        return STAGE_IN_SKY;
    return terrain_meet(&scan->stack->terrain, column, stage, material, scan->base + y);
}

/* Takes a column through the section. Each of the commonest stages gets code of its own. */
static inline int descend(struct scan *scan, const uint16_t *cells, unsigned column)
{
    int stage = scan->stages[column];
    unsigned layers = scan->layers;
    while (layers && stage >= 0 && stage != STAGE_DONE)
        stage = stage == STAGE_IN_SKY        ? step(scan, cells, column, STAGE_IN_SKY, &layers)
                : stage == STAGE_IN_WATER    ? step(scan, cells, column, STAGE_IN_WATER, &layers)
                : stage == STAGE_UNDER_COVER ? step(scan, cells, column, STAGE_UNDER_COVER, &layers)
                                             : step(scan, cells, column, stage, &layers);
    return scan->base < terrain_floor(&scan->stack->terrain, column, stage) ? STAGE_DONE : stage;
}

static bool scan_columns(struct scan *restrict scan, const uint16_t *cells)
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

WIDE static bool scan_columns_wide(struct scan *scan, const uint16_t *cells)
{
    return scan_columns(scan, cells);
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
        const uint16_t *cells = section_is_uniform(section) ? uniform : section->blocks.cells;
        if (!(can_run_wide() ? scan_columns_wide : scan_columns)(scan, cells))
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
