#include "core/source/minecraft/column.h"

#include "core/source/blocks/probe.h"
#include "core/source/minecraft/anvil.h"
#include "core/source/minecraft/biomes.h"
#include "core/source/minecraft/chunk_stack.h"
#include "core/source/minecraft/folders.h"
#include "core/source/minecraft/forge.h"

struct probe {
    struct sections sections;
    struct chunk_stack chunk;
};

static void name_numbers(const char *regions_folder, struct colors *colors)
{
    struct dimension_home home = dimension_home_of(regions_folder);
    struct buffer plain = {0};
    forge_name_numbers(level_read(home.main_world, &plain), colors);
    buffer_clear(&plain);
    dimension_home_clear(&home);
}

static bool search_chunk(struct probe *probe, const struct block_rules *rules, int x, int z,
                         struct top_block *column, struct fault *err)
{
    chunk_stack_open(&probe->chunk, &probe->sections, rules);
    bool ok = stack_probe(&probe->chunk.stack, x, z, column, err);
    struct nbt_text biome = biome_at(&probe->sections, x, column->height, z);
    if (column->has_block)
        column_name_set(column->biome, biome.bytes, biome.size);
    stack_clear(&probe->chunk.stack);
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
    struct probe *probe = NEW(struct probe);
    if (ok && packed.bytes) {
        ok = anvil_unpack(anvil, &packed, &nbt, err) &&
             sections_find(&probe->sections, nbt.bytes, nbt.size, err);
        if (ok && probe->sections.converted.size)
            name_numbers(regions_folder, rules->colors);
        ok = ok &&
             search_chunk(probe, rules, x & (CHUNK_SIDE - 1), z & (CHUNK_SIDE - 1), column, err);
    }
    free(probe);
    buffer_clear(&nbt);
    buffer_clear(&packed.file_bytes);
    anvil_close(anvil);
    free(path);
    return ok;
}
