#include "core/source/blocks/volume.h"

#include "core/base/wide.h"

#include <sys/param.h>

enum {
    AIR_STEPS = 15,
    /* Open water reaches this far sideways, so that the bed goes on under a boat or a pier. */
    WATER_STEPS = 2,
    SLICES_PER_BLOCK = 16
};

#define each_tile(tile, tiles)                                                                     \
    for (unsigned left_ = (tiles), tile; left_ && ((tile) = __builtin_ctz(left_), true);           \
         left_ &= left_ - 1)

typedef uint16_t tile_vector
    __attribute__((vector_size(SECTION_SIDE * sizeof(uint16_t)), aligned(2), may_alias));

#define TILE(rows) (*(tile_vector *)(rows))

struct volume {
    struct stack *stacks[WINDOW_TILES];
    bool is_luanti, has_roof;
    struct slice *first, *last;
    int slices, next_height, lowest;
    int empty_sections; /* So many in a row have had nothing in any chunk. */
    struct loaded_section *sections[WINDOW_TILES];
    /* These hold just above the next slice. */
    uint16_t sky[WINDOW_TILES][SECTION_SIDE], roof[WINDOW_TILES][SECTION_SIDE];
    unsigned sky_tiles;
};

static const struct layer_traits closed_layer;

/* Returns whether the sections have no blocks. */
static bool enter_sections(struct volume *volume, int y)
{
    bool is_empty = true;
    for (int tile = 0; tile < WINDOW_TILES; tile++) {
        struct stack *stack = volume->stacks[tile];
        struct fault ignored;
        /* What lies below a Luanti column is not generated, and is no way for the sky. */
        bool is_closed = !stack || (y < stack->bottom && volume->is_luanti);
        volume->sections[tile] = is_closed ? NULL : stack_section(stack, y, &ignored);
        is_empty &= !stack || (volume->sections[tile] && section_is_air(volume->sections[tile]));
    }
    return is_empty;
}

/* Passes over the empty sections that no spread can tell from their neighbours. */
static bool find_next_slice(struct volume *volume)
{
    bool is_first = volume->last == volume->first;
    for (; volume->next_height >= volume->lowest;
         volume->next_height = (volume->next_height | 15) - 16) {
        if (!is_first && (volume->next_height & 15) != 15)
            return true;
        bool is_empty = enter_sections(volume, volume->next_height >> 4) && !volume->has_roof;
        volume->empty_sections = is_empty ? volume->empty_sections + 1 : 0;
        if (!is_empty || (!is_first && volume->empty_sections <= 2))
            return true;
    }
    return false;
}

static const struct layer_traits *traits_at(struct volume *volume, int tile, int height)
{
#define WHOLE_ROWS                                                                                 \
    {                                                                                              \
        [0 ... SECTION_SIDE - 1] = UINT16_MAX                                                      \
    }
    static const struct layer_traits cut = {
        {[TRAIT_AIRY] = WHOLE_ROWS, [TRAIT_WATERY] = WHOLE_ROWS},
        1 << TRAIT_AIRY | 1 << TRAIT_WATERY};
    if (!volume->sections[tile])
        return &closed_layer;
    const struct stack *stack = volume->stacks[tile];
    /* A column that is rock from the roof to the floor is cut halfway down, or it would hide the
     * rest. */
    if (stack->starts_in_roof &&
        height <= (MAX(stack->rules->lowest, 0) + stack->rules->highest) / 2)
        TILE(volume->roof[tile]) &= ~TILE(stack->solid);
    return height > stack->rules->highest ? &cut
                                          : section_traits(volume->sections[tile], height & 15);
}

static void fill_tile(struct volume *volume, struct slice *slice, int tile)
{
    slice->sections[tile] = volume->sections[tile];
    const struct layer_traits *traits = slice->traits[tile] =
        traits_at(volume, tile, slice->height);
    unsigned bit = 1U << tile;
    if (!(volume->sky_tiles & bit) && !(traits->any & (1 << TRAIT_AIRY | 1 << TRAIT_WATERY)))
        return;
    tile_vector airy = TILE(traits->of[TRAIT_AIRY]), watery = TILE(traits->of[TRAIT_WATERY]);
    tile_vector air = airy & ~watery, roof = TILE(volume->roof[tile]) &= ~air;
    tile_vector sky = TILE(volume->sky[tile]) &= airy | roof;
    TILE(plane_tile(&slice->air.open, tile)) = air & sky;
    TILE(plane_tile(&slice->air.closed, tile)) = air & ~sky;
    TILE(plane_tile(&slice->water.closed, tile)) = watery & ~airy & ~roof;
    TILE(plane_tile(&slice->cut, tile)) = sky & ~air;
    slice->air.fresh_tiles |= volume->sky_tiles & bit;
    slice->air.closed_tiles |= rows_have_any(plane_tile(&slice->air.closed, tile)) << tile;
    slice->water.closed_tiles |= (traits->any >> TRAIT_WATERY & 1) << tile;
    volume->sky_tiles &= ~(!rows_have_any(volume->sky[tile]) << tile);
}

static struct slice *add_slice(struct volume *volume)
{
    bool starts_block = volume->slices++ % SLICES_PER_BLOCK == 0;
    struct slice *slice =
        starts_block ? allocate(SLICES_PER_BLOCK * sizeof *slice) : volume->last + 1;
    memset(slice, 0, sizeof *slice);
    slice->starts_block = starts_block;
    slice->above = volume->last;
    if (volume->last)
        volume->last->below = slice;
    return volume->last = slice;
}

/* Such slices at the top need not be made. */
static bool is_all_sky(struct volume *volume)
{
    unsigned traits = 0;
    for (int tile = 0; tile < WINDOW_TILES && !volume->has_roof; tile++)
        if (volume->stacks[tile])
            traits |= volume->sections[tile] ? traits_at(volume, tile, volume->next_height)->any
                                             : 1 << TRAIT_DRAWN;
    return traits == 1 << TRAIT_AIRY;
}

/* Returns false at the bottom of the world. */
static bool deepen(struct volume *volume)
{
    if (!find_next_slice(volume))
        return false;
    while (volume->last == volume->first && volume->next_height & 15 &&
           volume->next_height > volume->lowest && is_all_sky(volume))
        volume->next_height--;
    struct slice *slice = add_slice(volume);
    slice->height = volume->next_height--;
    for (int tile = 0; tile < WINDOW_TILES; tile++)
        fill_tile(volume, slice, tile);
    return true;
}

/* Whatever is open has two slices beneath it: one may have gaps, which show the other. */
static void deepen_under(struct volume *volume, const struct slice *slice)
{
    while ((!slice->below || !slice->below->below) && deepen(volume))
        continue;
}

/* Gives the closed cells that lie beside one of `beside`, or over or under one of the others. */
static inline bool find_opening(uint16_t *restrict opening, const struct medium *medium, int tile,
                                const struct plane *beside, const struct plane *one,
                                const struct plane *other)
{
    const uint16_t *own = plane_tile(beside, tile);
    tile_vector around = TILE(own) << 1 | TILE(tile_beside(beside, tile, -1)) >> 15 |
                         TILE(own) >> 1 | TILE(tile_beside(beside, tile, 1)) << 15 | TILE(own - 1) |
                         TILE(own + 1);
    TILE(opening) = TILE(plane_tile(&medium->closed, tile)) &
                    (around | TILE(plane_tile(one, tile)) | TILE(plane_tile(other, tile)));
    return rows_have_any(opening);
}

/* Opens what the slice was about to. */
static void open_cells(struct slice *slice, struct medium *medium)
{
    each_tile(tile, slice->opening_tiles)
    {
        uint16_t *closed = plane_tile(&medium->closed, tile);
        tile_vector cells = TILE(plane_tile(&slice->open, tile));
        TILE(plane_tile(&medium->open, tile)) |= cells;
        TILE(closed) &= ~cells;
        medium->closed_tiles &= ~(!rows_have_any(closed) << tile);
    }
    medium->fresh_tiles = slice->opening_tiles;
    slice->opening_tiles = 0;
}

static unsigned tiles_around(unsigned tiles)
{
    return tiles | (tiles << 1 & 0666) | (tiles >> 1 & 0333) | tiles << 3 | tiles >> 3;
}

/* Returns whether the step opened anything. */
static bool spread_air(struct volume *volume)
{
    for (struct slice *slice = volume->first->below; slice; slice = slice->below) {
        const struct medium *above = &slice->above->air,
                            *below = slice->below ? &slice->below->air : above;
        unsigned near =
            tiles_around(slice->air.fresh_tiles) | above->fresh_tiles | below->fresh_tiles;
        each_tile(tile, slice->air.closed_tiles & near) slice->opening_tiles |=
            find_opening(plane_tile(&slice->open, tile), &slice->air, (int)tile, &slice->air.open,
                         &above->open, &below->open)
            << tile;
    }
    const struct slice *deepest = NULL;
    for (struct slice *slice = volume->first->below; slice; slice = slice->below) {
        deepest = slice->opening_tiles ? slice : deepest;
        open_cells(slice, &slice->air);
    }
    if (deepest)
        deepen_under(volume, deepest);
    return deepest;
}

static void unite(struct plane *restrict both, const struct plane *one, const struct plane *other)
{
    for (int tile = 0; tile < WINDOW_TILES; tile++)
        TILE(plane_tile(both, tile)) = TILE(plane_tile(one, tile)) | TILE(plane_tile(other, tile));
}

/* Water is open where it touches open air, and straight down from there. */
static void find_open_water(struct volume *volume)
{
    static const struct plane nothing;
    struct plane falling = nothing; /* It has the air of the slice above too. */
    for (struct slice *slice = volume->first->below; slice; slice = slice->below) {
        struct medium *water = &slice->water;
        each_tile(tile, water->closed_tiles) slice->opening_tiles |=
            find_opening(plane_tile(&slice->open, tile), water, (int)tile, &slice->air.open,
                         &falling, &slice->above->cut)
            << tile;
        if (slice->opening_tiles)
            deepen_under(volume, slice);
        open_cells(slice, water);
        if (slice->below && slice->below->water.closed_tiles)
            unite(&falling, &slice->air.open, &water->open);
        for (int step = 0; step < WATER_STEPS; step++) {
            each_tile(tile, water->closed_tiles & tiles_around(water->fresh_tiles))
                slice->opening_tiles |= find_opening(plane_tile(&slice->open, tile), water,
                                                     (int)tile, &water->open, &nothing, &nothing)
                                        << tile;
            open_cells(slice, water);
        }
        unite(&slice->open, &slice->air.open, &water->open);
    }
}

static void enter_window(struct volume *volume, const struct stack_window *window)
{
    int top = INT16_MIN, bottom = INT16_MAX;
    for (int tile = 0; tile < WINDOW_TILES; tile++) {
        const struct stack *stack = volume->stacks[tile] = window->at[tile / 3][tile % 3];
        if (!stack)
            continue;
        volume->sky_tiles |= 1U << tile;
        memset(volume->sky[tile], 0xff, sizeof volume->sky[tile]);
        memset(volume->roof[tile], stack->starts_in_roof ? 0xff : 0, sizeof volume->roof[tile]);
        volume->has_roof |= stack->rules->has_roof;
        if (stack->bottom <= stack->top) {
            top = MAX(top, MIN((stack->top + 1) * SECTION_SIDE - 1, stack->rules->highest));
            bottom = MIN(bottom, stack->bottom);
        }
    }
    const struct block_rules *rules = window->at[1][1]->rules;
    volume->is_luanti = rules->game == GAME_LUANTI;
    volume->next_height = MIN(top, INT16_MAX - 1);
    /* One slice more shows the underside of what floats. */
    volume->lowest = MAX(bottom * SECTION_SIDE - 1, rules->lowest);
}

static struct slice *find_volume(const struct stack_window *window)
{
    struct volume volume = {0};
    enter_window(&volume, window);
    volume.first = add_slice(&volume);
    memset(&volume.first->cut, 0xff, sizeof volume.first->cut);
    for (int tile = 0; tile < WINDOW_TILES; tile++)
        volume.first->traits[tile] = &closed_layer;
    while (deepen(&volume) && volume.sky_tiles)
        continue;
    deepen(&volume);
    for (int step = 0; step < AIR_STEPS && spread_air(&volume); step++)
        continue;
    find_open_water(&volume);
    return volume.first;
}

WIDE static struct slice *find_volume_wide(const struct stack_window *window)
{
    return find_volume(window);
}

struct slice *volume_new(const struct stack_window *window)
{
    return can_run_wide() ? find_volume_wide(window) : find_volume(window);
}

void volume_free(struct slice *first)
{
    for (struct slice *block = first, *slice = first; block;) {
        slice = slice->below;
        if (slice && !slice->starts_block)
            continue;
        free(block);
        block = slice;
    }
}
