#include "core/source/blocks/volume.h"

#include <sys/param.h>

enum {
    SPREAD_STEPS = 15,
    /* Open water reaches this far sideways, so that the bed goes on under a boat or a pier. */
    WATER_STEPS = 2
};

#define WHOLE_ROW (((row_bits)1 << WINDOW_SIDE) - 1)
#define CORE_BITS ((((row_bits)1 << CORE_SIDE) - 1) << CORE_FIRST)

struct row_place {
    struct slice *slice;
    int z;
};

typedef LIST(struct row_place) row_places;

struct volume {
    const struct stack_window *window;
    const struct block_rules *rules; /* Each stack has its own roof and highest block. */
    bool has_roof;
    struct slice *first, *last;
    int next_height, lowest;
    int empty_sections; /* So many in a row have had nothing in any chunk. */
    const struct loaded_section *sections[3][3];
    row_bits sky[WINDOW_SIDE], roof[WINDOW_SIDE]; /* These hold just above the next slice. */
    bool has_sky;
    row_places arrivals;
};

/* Gives each row of 16 cells 16 bits for each trait. */
static uint64_t *find_traits(const struct loaded_section *section)
{
    const struct section_blocks *blocks = &section->blocks;
    uint64_t spread[SECTION_CELLS + 1], *rows = allocate(CHUNK_PIXELS * sizeof *rows);
    spread[0] = 0;
    for (size_t i = 0; i < blocks->types.count; i++)
        spread[i] = blocks->types.items[i].body.traits * UINT64_C(0x200040008001) &
                    UINT64_C(0x1000100010001);
    bool is_uniform = section_is_uniform(section);
    for (size_t row = 0; row < CHUNK_PIXELS; row++) {
        const uint16_t *cells = &blocks->cells[row * SECTION_SIDE];
        uint64_t bits = is_uniform ? spread[0] * UINT16_MAX : 0;
        if (!is_uniform)
#pragma GCC unroll 16
            for (int x = SECTION_SIDE - 1; x >= 0; x--)
                bits = 2 * bits + spread[cells[x]];
        rows[row] = bits;
    }
    return rows;
}

/* Returns whether the sections have no blocks. */
static bool enter_sections(struct volume *volume, int y)
{
    bool is_empty = true;
    for (int i = 0; i < 9; i++) {
        struct stack *stack = volume->window->at[i / 3][i % 3];
        struct fault ignored;
        /* What lies below a Luanti column is not generated, and is no way for the sky. */
        bool is_closed = !stack || (y < stack->bottom && volume->rules->game == GAME_LUANTI);
        struct loaded_section *section = is_closed ? NULL : stack_section(stack, y, &ignored);
        if (section && !section->traits)
            section->traits = find_traits(section);
        volume->sections[i / 3][i % 3] = section;
        is_empty &= !stack || (section && section_is_air(section));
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

static inline row_bits row_of(const uint64_t *const traits[3], int row, enum body_trait trait)
{
    int shift = trait * SECTION_SIDE;
    return (traits[0][row] >> shift & UINT16_MAX) | (traits[1][row] >> shift & UINT16_MAX) << 16 |
           (traits[2][row] >> shift & UINT16_MAX) << 32;
}

static void fill_slice(struct volume *volume, struct slice *slice)
{
    static const uint64_t closed[CHUNK_PIXELS];
    uint64_t cut[SECTION_SIDE];
    for (int row = 0; row < SECTION_SIDE; row++)
        cut[row] = UINT32_MAX; /* Its cells are airy and watery. */
    row_bits any_sky = 0;
    for (int south = 0; south < 3; south++) {
        const uint64_t *traits[3];
        for (int east = 0; east < 3; east++) {
            const struct loaded_section *section = slice->sections[south][east];
            traits[east] =
                (section ? section->traits : closed) + (size_t)(slice->height & 15) * SECTION_SIDE;
            if (section && slice->height > volume->window->at[south][east]->rules->highest)
                traits[east] = cut;
        }
        for (int row = 0, z = south * SECTION_SIDE; row < SECTION_SIDE; row++, z++) {
            row_bits airy = row_of(traits, row, TRAIT_AIRY),
                     watery = row_of(traits, row, TRAIT_WATERY);
            row_bits air = airy & ~watery, roof = volume->roof[z] &= ~air;
            row_bits sky = volume->sky[z] &= airy | roof;
            any_sky |= sky;
            slice->air[z] = air & sky;
            slice->dark[z] = air & ~sky;
            if (z >= CORE_FIRST && z < CORE_FIRST + CORE_SIDE)
                *core_row(slice, z) = (struct core_row){
                    watery & ~airy & ~roof, row_of(traits, row, TRAIT_PARTIAL) & ~roof,
                    row_of(traits, row, TRAIT_DRAWN) & ~roof, .cut = sky & ~air};
        }
    }
    volume->has_sky = any_sky;
}

/* A column that is rock from the roof to the floor is cut halfway down, or it would hide the rest.
 */
static void end_solid_columns(struct volume *volume, int height)
{
    for (int i = 0; i < 9; i++) {
        const struct stack *stack = volume->window->at[i / 3][i % 3];
        if (!stack || height > (MAX(stack->rules->lowest, 0) + stack->rules->highest) / 2)
            continue;
        for (int row = 0; row < SECTION_SIDE; row++)
            volume->roof[i / 3 * SECTION_SIDE + row] &=
                ~((row_bits)stack->solid[row] << i % 3 * SECTION_SIDE);
    }
}

/* Returns false at the bottom of the world. */
static bool deepen(struct volume *volume)
{
    if (!find_next_slice(volume))
        return false;
    struct slice *slice = allocate(sizeof *slice);
    slice->height = volume->next_height--;
    slice->above = volume->last;
    slice->below = NULL;
    memcpy(slice->sections, volume->sections, sizeof slice->sections);
    memset(slice->arriving, 0, sizeof slice->arriving);
    memset(slice->glimpsed, 0, sizeof slice->glimpsed);
    if (volume->has_roof)
        end_solid_columns(volume, slice->height);
    fill_slice(volume, slice);
    volume->last = volume->last->below = slice;
    return true;
}

/* Whatever is open has two slices beneath it: one may have gaps, which show the other. */
static void deepen_under(struct volume *volume, const struct slice *slice)
{
    while ((!slice->below || !slice->below->below) && deepen(volume))
        continue;
}

static inline void arrive(struct volume *volume, struct slice *slice, int z, row_bits bits)
{
    bits &= slice->dark[z];
    if (!bits)
        return;
    if (!slice->arriving[z])
        *list_add(&volume->arrivals) = (struct row_place){slice, z};
    slice->arriving[z] |= bits;
    slice->dark[z] &= ~bits;
}

/* Dark air has none of the sky above it, and none below. */
static void take_first_step(struct volume *volume)
{
    for (struct slice *slice = volume->first->below; slice; slice = slice->below)
        for (int z = 1; z < WINDOW_SIDE - 1; z++) {
            const row_bits *air = &slice->air[z];
            arrive(volume, slice, z, *air << 1 | *air >> 1 | air[-1] | air[1]);
        }
}

static void spread(struct volume *volume)
{
    LIST(struct {
        struct row_place place;
        row_bits bits;
    })
    front = {0};
    take_first_step(volume);
    for (int left = SPREAD_STEPS - 1; volume->arrivals.count; left--) {
        front.count = 0;
        list_each (place, &volume->arrivals) {
            row_bits bits = place->slice->arriving[place->z];
            place->slice->arriving[place->z] = 0;
            place->slice->air[place->z] |= bits;
            deepen_under(volume, place->slice);
            /* Rows that can no longer reach the core go no further. */
            if (!left || place->z + left < CORE_FIRST || place->z - left >= CORE_FIRST + CORE_SIDE)
                continue;
            __typeof__(front.items) item = list_add(&front);
            item->place = *place;
            item->bits = bits;
        }
        volume->arrivals.count = 0;
        list_each (item, &front) {
            struct slice *slice = item->place.slice;
            int z = item->place.z;
            arrive(volume, slice, z, item->bits << 1 | item->bits >> 1);
            arrive(volume, slice, MAX(z - 1, 0), item->bits);
            arrive(volume, slice, MIN(z + 1, WINDOW_SIDE - 1), item->bits);
            arrive(volume, slice->above, z, item->bits);
            if (slice->below)
                arrive(volume, slice->below, z, item->bits);
        }
    }
    free(front.items);
}

static void widen_water(struct slice *slice)
{
    row_bits north = 0;
    for (struct core_row *row = slice->core; row < slice->core + CORE_SIDE; row++) {
        row_bits wet = row->wet, south = row + 1 < slice->core + CORE_SIDE ? row[1].wet : 0;
        row->wet |= (wet << 1 | wet >> 1 | north | south) & row->water;
        north = wet;
    }
}

/* Water is open where it touches open air, and straight down from there. */
static void find_open_water(struct volume *volume)
{
    row_bits falling[CORE_SIDE] = {0};
    for (struct slice *slice = volume->first->below; slice; slice = slice->below) {
        row_bits any = 0;
        for (int i = 0, z = CORE_FIRST; i < CORE_SIDE; i++, z++) {
            const row_bits *air = &slice->air[z];
            row_bits touched = falling[i] | slice->above->air[z] | slice->above->core[i].cut |
                               *air << 1 | *air >> 1 | air[-1] | air[1];
            any |= falling[i] = slice->core[i].wet = touched & slice->core[i].water & CORE_BITS;
        }
        for (int step = 0; any && step < WATER_STEPS; step++)
            widen_water(slice);
        if (any)
            deepen_under(volume, slice);
    }
}

static void find_limits(struct volume *volume)
{
    int top = INT16_MIN, bottom = INT16_MAX;
    for (int i = 0; i < 9; i++) {
        const struct stack *stack = volume->window->at[i / 3][i % 3];
        for (int row = 0; stack && stack->starts_in_roof && row < SECTION_SIDE; row++)
            volume->roof[i / 3 * SECTION_SIDE + row] |= (row_bits)UINT16_MAX
                                                        << i % 3 * SECTION_SIDE;
        volume->has_roof |= stack && stack->rules->has_roof;
        if (stack && stack->bottom <= stack->top) {
            top = MAX(top, MIN((stack->top + 1) * SECTION_SIDE - 1, stack->rules->highest));
            bottom = MIN(bottom, stack->bottom);
        }
    }
    volume->next_height = MIN(top, INT16_MAX - 1);
    /* One slice more shows the underside of what floats. */
    volume->lowest = MAX(bottom * SECTION_SIDE - 1, volume->rules->lowest);
}

struct slice *volume_new(const struct stack_window *window)
{
    struct volume volume = {window, .rules = window->at[1][1]->rules};
    volume.first = volume.last = NEW(struct slice);
    for (int z = 0; z < WINDOW_SIDE; z++)
        volume.sky[z] = WHOLE_ROW;
    for (int i = 0; i < CORE_SIDE; i++)
        volume.first->core[i].cut = WHOLE_ROW;
    find_limits(&volume);
    while (deepen(&volume) && volume.has_sky)
        continue;
    deepen(&volume);
    spread(&volume);
    find_open_water(&volume);
    free(volume.arrivals.items);
    return volume.first;
}

void volume_free(struct slice *first)
{
    for (struct slice *next; first; first = next) {
        next = first->below;
        free(first);
    }
}
