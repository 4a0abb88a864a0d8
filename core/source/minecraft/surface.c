#include "core/source/minecraft/surface.h"

#include "core/source/minecraft/indices.h"

#include <sys/param.h>

/* Each packing gets its own copy of the loops, which are most of what an import adds to inflating.
 */
#define INLINE static inline __attribute__((always_inline))

enum {
    DEPTH_MAX = 10,
    ROCK_HEIGHT = 64
};

enum stage {
    IN_ROOF,
    ABOVE_GROUND,
    IN_WATER,
    DONE
};

/* The scanning loops test these traits of a block. An index beyond the palette has COLOURED and
 * BEYOND. */
enum trait {
    COLORED = 1,
    WET = 2,
    BEYOND = 4
};

struct scanner {
    /* `blocks` is the palette of the section that is being scanned. */
    struct block blocks[SECTION_CELLS];
    uint8_t traits[SECTION_CELLS];
    uint16_t shown[SECTION_CELLS]; /* in how many columns each is on top */
    int air;                       /* the palette index of air, or -1 */
    bool has_color;
    int8_t sky[CHUNK_PIXELS]; /* in each column, the layer above which there is only air */

    uint8_t stages[CHUNK_PIXELS];
    uint8_t pending[CHUNK_PIXELS]; /* the columns that are not done */
    size_t pending_count;
    size_t seeking_count; /* those of them that are above ground */
};

/* A slab is those layers of a section that are within the heights. */
struct slab {
    struct indices indices;
    int base, top, bottom;
};

struct scanner *scanner_new(void)
{
    return NEW(struct scanner);
}

static bool read_palette(struct scanner *scanner, const struct section *section,
                         const struct colors *colors)
{
    struct nbt palette = section->palette;
    scanner->blocks[0] = (struct block){.is_air = true};
    scanner->traits[0] = 0;
    scanner->air = section->palette_size ? -1 : 0;
    scanner->has_color = false;
    for (size_t i = 0; i < section->palette_size; i++) {
        struct block *block = &scanner->blocks[i];
        if (i == SECTION_CELLS || !block_read(&palette, section->entry_tag, colors, block))
            return false;
        scanner->traits[i] = (block->color ? COLORED : 0) | (block->is_wet ? WET : 0);
        scanner->shown[i] = 0;
        scanner->has_color |= block->color != 0;
        if (block->is_air && scanner->air < 0)
            scanner->air = (int)i;
    }
    return true;
}

INLINE void show(struct surface *surface, unsigned column, const struct block *block, int height)
{
    surface->colors[column] = block->color;
    surface->heights[column] = (int16_t)height;
    surface->depths[column] = block->is_water;
}

/* Returns the layer of the first air, or one below the bottom. Where there never is any, the rock
 * halfway down shows rather than the roof. */
static int pass_roof(struct surface *surface, const struct scanner *scanner,
                     const struct slab *slab, unsigned column)
{
    int y = slab->top;
    for (; y >= slab->bottom; y--) {
        unsigned index = index_in_column(&slab->indices, slab->indices.packing, column, y);
        if (scanner->traits[index] & BEYOND || scanner->blocks[index].is_air)
            break;
        if (slab->base + y <= ROCK_HEIGHT && !surface->colors[column])
            show(surface, column, &scanner->blocks[index], slab->base + y);
    }
    return y;
}

/* Takes a column through the slab. Returns its next stage, or -1 for an index beyond the palette.
 */
INLINE int descend(struct surface *surface, struct scanner *scanner, const struct slab *slab,
                   enum packing packing, unsigned column)
{
    enum stage stage = scanner->stages[column];
    int y = stage == ABOVE_GROUND ? MIN(scanner->sky[column], slab->top) : slab->top;
    if (stage == IN_ROOF && (y = pass_roof(surface, scanner, slab, column)) < slab->bottom)
        return IN_ROOF;
    if (stage != IN_WATER) {
        unsigned index = 0;
        while (y >= slab->bottom &&
               !(scanner->traits[index = index_in_column(&slab->indices, packing, column, y)] &
                 COLORED))
            y--;
        if (y < slab->bottom)
            return ABOVE_GROUND;
        if (scanner->traits[index] & BEYOND)
            return -1;
        scanner->shown[index]++;
        show(surface, column, &scanner->blocks[index], slab->base + y--);
        if (!scanner->blocks[index].is_water)
            return DONE;
    }
    int start = y, lowest = MAX(slab->bottom, y + 1 - (DEPTH_MAX - surface->depths[column]));
    while (y >= lowest &&
           scanner->traits[index_in_column(&slab->indices, packing, column, y)] & WET)
        y--;
    surface->depths[column] += start - y;
    return y < slab->bottom && surface->depths[column] < DEPTH_MAX ? IN_WATER : DONE;
}

INLINE bool scan_packed(struct surface *surface, struct scanner *scanner, struct slab slab,
                        enum packing packing)
{
    size_t kept = 0, seeking = 0, pending = scanner->pending_count;
    for (size_t i = 0; i < pending; i++) {
        unsigned column = scanner->pending[i];
        int stage = descend(surface, scanner, &slab, packing, column);
        if (stage < 0)
            return false;
        scanner->stages[column] = stage;
        scanner->pending[kept] = column;
        kept += stage != DONE;
        seeking += stage == ABOVE_GROUND;
    }
    scanner->pending_count = kept;
    scanner->seeking_count = seeking;
    return true;
}

static bool scan_section(struct surface *surface, struct scanner *scanner,
                         const struct sections *sections, int y, const struct scan_rules *rules)
{
    const struct section *section = &sections->by_y[y - SECTION_Y_MIN];
    int base = y * SECTION_SIDE, top = MIN(SECTION_SIDE - 1, rules->highest - base);
    struct slab slab = {.base = base, .top = top, .bottom = MAX(0, rules->lowest - base)};
    if (!indices_find(&slab.indices, section, sections->crosses_longs))
        return false;
    size_t used = MAX(section->palette_size, 1);
    memset(scanner->traits + used, COLORED | BEYOND, ((size_t)1 << slab.indices.bits) - used);
    if (scanner->air < 0)
        memset(scanner->sky, SECTION_SIDE - 1, sizeof scanner->sky);
    else
        indices_find_tops(&slab.indices, scanner->air, scanner->sky);
    switch (slab.indices.packing) {
    case PACKED_IN_NIBBLES:
        return scan_packed(surface, scanner, slab, PACKED_IN_NIBBLES);
    case PACKED_WITH_PADDING:
        return scan_packed(surface, scanner, slab, PACKED_WITH_PADDING);
    default:
        return scan_packed(surface, scanner, slab, PACKED_ACROSS_LONGS);
    }
}

static void note_unknown(const struct scanner *scanner, size_t palette_size, struct colors *colors)
{
    for (size_t i = 0; i < palette_size; i++)
        if (scanner->blocks[i].is_unknown && scanner->shown[i])
            colors_note_unknown(colors, scanner->blocks[i].name.bytes, scanner->blocks[i].name.size,
                                scanner->shown[i]);
}

/* Heightmaps can be missing or wrong, so the sections are scanned from the top. */
bool surface_scan(struct surface *surface, struct scanner *scanner, const struct sections *sections,
                  const struct scan_rules *rules, bool notes_unknown, struct fault *err)
{
    memset(surface, 0, sizeof *surface);
    int top = MIN(sections->top, rules->highest >> 4),
        bottom = MAX(sections->bottom, rules->lowest >> 4);
    bool starts_in_roof = rules->has_roof && top == rules->highest >> 4;
    for (int column = 0; column < CHUNK_PIXELS; column++) {
        scanner->stages[column] = starts_in_roof ? IN_ROOF : ABOVE_GROUND;
        scanner->pending[column] = column;
    }
    scanner->pending_count = CHUNK_PIXELS;
    scanner->seeking_count = starts_in_roof ? 0 : CHUNK_PIXELS;
    for (int y = top; y >= bottom && scanner->pending_count; y--) {
        const struct section *section = &sections->by_y[y - SECTION_Y_MIN];
        if (!read_palette(scanner, section, rules->colors))
            return fail(err, FAULT_DAMAGED, "its palette has a shape that chunkmap does not know");
        if (!scanner->has_color && scanner->seeking_count == scanner->pending_count)
            continue;
        if (!scan_section(surface, scanner, sections, y, rules))
            return fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
        if (notes_unknown)
            note_unknown(scanner, section->palette_size, rules->colors);
    }
    return true;
}
