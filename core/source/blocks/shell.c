#include "core/source/blocks/shell.h"

#include "core/base/wide.h"
#include "core/source/blocks/clefts.h"
#include "core/source/natural/blend.h"

#include <sys/param.h>

/* It is lighter than on the flat map, or walls in shadow would be black. */
#define CUT_ROCK COLOR_OF_HEX(0x4c2a2c)

enum {
    WORD_CELLS = 64,
    SOUTH_FIRST = CHUNK_PIXELS - CHUNK_SIDE /* XOR turns a terrain's place into a chunk's. */
};

static const int8_t steps_east[SIDE_COUNT] = {[SIDE_WEST] = -1, [SIDE_EAST] = 1},
                    steps_south[SIDE_COUNT] = {[SIDE_SOUTH] = 1, [SIDE_NORTH] = -1};

struct finding {
    bool has_roof, is_near_roof;
    struct blend blend;
    pixel *heights;
    LIST(struct shell_block) blocks;
};

/* For each side, this has the cells of a tile whose neighbour there is in some plane. */
struct touches {
    uint16_t by_side[SIDE_COUNT][SECTION_SIDE], any[SECTION_SIDE];
};

static const struct plane *plane_in(const struct slice *slice, size_t offset)
{
    static const struct plane nothing;
    return slice ? (const struct plane *)((const char *)slice + offset) : &nothing;
}

#define PLANE(name) offsetof(struct slice, name)

/* With `sees_cut`, the cut above counts too: the ground shows under what is not generated. */
static void find_touches(struct touches *restrict touches, const struct slice *slice, int tile,
                         size_t plane, bool sees_cut)
{
    const uint16_t *own = plane_tile(plane_in(slice, plane), tile),
                   *west = tile_beside(plane_in(slice, plane), tile, -1),
                   *east = tile_beside(plane_in(slice, plane), tile, 1),
                   *below = plane_tile(plane_in(slice->below, plane), tile),
                   *above = plane_tile(plane_in(slice->above, plane), tile),
                   *cut = sees_cut ? plane_tile(plane_in(slice->above, PLANE(cut)), tile) : above;
    struct touches found;
    for (int row = 0; row < SECTION_SIDE; row++) {
        uint16_t any = found.by_side[SIDE_WEST][row] = (uint16_t)(own[row] << 1) | west[row] >> 15;
        any |= found.by_side[SIDE_EAST][row] = own[row] >> 1 | (uint16_t)(east[row] << 15);
        any |= found.by_side[SIDE_SOUTH][row] = own[row + 1];
        any |= found.by_side[SIDE_NORTH][row] = own[row - 1];
        any |= found.by_side[SIDE_DOWN][row] = below[row];
        any |= found.by_side[SIDE_UP][row] = above[row] | cut[row];
        found.any[row] = any;
    }
    *touches = found;
}

/* Only `cells` are taken from `more`. */
static void add_touches(struct touches *restrict touches,
                        const uint16_t (*restrict more)[SECTION_SIDE],
                        const uint16_t *restrict cells)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int row = 0; row < SECTION_SIDE; row++) {
            touches->by_side[side][row] |= more[side][row] & cells[row];
            touches->any[row] |= more[side][row] & cells[row];
        }
}

/* A word is four rows, so that a loop over cells ends less often. */
static inline uint64_t word_at(const uint16_t *rows, unsigned first_place)
{
    uint64_t word;
    memcpy(&word, rows + first_place / SECTION_SIDE, sizeof word);
    return word;
}

static inline unsigned faces_at(const struct touches *touches, unsigned place)
{
    unsigned faces = 0;
#pragma GCC unroll 6
    for (int side = SIDE_COUNT - 1; side >= 0; side--)
        faces = 2 * faces +
                (word_at(touches->by_side[side], place & -WORD_CELLS) >> place % WORD_CELLS & 1);
    return faces;
}

/* Two slabs or carpets side by side hide each other's edges. */
static bool hides_edge(const struct body *body, const struct body *other, int side)
{
    enum shape shape = look_shape(body->look);
    return side < SIDE_DOWN && (shape == SHAPE_SLAB || shape == SHAPE_CARPET) &&
           body->look >> 24 == other->look >> 24;
}

/* x and z count from the window's north-west. */
static void look_through_gaps(struct slice *slice, unsigned x, unsigned z, const struct body *body)
{
    for (unsigned gaps = body->gaps; gaps; gaps &= gaps - 1) {
        int side = __builtin_ctz(gaps);
        struct slice *other = side == SIDE_UP     ? slice->above
                              : side == SIDE_DOWN ? slice->below
                                                  : slice;
        unsigned east = x + steps_east[side] - SECTION_SIDE,
                 south = z + steps_south[side] - SECTION_SIDE;
        if (!other || (east | south) >= SECTION_SIDE)
            continue;
        const struct layer_traits *traits = other->traits[MIDDLE_TILE];
        /* Water shows only as a surface, beneath the block. */
        unsigned hidden = side == SIDE_DOWN ? plane_tile(&other->water.open, MIDDLE_TILE)[south]
                                            : traits->of[TRAIT_WATERY][south];
        if ((traits->of[TRAIT_DRAWN][south] & ~hidden) >> east & 1 &&
            !hides_edge(body, &type_at(other, east + SECTION_SIDE, south + SECTION_SIDE)->body,
                        side))
            other->glimpsed[side ^ 1][south] |= 1 << east;
    }
}

/* A block like a slab shows its neighbours if one can look into its cell. That goes no further. */
static void find_glimpses(struct slice *slice)
{
    /* These are the cells in and beside the middle tile. */
    static const struct {
        int tile, first_row, last_row;
        unsigned bits;
    } parts[] = {{MIDDLE_TILE, 0, 15, 0xffff},
                 {1, 15, 15, 0xffff},
                 {7, 0, 0, 0xffff},
                 {3, 0, 15, 0x8000},
                 {5, 0, 15, 1}};
    for (size_t i = 0; i < COUNT(parts); i++) {
        int tile = parts[i].tile;
        const struct layer_traits *traits = slice->traits[tile];
        if (!(traits->any >> TRAIT_PARTIAL & 1))
            continue;
        struct touches open;
        find_touches(&open, slice, tile, PLANE(open), true);
        const uint16_t *air = plane_tile(&slice->air.open, tile),
                       *cut = plane_tile(&slice->cut, tile);
        for (int row = parts[i].first_row; row <= parts[i].last_row; row++) {
            unsigned cells = traits->of[TRAIT_PARTIAL][row] & open.any[row] &
                             ~(air[row] | cut[row]) & parts[i].bits;
            for (; cells; cells &= cells - 1) {
                unsigned x = tile % 3 * SECTION_SIDE + __builtin_ctz(cells),
                         z = tile / 3 * SECTION_SIDE + row;
                const struct body *body = &type_at(slice, x, z)->body;
                if (faces_at(&open, row * SECTION_SIDE + (x & 15)) & body->gaps)
                    look_through_gaps(slice, x, z, body);
            }
        }
    }
}

static unsigned joins_of(const struct slice *slice, unsigned place)
{
    enum {
        JOINED = 1 << SHAPE_CUBE | 1 << SHAPE_TURF | 1 << SHAPE_GLASS | 1 << SHAPE_STAIRS |
                 1 << SHAPE_FENCE | 1 << SHAPE_WALL | 1 << SHAPE_PANE
    };
    unsigned joins = 0, x = SECTION_SIDE + place % SECTION_SIDE,
             z = SECTION_SIDE + place / SECTION_SIDE;
    for (int side = 0; side < SIDE_DOWN; side++) {
        const struct block_type *type = type_at(slice, x + steps_east[side], z + steps_south[side]);
        if (type && type->body.traits >> TRAIT_DRAWN & 1)
            joins |= (JOINED >> look_shape(type->body.look) & 1) << side;
    }
    return joins;
}

/* `sealed` are the cells that only the missing roof lays bare. They are plain rock, whatever ore
 * they may be. */
static void add_blocks(struct finding *finding, const struct slice *slice, const uint16_t *cells,
                       const uint16_t *sealed, const struct touches *touches)
{
    static const struct block_type rock = {.material.kind = MATERIAL_GROUND,
                                           .body.look = CUT_ROCK & 0xffffff};
    static const uint16_t uniform[CHUNK_PIXELS];
    const struct loaded_section *section = slice->sections[MIDDLE_TILE];
    const uint16_t *indices =
        section_is_uniform(section)
            ? uniform
            : &section->blocks.cells[(size_t)(slice->height & 15) * CHUNK_PIXELS];
    struct shell_block *out = finding->blocks.items + finding->blocks.count;
    pixel height = height_of_whole(slice->height + 1);
    const struct block_type *types = section->blocks.types.items;
    pixel *heights = finding->heights;
    int16_t level = (int16_t)slice->height;
    for (unsigned first = 0; first < CHUNK_PIXELS; first += WORD_CELLS) {
        uint64_t rocks = word_at(sealed, first);
        for (uint64_t left = word_at(cells, first); left; left &= left - 1) {
            unsigned bit = __builtin_ctzll(left), place = first + bit, column = place ^ SOUTH_FIRST;
            const struct block_type *type = rocks >> bit & 1 ? &rock : &types[indices[place]];
            block_look look = type->body.look;
            enum shape shape = look_shape(look);
            if (type->body.tint)
                look = color_tinted(look, blend_tint(&finding->blend, type->body.tint, place));
            if (shape >= SHAPE_FENCE && shape <= SHAPE_PANE)
                look = look_of(look, shape, joins_of(slice, place));
            /* Heights are those of what the map from above shows. */
            heights[column] |=
                height & -(pixel)(!heights[column] & (type->material.kind != MATERIAL_CLEAR));
            *out++ = (struct shell_block){
                look, level, column, shape >= SHAPE_PLANT ? ALL_SIDES : faces_at(touches, place)};
        }
    }
    finding->blocks.count = out - finding->blocks.items;
}

static void add_slice(struct finding *finding, const struct slice *slice)
{
    const struct layer_traits *traits = slice->traits[MIDDLE_TILE];
    const uint16_t *air = plane_tile(&slice->air.open, MIDDLE_TILE),
                   *cut = plane_tile(&slice->cut, MIDDLE_TILE);
    uint16_t drawn[SECTION_SIDE], water[SECTION_SIDE], cells[SECTION_SIDE],
        sealed[SECTION_SIDE] = {0};
    for (int row = 0; row < SECTION_SIDE; row++) {
        drawn[row] = traits->of[TRAIT_DRAWN][row] & ~cut[row];
        water[row] = drawn[row] & traits->of[TRAIT_WATERY][row];
    }
    struct touches touches, more;
    find_touches(&touches, slice, MIDDLE_TILE, PLANE(open), !finding->has_roof);
    if (rows_have_any(water)) {
        for (int side = 0; side < SIDE_COUNT; side++)
            for (int row = 0; row < SECTION_SIDE; row++)
                touches.by_side[side][row] &= ~water[row];
        for (int row = 0; row < SECTION_SIDE; row++)
            touches.any[row] &= ~water[row];
        find_touches(&more, slice, MIDDLE_TILE, PLANE(air.open), !finding->has_roof);
        add_touches(&touches, more.by_side, water);
    }
    add_touches(&touches, slice->glimpsed, drawn);
    if (finding->is_near_roof) {
        find_touches(&more, slice, MIDDLE_TILE, PLANE(cut), false);
        for (int row = 0; row < SECTION_SIDE; row++)
            sealed[row] = ~(touches.any[row] | air[row]);
        add_touches(&touches, more.by_side, drawn);
    }
    for (int row = 0; row < SECTION_SIDE; row++)
        cells[row] = drawn[row] & (touches.any[row] | air[row]);
    if (rows_have_any(cells))
        add_blocks(finding, slice, cells, sealed, &touches);
}

static void add_slices(struct finding *finding, struct slice *first)
{
    size_t room = 1;
    for (struct slice *slice = first->below; slice; slice = slice->below, room += CHUNK_PIXELS)
        find_glimpses(slice);
    finding->blocks.count = 0;
    finding->blocks.items = allocate(MIN(room, SHELL_BLOCKS_MAX) * sizeof *finding->blocks.items);
    for (struct slice *slice = first->below;
         slice && finding->blocks.count + CHUNK_PIXELS <= SHELL_BLOCKS_MAX; slice = slice->below)
        if (slice->traits[MIDDLE_TILE]->any >> TRAIT_DRAWN & 1)
            add_slice(finding, slice);
}

WIDE static void add_slices_wide(struct finding *finding, struct slice *first)
{
    add_slices(finding, first);
}

void shell_find(const struct stack_window *window, const struct neighbourhood *around,
                struct geometry *geometry)
{
    struct finding finding;
    finding.has_roof = window->at[1][1]->rules->has_roof;
    finding.is_near_roof = false;
    for (int i = 0; i < WINDOW_TILES; i++)
        finding.is_near_roof |=
            window->at[i / 3][i % 3] && window->at[i / 3][i % 3]->rules->has_roof;
    finding.heights = geometry->heights;
    blend_prepare(&finding.blend, around);
    struct slice *first = volume_new(window);
    if (finding.is_near_roof)
        clefts_cut(first, window);
    (can_run_wide() ? add_slices_wide : add_slices)(&finding, first);
    volume_free(first);
    geometry->shell = shell_of_blocks(finding.blocks.items, finding.blocks.count);
    free(finding.blocks.items);
}
