#include "core/source/minecraft/sections.h"

#include "core/base/memory.h"

enum {
    FIRST_PALETTE_VERSION = 1451,
    FIRST_PADDED_VERSION = 2529,
    FIRST_FLAT_VERSION = 2844
};

struct finder {
    struct nbt nbt;
    struct sections *sections;
    int version;
    struct nbt_text status, former_status;
    bool has_sections;
    const char *error;
};

static void find_palette(struct finder *finder, struct section *section)
{
    section->palette_size = nbt_list(&finder->nbt, &section->entry_tag);
    section->palette = finder->nbt;
    nbt_skip_items(&finder->nbt, section->entry_tag, section->palette_size);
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

static void keep(struct sections *sections, int y, const struct section *section)
{
    if (sections->bottom > sections->top)
        sections->bottom = sections->top = y;
    while (sections->bottom > y)
        sections->by_y[--sections->bottom - SECTION_Y_MIN].palette_size = 0;
    while (sections->top < y)
        sections->by_y[++sections->top - SECTION_Y_MIN].palette_size = 0;
    sections->by_y[y - SECTION_Y_MIN] = *section;
}

static void find_section(struct finder *finder)
{
    struct nbt *nbt = &finder->nbt;
    struct section section = {0};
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
        else {
            finder->sections->is_too_old |= nbt_field_is(field, NBT_BYTES, "Blocks");
            if (nbt_text_is(field.name, "block_states") || nbt_text_is(field.name, "Palette"))
                finder->error = "its blocks are stored in an unknown way";
            nbt_skip(nbt, field.tag);
        }
    if (section.palette_size && (y < SECTION_Y_MIN || y > SECTION_Y_MAX))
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
        else if (is_root && nbt_field_is(field, NBT_COMPOUND, "Level"))
            find_fields(finder, false);
        else
            nbt_skip(nbt, field.tag);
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
    sections->is_too_old = false;
    sections->bottom = 0;
    sections->top = -1;
    struct nbt_field root;
    bool is_compound = nbt_next(&finder.nbt, &root) && root.tag == NBT_COMPOUND;
    if (is_compound)
        find_fields(&finder, true);
    if (!is_compound || finder.nbt.is_broken)
        return fail(err, FAULT_DAMAGED, "its NBT is damaged");
    struct nbt_text status = finder.status;
    sections->is_too_old |= finder.version && finder.version < FIRST_PALETTE_VERSION;
    if (sections->is_too_old)
        return fail(
            err, FAULT_INVALID,
            "it was last saved before Minecraft 1.13; the game's Optimize World converts it");
    if (!status.size)
        finder.error = "it has no Status, so it is not terrain in a form that chunkmap knows";
    sections->crosses_longs = finder.version < FIRST_PADDED_VERSION;
    sections->is_finished = is_finished(status) || is_finished(finder.former_status);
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
