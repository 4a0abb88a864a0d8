#include "core/source/blocks/shell.h"

#include "core/source/blocks/volume.h"
#include "core/source/natural/blend.h"

#define MIDDLE_BITS ((row_bits)UINT16_MAX << SECTION_SIDE)

enum {
    SOUTH_FIRST = CHUNK_PIXELS - CHUNK_SIDE /* XOR turns a terrain's place into a chunk's. */
};

static const int8_t steps_east[SIDE_COUNT] = {[SIDE_WEST] = -1, [SIDE_EAST] = 1},
                    steps_south[SIDE_COUNT] = {[SIDE_SOUTH] = 1, [SIDE_NORTH] = -1};

struct finding {
    bool has_roof, is_near_roof;
    struct blend blend;
    struct geometry *geometry;
    LIST(struct shell_block) blocks;
};

/* For each side, this has the cells of a row whose neighbour there is of some sort. */
struct touches {
    row_bits by_side[SIDE_COUNT], any;
};

enum sort {
    SORT_AIR = 1,
    SORT_WET = 2,
    SORT_CUT = 4
};

static inline row_bits cells_of(struct slice *slice, int z, unsigned sorts)
{
    return (sorts & SORT_AIR ? slice->air[z] : 0) |
           (sorts & SORT_WET ? core_row(slice, z)->wet : 0) |
           (sorts & SORT_CUT ? core_row(slice, z)->cut : 0);
}

static inline __attribute__((always_inline)) struct touches
touches_of(struct slice *slice, int z, unsigned sorts, unsigned sorts_above)
{
    row_bits own = cells_of(slice, z, sorts);
    struct touches touches = {.by_side = {own << 1, own >> 1, cells_of(slice, z + 1, sorts),
                                          cells_of(slice, z - 1, sorts),
                                          slice->below ? cells_of(slice->below, z, sorts) : 0,
                                          cells_of(slice->above, z, sorts_above)}};
    const row_bits *by = touches.by_side;
    touches.any = by[0] | by[1] | by[2] | by[3] | by[4] | by[5];
    return touches;
}

static inline unsigned faces_at(const struct touches *touches, unsigned x)
{
    unsigned faces = 0;
#pragma GCC unroll 6
    for (int side = 0; side < SIDE_COUNT; side++)
        faces |= (touches->by_side[side] >> x & 1) << side;
    return faces;
}

/* Where the game has generated nothing, only the ground beneath shows. */
static inline struct touches open_touches(struct slice *slice, int z)
{
    return touches_of(slice, z, SORT_AIR | SORT_WET, SORT_AIR | SORT_WET | SORT_CUT);
}

/* Two slabs or carpets side by side hide each other's edges. */
static bool hides_edge(const struct body *body, const struct body *other, int side)
{
    enum shape shape = look_shape(body->look);
    return side < SIDE_DOWN && (shape == SHAPE_SLAB || shape == SHAPE_CARPET) &&
           body->look >> 24 == other->look >> 24;
}

static void look_through_gaps(struct slice *slice, int x, int z, const struct body *body)
{
    for (unsigned gaps = body->gaps; gaps; gaps &= gaps - 1) {
        int side = __builtin_ctz(gaps);
        struct slice *other = side == SIDE_UP     ? slice->above
                              : side == SIDE_DOWN ? slice->below
                                                  : slice;
        unsigned east = x + steps_east[side], south = z + steps_south[side];
        if (!other || east / SECTION_SIDE != 1 || south / SECTION_SIDE != 1)
            continue;
        const struct core_row *row = core_row(other, (int)south);
        bool is_surface = side == SIDE_DOWN && !((core_row(slice, z)->wet | row->wet) >> east & 1);
        if (!((row->drawn & ~(is_surface ? 0 : row->water)) >> east & 1) ||
            hides_edge(body, &type_at(other, east, south)->body, side))
            continue;
        uint8_t *faces = &other->glimpsed_faces[(south & 15) * SECTION_SIDE + (east & 15)];
        *faces = (other->glimpsed[south & 15] >> (east & 15) & 1 ? *faces : 0) | 1 << (side ^ 1);
        other->glimpsed[south & 15] |= 1 << (east & 15);
    }
}

/* A block like a slab shows its neighbours if one can look into its cell. That goes no further. */
static void find_glimpses(struct slice *slice)
{
    for (int z = SECTION_SIDE - 1; z <= 2 * SECTION_SIDE; z++) {
        row_bits cells =
            core_row(slice, z)->partial & ~slice->air[z] & (MIDDLE_BITS << 1 | MIDDLE_BITS >> 1);
        if (!cells)
            continue;
        struct touches touches = open_touches(slice, z);
        for (cells &= touches.any; cells; cells &= cells - 1) {
            int x = __builtin_ctzll(cells);
            const struct body *body = &type_at(slice, x, z)->body;
            if (faces_at(&touches, x) & body->gaps)
                look_through_gaps(slice, x, z, body);
        }
    }
}

static unsigned joins_of(const struct slice *slice, unsigned x, unsigned z)
{
    enum {
        JOINED = 1 << SHAPE_CUBE | 1 << SHAPE_TURF | 1 << SHAPE_GLASS | 1 << SHAPE_STAIRS |
                 1 << SHAPE_FENCE | 1 << SHAPE_WALL | 1 << SHAPE_PANE
    };
    unsigned joins = 0;
    for (int side = 0; side < SIDE_DOWN; side++) {
        const struct block_type *type = type_at(slice, x + steps_east[side], z + steps_south[side]);
        if (type && type->body.traits >> TRAIT_DRAWN & 1)
            joins |= (JOINED >> look_shape(type->body.look) & 1) << side;
    }
    return joins;
}

static inline void add_block(struct finding *finding, const struct slice *slice, unsigned x,
                             unsigned z, unsigned faces, bool is_sealed)
{
    const struct block_type *type = type_at(slice, x, z);
    unsigned place = (z & 15) * SECTION_SIDE + (x & 15), column = place ^ SOUTH_FIRST;
    block_look look = type->body.look;
    enum shape shape = look_shape(look);
    if (is_sealed)
        look = look_of(SOLID_ROCK, SHAPE_CUBE, 0);
    else if (type->body.tint)
        look = color_tinted(look, blend_tint(&finding->blend, type->body.tint, place));
    if (!is_sealed && shape >= SHAPE_FENCE && shape <= SHAPE_PANE)
        look = look_of(look, shape, joins_of(slice, x, z));
    /* Heights are those of what the map from above shows. */
    if (!finding->geometry->heights[column] && (type->material.kind != MATERIAL_CLEAR || is_sealed))
        finding->geometry->heights[column] = height_of_whole(slice->height + 1);
    if (finding->blocks.count == finding->blocks.capacity)
        finding->blocks.items = list_grow(finding->blocks.items, finding->blocks.count,
                                          &finding->blocks.capacity, sizeof *finding->blocks.items);
    finding->blocks.items[finding->blocks.count++] = (struct shell_block){
        look, (int16_t)slice->height, column, shape >= SHAPE_PLANT ? ALL_SIDES : faces};
}

static void add_row(struct finding *finding, struct slice *slice, int z)
{
    const struct core_row *row = core_row(slice, z);
    struct touches open = finding->has_roof
                              ? touches_of(slice, z, SORT_AIR | SORT_WET, SORT_AIR | SORT_WET)
                              : open_touches(slice, z);
    struct touches cut = {0};
    if (finding->is_near_roof)
        cut = touches_of(slice, z, SORT_CUT, SORT_CUT);
    row_bits glimpsed = (row_bits)slice->glimpsed[z & 15] << SECTION_SIDE;
    row_bits seen = open.any | glimpsed | slice->air[z];
    for (row_bits cells = row->drawn & ~row->water & (seen | cut.any) & MIDDLE_BITS; cells;
         cells &= cells - 1) {
        unsigned x = __builtin_ctzll(cells), faces = faces_at(&open, x);
        if (glimpsed >> x & 1)
            faces |= slice->glimpsed_faces[(z & 15) * SECTION_SIDE + (x & 15)];
        if (cut.any)
            faces |= faces_at(&cut, x);
        /* What only the missing roof lays bare is plain rock, whatever ore it may be. */
        add_block(finding, slice, x, z, faces, !(seen >> x & 1));
    }
    if (!(row->water & MIDDLE_BITS))
        return;
    struct touches air = touches_of(slice, z, SORT_AIR, SORT_AIR | SORT_CUT);
    for (row_bits cells = row->water & (air.any | glimpsed) & MIDDLE_BITS; cells;
         cells &= cells - 1) {
        unsigned x = __builtin_ctzll(cells);
        add_block(finding, slice, x, z, faces_at(&air, x) | (glimpsed >> x & 1) << SIDE_UP, false);
    }
}

void shell_find(const struct stack_window *window, const struct neighbourhood *around,
                struct geometry *geometry)
{
    struct finding finding;
    finding.has_roof = window->at[1][1]->rules->has_roof;
    finding.is_near_roof = false;
    for (int i = 0; i < 9; i++)
        finding.is_near_roof |=
            window->at[i / 3][i % 3] && window->at[i / 3][i % 3]->rules->has_roof;
    finding.geometry = geometry;
    finding.blocks.count = 0;
    finding.blocks.capacity = (size_t)8 * CHUNK_PIXELS;
    finding.blocks.items = allocate(finding.blocks.capacity * sizeof *finding.blocks.items);
    blend_prepare(&finding.blend, around);
    struct slice *first = volume_new(window);
    for (struct slice *slice = first->below; slice; slice = slice->below)
        find_glimpses(slice);
    for (struct slice *slice = first->below;
         slice && finding.blocks.count + CHUNK_PIXELS <= SHELL_BLOCKS_MAX; slice = slice->below)
        for (int z = SECTION_SIDE; z < 2 * SECTION_SIDE; z++)
            if (core_row(slice, z)->drawn & MIDDLE_BITS)
                add_row(&finding, slice, z);
    volume_free(first);
    geometry->shell = shell_of_blocks(finding.blocks.items, finding.blocks.count);
    free(finding.blocks.items);
}
