#include "core/source/minecraft/terrain_scan.h"

#include "core/source/minecraft/biome_tints.h"
#include "core/source/minecraft/biomes.h"
#include "core/source/minecraft/indices.h"

#include <sys/param.h>

/* Each packing gets its own copy of the loops. */
#define INLINE static inline __attribute__((always_inline))

#define SOLID_ROCK pixel_rgb(0x2e, 0x17, 0x1a)

enum {
    STAGE_IN_ROOF = STAGE_DONE + 1,
    ANY_STAGE = 0xff
};

struct terrain_scanner {
    const struct scan_rules *rules;
    struct material water;
    struct terrain *terrain;

    /* These describe the palette of the section that is being scanned. */
    struct material materials[SECTION_CELLS];
    struct nbt_text names[SECTION_CELLS];
    uint8_t ends[SECTION_CELLS];   /* Each has a bit for the stages that the block ends. */
    uint16_t shown[SECTION_CELLS]; /* Each counts the columns in which the block is on top. */
    unsigned size, any_ends;
    int air;                  /* The index of air is -1 without any. */
    int8_t sky[CHUNK_PIXELS]; /* In each column, there is only air above this layer. */

    uint8_t stages[CHUNK_PIXELS];
    uint8_t pending[CHUNK_PIXELS]; /* These columns are not done. */
    size_t pending_count;
    unsigned pending_stages;
};

/* A slab is those layers of a section that are within the heights. */
struct slab {
    struct indices indices;
    int base, top, bottom;
};

struct terrain_scanner *terrain_scanner_new(const struct scan_rules *rules)
{
    struct terrain_scanner *scanner = NEW(struct terrain_scanner);
    scanner->rules = rules;
    scanner->water = material_find(rules->materials, "water", strlen("water"));
    return scanner;
}

static void add_block(struct terrain_scanner *scanner, const struct block_state *state)
{
    unsigned index = scanner->size++;
    struct material material = {0};
    if (!state->is_air)
        material = material_find(scanner->rules->materials, state->name.bytes, state->name.size);
    else if (scanner->air < 0)
        scanner->air = (int)index;
    if (state->is_submerged && material.kind != MATERIAL_COVER)
        material = scanner->water;
    scanner->materials[index] = material;
    scanner->names[index] = state->name;
    scanner->shown[index] = 0;
    scanner->ends[index] = stages_ended_by(material.kind) | state->is_air << STAGE_IN_ROOF;
    scanner->any_ends |= scanner->ends[index];
}

static bool read_palette(struct terrain_scanner *scanner, const struct section *section)
{
    struct nbt palette = section->palette;
    struct block_state state = {.is_air = true};
    scanner->size = scanner->any_ends = 0;
    scanner->air = -1;
    if (!section->palette_size)
        add_block(scanner, &state);
    for (size_t i = 0; i < section->palette_size; i++) {
        if (i == SECTION_CELLS || !block_state_read(&palette, section->entry_tag, &state))
            return false;
        add_block(scanner, &state);
    }
    return true;
}

/* Takes a column through the slab. Returns its next stage, or -1 for an index beyond the palette.
 */
INLINE int descend(struct terrain_scanner *scanner, const struct slab *slab, enum packing packing,
                   unsigned column)
{
    int stage = scanner->stages[column];
    int y = stage == STAGE_IN_ROOF ? slab->top : MIN(scanner->sky[column], slab->top);
    for (; stage != STAGE_DONE; y--) {
        unsigned index = 0, bit = 1U << stage;
        while (y >= slab->bottom &&
               !(scanner->ends[index = index_in_column(&slab->indices, packing, column, y)] & bit))
            y--;
        if (y < slab->bottom)
            return slab->base < terrain_floor(scanner->terrain, column, stage) ? STAGE_DONE : stage;
        if (index >= scanner->size)
            return -1;
        scanner->shown[index] += stage == STAGE_IN_SKY;
        stage = stage == STAGE_IN_ROOF
                    ? STAGE_IN_SKY
                    : (int)terrain_meet(scanner->terrain, column, stage, scanner->materials[index],
                                        slab->base + y);
    }
    return stage;
}

INLINE bool scan_packed(struct terrain_scanner *scanner, struct slab slab, enum packing packing)
{
    size_t kept = 0, pending = scanner->pending_count;
    unsigned stages = 0;
    for (size_t i = 0; i < pending; i++) {
        unsigned column = scanner->pending[i];
        int stage = descend(scanner, &slab, packing, column);
        if (stage < 0)
            return false;
        scanner->stages[column] = stage;
        scanner->pending[kept] = column;
        kept += stage != STAGE_DONE;
        stages |= 1U << stage;
    }
    scanner->pending_count = kept;
    scanner->pending_stages = stages;
    return true;
}

static bool scan_section(struct terrain_scanner *scanner, const struct sections *sections, int y)
{
    const struct scan_rules *rules = scanner->rules;
    int base = y * SECTION_SIDE, top = MIN(SECTION_SIDE - 1, rules->highest - base);
    struct slab slab = {.base = base, .top = top, .bottom = MAX(0, rules->lowest - base)};
    if (!indices_find(&slab.indices, &sections->by_y[y - SECTION_Y_MIN], sections->crosses_longs))
        return false;
    memset(scanner->ends + scanner->size, ANY_STAGE,
           ((size_t)1 << slab.indices.bits) - scanner->size);
    if (scanner->air < 0)
        memset(scanner->sky, SECTION_SIDE - 1, sizeof scanner->sky);
    else
        indices_find_tops(&slab.indices, scanner->air, scanner->sky);
    switch (slab.indices.packing) {
    case PACKED_IN_NIBBLES:
        return scan_packed(scanner, slab, PACKED_IN_NIBBLES);
    case PACKED_WITH_PADDING:
        return scan_packed(scanner, slab, PACKED_WITH_PADDING);
    default:
        return scan_packed(scanner, slab, PACKED_ACROSS_LONGS);
    }
}

static void note_unknown_blocks(const struct terrain_scanner *scanner)
{
    for (size_t i = 0; i < scanner->size; i++)
        if (scanner->materials[i].is_unknown && scanner->shown[i])
            colors_note_unknown(scanner->rules->colors, scanner->names[i].bytes,
                                scanner->names[i].size, scanner->shown[i]);
}

static void note_unknown_biome(struct colors *colors, struct nbt_text biome)
{
    char *name = text_format("the biome %.*s", (int)biome.size, biome.bytes);
    colors_note_unknown(colors, name, strlen(name), CHUNK_PIXELS / TINT_CELLS);
    free(name);
}

/* Caves have biomes of their own, so each cell's is taken at the surface. */
static void find_tints(const struct terrain_scanner *scanner, const struct sections *sections,
                       bool notes_unknown)
{
    struct terrain *terrain = scanner->terrain;
    struct nbt_text last = {0};
    struct tints tints = usual_tints;
    bool is_known = true;
    for (int cell = 0; cell < TINT_CELLS; cell++) {
        int x = (cell % TINT_SIDE << TINT_CELL_SHIFT) + 2,
            z = (cell / TINT_SIDE << TINT_CELL_SHIFT) + 2;
        int top = terrain->tops[z * CHUNK_SIDE + x];
        struct nbt_text biome =
            biome_at(sections, x, top == NO_HEIGHT ? sections->top * SECTION_SIDE : top, z);
        if (biome.bytes != last.bytes)
            is_known = biome_find_tints(last = biome, &tints);
        terrain->tints[cell] = tints;
        if (!is_known && notes_unknown)
            note_unknown_biome(scanner->rules->colors, biome);
    }
}

/* A column that is rock from the roof to the floor is dark, as walls are on a plan. */
static void fill_solid_columns(const struct terrain_scanner *scanner)
{
    for (size_t i = 0; i < scanner->pending_count; i++)
        if (scanner->stages[scanner->pending[i]] == STAGE_IN_ROOF)
            scanner->terrain->columns[scanner->pending[i]].color = SOLID_ROCK;
}

bool terrain_scan(struct terrain *terrain, struct terrain_scanner *scanner,
                  const struct sections *sections, bool notes_unknown, struct fault *err)
{
    const struct scan_rules *rules = scanner->rules;
    int top = MIN(sections->top, rules->highest >> 4),
        bottom = MAX(sections->bottom, rules->lowest >> 4);
    int stage = rules->has_roof && top == rules->highest >> 4 ? STAGE_IN_ROOF : STAGE_IN_SKY;
    terrain_begin(scanner->terrain = terrain);
    for (int column = 0; column < CHUNK_PIXELS; column++) {
        scanner->stages[column] = stage;
        scanner->pending[column] = column;
    }
    scanner->pending_count = CHUNK_PIXELS;
    scanner->pending_stages = 1U << stage;
    for (int y = top; y >= bottom && scanner->pending_count; y--) {
        if (!read_palette(scanner, &sections->by_y[y - SECTION_Y_MIN]))
            return fail(err, FAULT_DAMAGED, "its palette has a shape that chunkmap does not know");
        if (!(scanner->any_ends & scanner->pending_stages))
            continue;
        if (!scan_section(scanner, sections, y))
            return fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
        if (notes_unknown)
            note_unknown_blocks(scanner);
    }
    fill_solid_columns(scanner);
    find_tints(scanner, sections, notes_unknown);
    return true;
}
