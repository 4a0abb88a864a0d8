#include "tests/support/games/bedrock.h"

#include "tests/support/games/nbt.h"

#include <sys/param.h>

enum {
    CELLS = 4096
};

static void put_fixed(struct buffer *out, int64_t value, size_t size)
{
    buffer_append(out, &value, size);
}

static void put_bytes(struct buffer *out, struct bytes bytes)
{
    buffer_append(out, bytes.data, bytes.size);
}

struct leveldb *bedrock_create(const char *folder, int seed)
{
    struct bytes level = little_nbt_of(text(
        "{'RandomSeed:L':%d,'currentTick:L':90000,'SpawnX':3,'SpawnY':32767,'SpawnZ':-5}", seed));
    struct buffer file = {0};
    put_fixed(&file, 10, 4);
    put_fixed(&file, (int64_t)level.size, 4);
    put_bytes(&file, level);
    write_file(text("%s/level.dat", folder), bytes_from(&file));
    return leveldb_create(text("%s/db", folder));
}

struct bytes bedrock_key(struct bedrock_chunk chunk, int type, int y)
{
    struct buffer key = {0};
    put_fixed(&key, chunk.x, 4);
    put_fixed(&key, chunk.z, 4);
    put_fixed(&key, chunk.dimension, chunk.dimension ? 4 : 0);
    put_fixed(&key, type, 1);
    put_fixed(&key, y, y != NO_SECTION);
    return bytes_from(&key);
}

static struct bytes palette_entry(const char *block)
{
    int length = (int)strcspn(block, ",");
    const char *state = block + length + (block[length] == ','), *value = strchr(state, '=');
    return little_nbt_of(
        text("{'name':'%s%.*s','states':{%s},'version':1}",
             strchr(block, ':') ? "" : "minecraft:", length, block,
             value ? text("'%.*s':'%s'", (int)(value - state), state, value + 1) : ""));
}

static void put_layer(struct buffer *out, const char *const blocks[CELLS])
{
    const char *palette[CELLS];
    uint32_t indices[CELLS], count = 0, bits = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        palette[count] = blocks[cell];
        for (indices[cell] = 0; !text_equal(palette[indices[cell]], blocks[cell]);)
            indices[cell]++;
        count += indices[cell] == count;
    }
    while (1U << bits < count)
        bits++;
    put_fixed(out, (int64_t)bits * 2, 1);
    for (int cell = 0; bits && cell < CELLS;) {
        uint32_t word = 0;
        for (uint32_t shift = 0; shift + bits <= 32 && cell < CELLS; shift += bits)
            word |= indices[cell++] << shift;
        put_fixed(out, word, 4);
    }
    put_fixed(out, count, bits ? 4 : 0);
    for (uint32_t i = 0; i < count; i++)
        put_bytes(out, palette_entry(palette[i]));
}

struct bytes bedrock_section(struct bedrock_chunk chunk, int y)
{
    const char *solids[CELLS], *liquids[CELLS];
    bool is_wet = false;
    for (int cell = 0; cell < CELLS; cell++) {
        const char *name = chunk.blocks(chunk.x * 16 + cell / 256, y * 16 + cell % 16,
                                        chunk.z * 16 + cell / 16 % 16);
        bool has_water = name && *name == '~';
        solids[cell] = name ? name + has_water : "air";
        liquids[cell] = has_water ? "water" : "air";
        is_wet |= has_water;
    }
    struct buffer out = {0};
    put_fixed(&out, 9, 1);
    put_fixed(&out, 1 + is_wet, 1);
    put_fixed(&out, y, 1);
    put_layer(&out, solids);
    if (is_wet)
        put_layer(&out, liquids);
    return bytes_from(&out);
}

void bedrock_put(struct leveldb *db, struct bedrock_chunk chunk)
{
    struct buffer biomes = {0};
    put_bytes(&biomes, bytes_repeated(0, 512));
    put_fixed(&biomes, 1, 1);
    put_fixed(&biomes, chunk.biome, 4);
    put_bytes(&biomes, bytes_repeated((char)0xff, 23));
    leveldb_put(db, bedrock_key(chunk, BEDROCK_BIOMES, NO_SECTION), bytes_from(&biomes));
    for (int y = 0; y < MAX(chunk.sections, 1); y++)
        leveldb_put(db, bedrock_key(chunk, BEDROCK_SECTION, y), bedrock_section(chunk, y));
}

void bedrock_delete(struct leveldb *db, struct bedrock_chunk chunk)
{
    leveldb_delete(db, bedrock_key(chunk, BEDROCK_BIOMES, NO_SECTION));
    for (int y = 0; y < MAX(chunk.sections, 1); y++)
        leveldb_delete(db, bedrock_key(chunk, BEDROCK_SECTION, y));
}
