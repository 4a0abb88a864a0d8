#include "core/source/minecraft/sections.h"

#include "core/base/memory.h"
#include "core/source/minecraft/legacy.h"

enum {
    FIRST_PADDED_VERSION = 2529,
    FIRST_FLAT_VERSION = 2844
};

struct finder {
    struct nbt nbt;
    struct sections *sections;
    int version;
    struct nbt_text status, former_status;
    bool has_sections;
    bool is_legacy, is_populated; /* The second takes the place of a status before 1.13. */
    const char *error;
};

static void find_palette(struct finder *finder, struct section *section)
{
    section->palette_size = nbt_list(&finder->nbt, &section->entry_tag);
    section->palette = finder->nbt;
    nbt_skip_items(&finder->nbt, section->entry_tag, section->palette_size);
    section->palette.end = finder->nbt.at;
}

static void find_block_states(struct finder *finder, struct section *section)
{
    struct nbt *nbt = &finder->nbt;
    for (struct nbt_field field; nbt_next(nbt, &field);)
        if (nbt_field_is(field, NBT_LIST, "palette"))
            find_palette(finder, section);
        else if (nbt_field_is(field, NBT_LONGS, "data"))
            section->longs = nbt_longs(nbt, &section->long_count);
        else
            nbt_skip(nbt, field.tag);
    if (!section->palette_size)
        finder->error = "its block_states have no palette";
}

static void find_biomes(struct nbt *nbt, struct paletted_biomes *biomes)
{
    for (struct nbt_field field; nbt_next(nbt, &field);)
        if (nbt_field_is(field, NBT_LIST, "palette")) {
            enum nbt_tag item;
            size_t count = nbt_list(nbt, &item);
            biomes->palette = *nbt;
            biomes->palette_size = item == NBT_STRING ? count : 0;
            nbt_skip_items(nbt, item, count);
        } else if (nbt_field_is(field, NBT_LONGS, "data"))
            biomes->longs = nbt_longs(nbt, &biomes->long_count);
        else
            nbt_skip(nbt, field.tag);
}

static void find_numbered_biomes(struct finder *finder, enum nbt_tag tag)
{
    struct numbered_biomes *biomes = &finder->sections->biomes;
    biomes->size = tag == NBT_BYTES ? 1 : sizeof(int32_t);
    biomes->numbers = nbt_array(&finder->nbt, biomes->size, &biomes->count);
}

static const unsigned char *find_legacy_array(struct finder *finder, size_t size)
{
    size_t count;
    const unsigned char *bytes = nbt_array(&finder->nbt, 1, &count);
    finder->is_legacy = true;
    if (count != size)
        finder->error = "an array of its blocks has the wrong size";
    return count == size ? bytes : NULL;
}

static void keep(struct sections *sections, int y, const struct section *section)
{
    if (sections->bottom > sections->top)
        sections->bottom = sections->top = y;
    while (sections->bottom > y)
        sections->by_y[--sections->bottom - SECTION_Y_MIN] = (struct section){0};
    while (sections->top < y)
        sections->by_y[++sections->top - SECTION_Y_MIN] = (struct section){0};
    sections->by_y[y - SECTION_Y_MIN] = *section;
}

static void find_section(struct finder *finder)
{
    struct nbt *nbt = &finder->nbt;
    struct section section = {0};
    struct legacy_section legacy = {0};
    int y = INT32_MIN;
    for (struct nbt_field field; nbt_next(nbt, &field);)
        if (field.tag <= NBT_INT && nbt_text_is(field.name, "Y"))
            y = nbt_integer(nbt, field.tag);
        else if (nbt_field_is(field, NBT_COMPOUND, "block_states"))
            find_block_states(finder, &section);
        else if (nbt_field_is(field, NBT_LIST, "Palette"))
            find_palette(finder, &section);
        else if (nbt_field_is(field, NBT_LONGS, "BlockStates"))
            section.longs = nbt_longs(nbt, &section.long_count);
        else if (nbt_field_is(field, NBT_COMPOUND, "biomes"))
            find_biomes(nbt, &section.biomes);
        else if (nbt_field_is(field, NBT_BYTES, "Blocks"))
            legacy.ids = find_legacy_array(finder, SECTION_CELLS);
        else if (nbt_field_is(field, NBT_BYTES, "Data"))
            legacy.data = find_legacy_array(finder, SECTION_CELLS / 2);
        else if (nbt_field_is(field, NBT_BYTES, "Add"))
            legacy.high_ids = find_legacy_array(finder, SECTION_CELLS / 2);
        else if (nbt_field_is(field, NBT_BYTES, "Add2"))
            legacy.highest_ids = find_legacy_array(finder, SECTION_CELLS / 2);
        else if (nbt_field_is(field, NBT_BYTES, "Blocks16"))
            legacy.wide_ids = find_legacy_array(finder, SECTION_CELLS * sizeof(uint16_t));
        else if (nbt_field_is(field, NBT_INTS, "Palette"))
            legacy.states = nbt_array(nbt, sizeof(int32_t), &legacy.state_count);
        else {
            if (nbt_text_is(field.name, "block_states") || nbt_text_is(field.name, "Palette") ||
                nbt_text_is(field.name, "Blocks") || nbt_text_is(field.name, "Blocks16"))
                finder->error = "its blocks are stored in an unknown way";
            nbt_skip(nbt, field.tag);
        }
    if ((legacy.ids || legacy.wide_ids) &&
        !legacy_convert(&legacy, &finder->sections->converted, &section))
        finder->error = "it has too many kinds of blocks";
    else if (section.palette_size && (y < SECTION_Y_MIN || y > SECTION_Y_MAX))
        finder->error = "a section's Y is missing or out of range";
    else if (section.palette_size)
        keep(finder->sections, y, &section);
}

static void find_list(struct finder *finder)
{
    enum nbt_tag item;
    size_t count = nbt_list(&finder->nbt, &item);
    finder->has_sections = true;
    finder->nbt.is_broken |= count && item != NBT_COMPOUND;
    while (count-- && !finder->nbt.is_broken)
        find_section(finder);
}

/* An upgrade to 1.18 or later marks a chunk as empty until the game has deepened it. */
static void find_former_status(struct finder *finder)
{
    struct nbt *nbt = &finder->nbt;
    for (struct nbt_field field; nbt_next(nbt, &field);)
        if (nbt_field_is(field, NBT_STRING, "target_status"))
            finder->former_status = nbt_string(nbt);
        else
            nbt_skip(nbt, field.tag);
}

/* The older layout has the same fields inside a compound "Level". */
static void find_fields(struct finder *finder, bool is_root)
{
    struct nbt *nbt = &finder->nbt;
    for (struct nbt_field field; nbt_next(nbt, &field);)
        if (nbt_field_is(field, NBT_INT, "DataVersion"))
            finder->version = nbt_integer(nbt, NBT_INT);
        else if (nbt_field_is(field, NBT_STRING, "Status"))
            finder->status = nbt_string(nbt);
        else if (nbt_field_is(field, NBT_COMPOUND, "below_zero_retrogen"))
            find_former_status(finder);
        else if (nbt_field_is(field, NBT_LIST, is_root ? "sections" : "Sections"))
            find_list(finder);
        else if ((field.tag == NBT_BYTES || field.tag == NBT_INTS) &&
                 nbt_text_is(field.name, "Biomes"))
            find_numbered_biomes(finder, field.tag);
        else if (nbt_field_is(field, NBT_BYTE, "TerrainPopulated")) {
            finder->is_legacy = true;
            finder->is_populated = nbt_integer(nbt, NBT_BYTE);
        } else if (is_root && nbt_field_is(field, NBT_COMPOUND, "Level"))
            find_fields(finder, false);
        else if (nbt_field_is(field, NBT_LONG, "InhabitedTime")) {
            int32_t high = nbt_integer(nbt, NBT_INT), low = nbt_integer(nbt, NBT_INT);
            finder->sections->is_unvisited = !high && !low;
        } else {
            if (nbt_field_is(field, NBT_LIST, is_root ? "block_entities" : "TileEntities"))
                finder->sections->block_entities = *nbt;
            nbt_skip(nbt, field.tag);
        }
}

/* The last steps of generation place no blocks, and Optimize World leaves explored land at them. */
static bool is_finished(struct nbt_text status)
{
    static const char *const last_steps[] = {
        "full", "heightmaps", "spawn", "postprocessed", "fullchunk", "finalized", "mobs_spawned"};
    for (size_t i = 0; i < COUNT(last_steps); i++)
        if (nbt_text_is(nbt_text_local(status), last_steps[i]))
            return true;
    return false;
}

bool sections_find(struct sections *sections, const void *nbt, size_t size, struct fault *err)
{
    struct finder finder = {{nbt, (const unsigned char *)nbt + size, false}, .sections = sections};
    sections->biomes.count = sections->converted.size = 0;
    sections->is_unvisited = false;
    sections->block_entities = (struct nbt){0};
    sections->bottom = 0;
    sections->top = -1;
    struct nbt_field root;
    bool is_compound = nbt_next(&finder.nbt, &root) && root.tag == NBT_COMPOUND;
    if (is_compound)
        find_fields(&finder, true);
    if (!is_compound || finder.nbt.is_broken)
        return fail(err, FAULT_DAMAGED, "its NBT is damaged");
    struct nbt_text status = finder.status;
    if (!status.size && !finder.is_legacy)
        finder.error = "it has no Status, so it is not terrain in a form that chunkmap knows";
    sections->crosses_longs = finder.version < FIRST_PADDED_VERSION && !sections->converted.size;
    sections->is_finished = status.size ? is_finished(status) || is_finished(finder.former_status)
                                        : finder.is_populated;
    if (sections->is_finished && !finder.has_sections && finder.version >= FIRST_FLAT_VERSION)
        finder.error = "it has no list of sections";
    return !finder.error || fail(err, FAULT_DAMAGED, "%s", finder.error);
}

/* Before the ground is shaped, each section has a palette of air alone, or none. */
bool sections_have_blocks(const struct sections *sections)
{
    for (int y = sections->bottom; y <= sections->top; y++)
        if (sections->by_y[y - SECTION_Y_MIN].palette_size > 1)
            return true;
    return false;
}
