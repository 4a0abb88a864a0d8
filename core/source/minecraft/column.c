#include "core/source/minecraft/column.h"

#include "core/source/minecraft/anvil.h"
#include "core/source/minecraft/biomes.h"
#include "core/source/minecraft/indices.h"

#include <stdio.h>
#include <sys/param.h>

struct probe {
    struct sections sections;
    struct block_state palette[SECTION_CELLS];
    int x, z; /* from the chunk's corner */
    bool is_in_roof;
};

static bool is_invisible(const struct block_state *block)
{
    struct nbt_text name = nbt_text_local(block->name);
    return block->is_air || nbt_text_is(name, "barrier") || nbt_text_is(name, "light") ||
           nbt_text_is(name, "structure_void");
}

static void copy_name(char name[COLUMN_NAME_MAX + 1], struct nbt_text text)
{
    text = nbt_text_local(text);
    snprintf(name, COLUMN_NAME_MAX + 1, "%.*s", (int)text.size, text.size ? text.bytes : "");
    text_mend_utf8(name);
}

static bool read_palette(struct probe *probe, const struct section *section)
{
    struct nbt palette = section->palette;
    bool ok = section->palette_size <= SECTION_CELLS;
    for (size_t i = 0; ok && i < section->palette_size; i++)
        ok = block_state_read(&palette, section->entry_tag, &probe->palette[i]);
    return ok;
}

/* Returns false if the section is damaged. */
static bool search_section(struct probe *probe, int section_y, const struct scan_rules *rules,
                           struct top_block *column)
{
    const struct section *section = &probe->sections.by_y[section_y - SECTION_Y_MIN];
    struct indices indices;
    probe->is_in_roof &= section->palette_size > 0;
    if (!section->palette_size)
        return true;
    if (!read_palette(probe, section) ||
        !indices_find(&indices, section, probe->sections.crosses_longs))
        return false;
    int base = section_y * SECTION_SIDE;
    for (int y = MIN(base + SECTION_SIDE - 1, rules->highest); y >= MAX(base, rules->lowest); y--) {
        unsigned cell = ((y - base) * SECTION_SIDE + probe->z) * SECTION_SIDE + probe->x;
        unsigned index = index_at(&indices, indices.packing, cell);
        if (index >= section->palette_size)
            return false;
        const struct block_state *block = &probe->palette[index];
        probe->is_in_roof &= !block->is_air;
        if (probe->is_in_roof || is_invisible(block))
            continue;
        column->has_block = true;
        column->height = y;
        copy_name(column->block, block->name);
        copy_name(column->biome, biome_at(&probe->sections, probe->x, y, probe->z));
        break;
    }
    return true;
}

static bool search_chunk(const struct buffer *nbt, const struct scan_rules *rules, int x, int z,
                         struct top_block *column, struct fault *err)
{
    struct probe *probe = NEW(struct probe);
    const struct sections *sections = &probe->sections;
    bool ok = sections_find(&probe->sections, nbt->bytes, nbt->size, err);
    int top = MIN(sections->top, rules->highest >> 4);
    probe->x = x;
    probe->z = z;
    probe->is_in_roof = rules->has_roof && top == rules->highest >> 4;
    for (int y = top; ok && !column->has_block && y >= sections->bottom; y--)
        ok = search_section(probe, y, rules, column) ||
             fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
    free(probe);
    return ok;
}

bool column_read(const char *regions_folder, const struct scan_rules *rules, int32_t x, int32_t z,
                 struct top_block *column, struct fault *err)
{
    struct region_id id = {x >> (CHUNK_SHIFT + ANVIL_SHIFT), z >> (CHUNK_SHIFT + ANVIL_SHIFT)};
    char *path = text_format("%s/r.%d.%d.mca", regions_folder, id.x, id.z);
    struct anvil *anvil = anvil_open(path, id, err);
    struct packed_chunk packed = {0};
    bool ok = anvil && anvil_read(anvil, x >> CHUNK_SHIFT & (ANVIL_SIDE - 1),
                                  z >> CHUNK_SHIFT & (ANVIL_SIDE - 1), &packed, err);
    if (ok && packed.bytes) {
        const struct buffer *nbt = anvil_unpack(anvil, &packed, err);
        ok = nbt &&
             search_chunk(nbt, rules, x & (CHUNK_SIDE - 1), z & (CHUNK_SIDE - 1), column, err);
    }
    buffer_clear(&packed.file_bytes);
    anvil_close(anvil);
    free(path);
    return ok;
}
