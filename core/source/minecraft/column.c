#include "core/source/minecraft/column.h"

#include "core/source/minecraft/anvil.h"
#include "core/source/minecraft/biomes.h"
#include "core/source/minecraft/chunk_stack.h"

#include <stdio.h>
#include <sys/param.h>

struct probe {
    struct sections sections;
    struct chunk_stack chunk;
    int x, z; /* from the chunk's corner */
    bool is_in_roof;
};

static bool is_invisible(const struct block_state *block)
{
    struct nbt_text name = nbt_text_local((struct nbt_text){block->name, block->length});
    return block->is_air || nbt_text_is(name, "barrier") || nbt_text_is(name, "light") ||
           nbt_text_is(name, "structure_void");
}

static void copy_name(char name[COLUMN_NAME_MAX + 1], struct nbt_text text)
{
    text = nbt_text_local(text);
    snprintf(name, COLUMN_NAME_MAX + 1, "%.*s", (int)text.size, text.size ? text.bytes : "");
    text_mend_utf8(name);
}

static bool search_section(struct probe *probe, int section_y, struct top_block *column,
                           struct fault *err)
{
    const struct block_rules *rules = probe->chunk.stack.rules;
    const struct loaded_section *section = stack_section(&probe->chunk.stack, section_y, err);
    if (!section)
        return false;
    int base = section_y * SECTION_SIDE;
    for (int y = MIN(base + SECTION_SIDE - 1, rules->highest); y >= MAX(base, rules->lowest); y--) {
        unsigned cell = ((y - base) * SECTION_SIDE + probe->z) * SECTION_SIDE + probe->x;
        unsigned index = section_is_uniform(section) ? 0 : section->blocks.cells[cell];
        const struct block_state *block = &section->blocks.types.items[index].state;
        if (block->is_ungenerated)
            return fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
        probe->is_in_roof &= !block->is_air;
        if (probe->is_in_roof || is_invisible(block))
            continue;
        column->has_block = true;
        column->height = y;
        copy_name(column->block, (struct nbt_text){block->name, block->length});
        copy_name(column->biome, biome_at(&probe->sections, probe->x, y, probe->z));
        break;
    }
    return true;
}

static bool search_chunk(const struct buffer *nbt, const struct block_rules *rules, int x, int z,
                         struct top_block *column, struct fault *err)
{
    struct probe *probe = NEW(struct probe);
    const struct sections *sections = &probe->sections;
    bool ok = sections_find(&probe->sections, nbt->bytes, nbt->size, err);
    int top = MIN(sections->top, rules->highest >> 4);
    chunk_stack_open(&probe->chunk, sections, rules);
    probe->x = x;
    probe->z = z;
    probe->is_in_roof = rules->has_roof && top == rules->highest >> 4;
    for (int y = top; ok && !column->has_block && y >= sections->bottom; y--)
        ok = search_section(probe, y, column, err);
    stack_clear(&probe->chunk.stack);
    free(probe);
    return ok;
}

bool column_read(const char *regions_folder, const struct block_rules *rules, int32_t x, int32_t z,
                 struct top_block *column, struct fault *err)
{
    struct region_id id = {x >> (CHUNK_SHIFT + ANVIL_SHIFT), z >> (CHUNK_SHIFT + ANVIL_SHIFT)};
    char *path = text_format("%s/r.%d.%d.mca", regions_folder, id.x, id.z);
    struct anvil *anvil = anvil_open(path, id, err);
    struct packed_chunk packed = {0};
    bool ok = anvil && anvil_read(anvil, x >> CHUNK_SHIFT & (ANVIL_SIDE - 1),
                                  z >> CHUNK_SHIFT & (ANVIL_SIDE - 1), &packed, err);
    struct buffer nbt = {0};
    if (ok && packed.bytes)
        ok = anvil_unpack(anvil, &packed, &nbt, err) &&
             search_chunk(&nbt, rules, x & (CHUNK_SIDE - 1), z & (CHUNK_SIDE - 1), column, err);
    buffer_clear(&nbt);
    buffer_clear(&packed.file_bytes);
    anvil_close(anvil);
    free(path);
    return ok;
}
