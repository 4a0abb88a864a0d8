#include "tests/support/minecraft.h"

#include <libdeflate.h>
#include <lz4.h>
#include <sys/param.h>

enum {
    BYTE = 1,
    INT = 3,
    STRING = 8,
    LIST_OF = 9,
    COMPOUND = 10,
    LONGS = 12
};
enum {
    SECTOR = 4096,
    CELLS = 4096,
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

static void put_block(struct buffer *out, const char *block)
{
    char *rest = text("%s", block), *name = strsep(&rest, ",");
    put_field(out, COMPOUND, "Properties");
    while (rest) {
        put_field(out, STRING, strsep(&rest, "="));
        put_string(out, strsep(&rest, ","));
    }
    put_number(out, 0, 1);
    put_field(out, STRING, "Name");
    put_string(out, strchr(name, ':') ? name : text("minecraft:%s", name));
    put_number(out, 0, 1);
}

/* A bit at a time, unlike the reader. */
static void put_indices(struct buffer *out, const char *name, const int *indices, int palette_size,
                        bool is_padded)
{
    int bits = 4, position = 0;
    while (1 << bits < palette_size)
        bits++;
    uint64_t *longs = scratch(CELLS * sizeof *longs);
    for (int cell = 0; cell < CELLS; cell++) {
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

static void put_section(struct buffer *out, struct mc_chunk chunk, int y)
{
    const char *palette[CELLS];
    int indices[CELLS], count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        const char *block = chunk.blocks(16 * chunk.x + cell % 16, 16 * y + cell / 256,
                                         16 * chunk.z + cell / 16 % 16);
        palette[count] = block ? block : "air";
        for (indices[cell] = 0; !text_equal(palette[indices[cell]], palette[count]);)
            indices[cell]++;
        count += indices[cell] == count;
    }
    bool is_flat = chunk.version >= V1_18;
    if (is_flat)
        put_field(out, COMPOUND, "block_states");
    if (is_flat ? count > 1 : count > 1 || !text_equal(palette[0], "air"))
        put_indices(out, is_flat ? "data" : "BlockStates", indices, count, chunk.version >= V1_16);
    if (is_flat || count > 1 || !text_equal(palette[0], "air")) {
        put_list(out, is_flat ? "palette" : "Palette", count);
        for (int i = 0; i < count; i++)
            put_block(out, palette[i]);
    }
    if (is_flat)
        put_number(out, 0, 1);
    put_field(out, BYTE, "Y");
    put_number(out, y, 1);
    put_number(out, 0, 1);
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
    put_field(&out, STRING, "Status");
    put_string(&out, chunk.status             ? chunk.status
                     : chunk.version == V1_13 ? "postprocessed"
                                              : "full");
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
