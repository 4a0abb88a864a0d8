#include "tests/support/games/minecraft.h"

#include <libdeflate.h>
#include <lz4.h>
#include <sys/param.h>

enum {
    BYTE = 1,
    INT = 3,
    BYTES = 7,
    STRING = 8,
    LIST_OF = 9,
    COMPOUND = 10,
    INTS = 11,
    LONGS = 12
};
enum {
    SECTOR = 4096,
    CELLS = 4096,
    BIOME_CELLS = 64,
    LZ4_BLOCK = 1000
};

static void put_number(struct buffer *out, uint64_t value, int size)
{
    while (size--)
        buffer_append(out, &(uint8_t){value >> 8 * size}, 1);
}

static void put_string(struct buffer *out, const char *string)
{
    put_number(out, strlen(string), 2);
    buffer_append_text(out, string);
}

static void put_field(struct buffer *out, int tag, const char *name)
{
    put_number(out, tag, 1);
    put_string(out, name);
}

static void put_list(struct buffer *out, const char *name, size_t compounds)
{
    put_field(out, LIST_OF, name);
    put_number(out, COMPOUND, 1);
    put_number(out, compounds, 4);
}

static void put_name(struct buffer *out, const char *name)
{
    put_string(out, strchr(name, ':') ? name : text("minecraft:%s", name));
}

static void put_block(struct buffer *out, const char *block, int version)
{
    char *rest = text("%s", block), *name = strsep(&rest, ",");
    bool is_bare = version >= V26_3 && !rest;
    if (!is_bare) {
        put_field(out, COMPOUND, version >= V26_3 ? "properties" : "Properties");
        while (rest) {
            put_field(out, STRING, strsep(&rest, "="));
            put_string(out, strsep(&rest, ","));
        }
        put_number(out, 0, 1);
    }
    put_field(out, STRING, is_bare ? "" : version >= V26_3 ? "id" : "Name");
    put_name(out, name);
    put_number(out, 0, 1);
}

static void put_names(struct buffer *out, const char *const *names, int count)
{
    put_field(out, LIST_OF, "palette");
    put_number(out, STRING, 1);
    put_number(out, count, 4);
    for (int i = 0; i < count; i++)
        put_name(out, names[i]);
}

static void put_palette(struct buffer *out, const char *const *palette, int count, int version)
{
    bool are_bare = version >= V26_3;
    for (int i = 0; i < count; i++)
        are_bare &= !strchr(palette[i], ',');
    if (are_bare) {
        put_names(out, palette, count);
        return;
    }
    put_list(out, version >= V1_18 ? "palette" : "Palette", count);
    for (int i = 0; i < count; i++)
        put_block(out, palette[i], version);
}

/* A bit at a time, unlike the reader. */
static void put_indices(struct buffer *out, const char *name, const int *indices, int cells,
                        int palette_size, bool is_padded)
{
    int bits = cells == CELLS ? 4 : 1, position = 0;
    while (1 << bits < palette_size)
        bits++;
    uint64_t *longs = scratch(CELLS * sizeof *longs);
    for (int cell = 0; cell < cells; cell++) {
        if (is_padded && position % 64 + bits > 64)
            position += 64 - position % 64;
        for (int bit = 0; bit < bits; bit++, position++)
            longs[position / 64] |= (uint64_t)(indices[cell] >> bit & 1) << position % 64;
    }
    put_field(out, LONGS, name);
    put_number(out, (position + 63) / 64, 4);
    for (int i = 0; i < (position + 63) / 64; i++)
        put_number(out, longs[i], 8);
}

/* Adds the name to the palette if it is new. */
static int index_in(const char **palette, int *count, const char *name)
{
    int index = 0;
    for (palette[*count] = name; !text_equal(palette[index], name);)
        index++;
    *count += index == *count;
    return index;
}

static const char *block_of_cell(struct mc_chunk chunk, int y, int cell)
{
    return chunk.blocks(16 * chunk.x + cell % 16, 16 * y + cell / 256,
                        16 * chunk.z + cell / 16 % 16);
}

static struct mc_biome biome_of_cell(struct mc_chunk chunk, int y, int cell)
{
    return chunk.biomes(16 * chunk.x + cell % 4 * 4, 16 * y + cell / 16 * 4,
                        16 * chunk.z + cell / 4 % 4 * 4);
}

static void put_named_biomes(struct buffer *out, struct mc_chunk chunk, int y)
{
    const char *palette[BIOME_CELLS];
    int indices[BIOME_CELLS], count = 0;
    for (int cell = 0; cell < BIOME_CELLS; cell++)
        indices[cell] = index_in(palette, &count, biome_of_cell(chunk, y, cell).name);
    put_field(out, COMPOUND, "biomes");
    put_names(out, palette, count);
    if (count > 1)
        put_indices(out, "data", indices, BIOME_CELLS, count, true);
    put_number(out, 0, 1);
}

static void put_numbered_biomes(struct buffer *out, struct mc_chunk chunk)
{
    bool has_cells = chunk.version >= V1_16;
    int count = has_cells ? 16 * BIOME_CELLS : 256;
    put_field(out, chunk.version == V1_12 ? BYTES : INTS, "Biomes");
    put_number(out, count, 4);
    for (int i = 0; i < count; i++) {
        struct mc_biome biome =
            has_cells ? biome_of_cell(chunk, 0, i)
                      : chunk.biomes(16 * chunk.x + i % 16, 64, 16 * chunk.z + i / 16);
        put_number(out, biome.number, chunk.version == V1_12 ? 1 : 4);
    }
}

static void put_bytes(struct buffer *out, const char *name, const uint8_t *bytes, size_t size)
{
    put_field(out, BYTES, name);
    put_number(out, size, 4);
    buffer_append(out, bytes, size);
}

static void put_numbered_blocks(struct buffer *out, struct mc_chunk chunk, int y)
{
    uint8_t ids[CELLS], high_ids[CELLS / 2] = {0}, data[CELLS / 2] = {0};
    for (int cell = 0; cell < CELLS; cell++) {
        const char *block = block_of_cell(chunk, y, cell);
        char *rest;
        long id = strtol(block ? block : "0", &rest, 10);
        ids[cell] = id & 255;
        high_ids[cell / 2] |= id >> 8 << cell % 2 * 4;
        data[cell / 2] |= (*rest ? strtol(rest + 1, NULL, 10) : 0) << cell % 2 * 4;
    }
    put_bytes(out, "Blocks", ids, sizeof ids);
    put_bytes(out, "Data", data, sizeof data);
    put_bytes(out, "Add", high_ids, sizeof high_ids);
}

static void put_named_blocks(struct buffer *out, struct mc_chunk chunk, int y)
{
    const char *palette[CELLS];
    int indices[CELLS], count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        const char *block = block_of_cell(chunk, y, cell);
        indices[cell] = index_in(palette, &count, block ? block : "air");
    }
    bool is_flat = chunk.version >= V1_18, has_blocks = count > 1 || !text_equal(palette[0], "air");
    if (is_flat)
        put_field(out, COMPOUND, "block_states");
    if (is_flat ? count > 1 : has_blocks)
        put_indices(out, is_flat ? "data" : "BlockStates", indices, CELLS, count,
                    chunk.version >= V1_16);
    if (is_flat || has_blocks)
        put_palette(out, palette, count, chunk.version);
    if (is_flat)
        put_number(out, 0, 1);
}

static void put_section(struct buffer *out, struct mc_chunk chunk, int y)
{
    (chunk.version == V1_12 ? put_numbered_blocks : put_named_blocks)(out, chunk, y);
    if (chunk.biomes && chunk.version >= V1_18)
        put_named_biomes(out, chunk, y);
    put_field(out, BYTE, "Y");
    put_number(out, y, 1);
    put_number(out, 0, 1);
}

static void put_status(struct buffer *out, struct mc_chunk chunk)
{
    if (chunk.version == V1_12) {
        put_field(out, BYTE, "TerrainPopulated");
        put_number(out, !chunk.status, 1);
        return;
    }
    put_field(out, STRING, "Status");
    put_string(out, chunk.status             ? chunk.status
                    : chunk.version == V1_13 ? "postprocessed"
                                             : "full");
}

struct bytes mc_chunk_nbt(struct mc_chunk chunk)
{
    struct buffer out = {0};
    chunk.version = chunk.version ? chunk.version : V1_18;
    bool is_flat = chunk.version >= V1_18;
    put_field(&out, COMPOUND, "");
    if (!is_flat)
        put_field(&out, COMPOUND, "Level");
    put_list(&out, is_flat ? "sections" : "Sections", 8 + is_flat);
    for (int y = -is_flat; y < 8; y++)
        put_section(&out, chunk, y);
    if (chunk.former_status) {
        put_field(&out, COMPOUND, "below_zero_retrogen");
        put_field(&out, STRING, "target_status");
        put_string(&out, chunk.former_status);
        put_number(&out, 0, 1);
    }
    if (chunk.biomes && !is_flat)
        put_numbered_biomes(&out, chunk);
    put_status(&out, chunk);
    if (!is_flat)
        put_number(&out, 0, 1);
    put_field(&out, INT, "DataVersion");
    put_number(&out, chunk.version, 4);
    put_number(&out, 0, 1);
    return bytes_from(&out);
}

/* Every other block is stored as it is, and one of no bytes ends the stream. */
static struct bytes pack_lz4(struct bytes plain)
{
    struct buffer out = {0};
    for (size_t at = 0, size = 1; size; at += size) {
        size = MIN(LZ4_BLOCK, plain.size - at);
        char packed[LZ4_COMPRESSBOUND(LZ4_BLOCK)];
        bool is_stored = !size || at / LZ4_BLOCK % 2;
        uint32_t sizes[] = {is_stored ? size
                                      : (size_t)LZ4_compress_default(plain.data + at, packed,
                                                                     (int)size, sizeof packed),
                            size, 0};
        buffer_append_text(&out, is_stored ? "LZ4Block\x16" : "LZ4Block\x26");
        buffer_append(&out, sizes, sizeof sizes);
        buffer_append(&out, is_stored ? plain.data + at : packed, sizes[0]);
    }
    return bytes_from(&out);
}

static struct bytes pack(struct bytes plain, int compression)
{
    if (compression > ZLIB)
        return compression == LZ4 ? pack_lz4(plain) : plain;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    struct bytes packed = bytes_repeated(0, plain.size + 1000);
    packed.size = (compression == GZIP ? libdeflate_gzip_compress : libdeflate_zlib_compress)(
        compressor, plain.data, plain.size, packed.data, packed.size);
    libdeflate_free_compressor(compressor);
    return packed;
}

const char *write_mca(const char *folder, const struct mc_chunk *chunks, size_t count)
{
    struct buffer file = {0};
    buffer_append(&file, bytes_repeated(0, 2 * SECTOR).data, 2 * SECTOR);
    for (const struct mc_chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        int compression = chunk->compression ? chunk->compression : ZLIB;
        struct bytes packed =
            pack(chunk->nbt.data ? chunk->nbt : mc_chunk_nbt(*chunk), compression % OWN_FILE);
        if (compression > OWN_FILE) {
            write_file(text("%s/c.%d.%d.mcc", folder, chunk->x, chunk->z), packed);
            packed.size = 0;
        }
        size_t start = file.size;
        put_number(&file, packed.size + 1, 4);
        put_number(&file, compression, 1);
        buffer_append(&file, packed.data, packed.size);
        while (file.size % SECTOR)
            put_number(&file, 0, 1);
        uint32_t slot = htobe32(start / SECTOR << 8 | (file.size - start) / SECTOR);
        memcpy(file.bytes + 4 * ((chunk->x & 31) + 32 * (chunk->z & 31)), &slot, sizeof slot);
    }
    const char *path = text("%s/r.%d.%d.mca", folder, chunks->x >> 5, chunks->z >> 5);
    write_file(path, bytes_from(&file));
    return path;
}
