#include "tests/support/games/saves.h"

#include <zlib.h>

enum {
    OLD_KEY_SLOTS = 131072,
    KEY_SLOTS = 4096, /* version 3 says how many it has */
    BODY_BYTES = 512,
    REGION_SIDE = 32,
    REGION_BYTES = REGION_SIDE * REGION_SIDE * BODY_BYTES,
};

static void append_u32(struct buffer *file, uint32_t value)
{
    buffer_append(file, &value, sizeof value);
}

static void append_zeros(struct buffer *file, size_t size)
{
    buffer_append(file, scratch(size), size);
}

static void save(const char *path, struct buffer *file)
{
    write_file(path, bytes_from(file));
    set_file_time(path, SAVED_AT);
}

void write_map_file(const char *path, int version, struct chunks chunks)
{
    uint32_t slots = version < 3 ? OLD_KEY_SLOTS : KEY_SLOTS;
    struct buffer file = {0};
    buffer_append(&file, (char[]){'m', 'a', 'p', 0, (char)version}, 5);
    if (version >= 2)
        append_zeros(&file, 3);
    if (version >= 3)
        append_u32(&file, slots);
    append_u32(&file, chunks.count);
    for (size_t i = 0; i < chunks.count; i++)
        buffer_append(&file, (int16_t[]){(int16_t)chunks.items[i].x, (int16_t)chunks.items[i].y},
                      4);
    append_zeros(&file, 4 * (slots - chunks.count));
    for (size_t i = 0; i < chunks.count; i++)
        buffer_append(&file, rgb555_body(chunks.items[i]).data, BODY_BYTES);
    append_zeros(&file, 2 * BODY_BYTES);
    save(path, &file);
}

static void append_gzip(struct buffer *file, unsigned char *bytes, size_t size)
{
    z_stream stream = {.next_in = bytes, .avail_in = size};
    expect(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK,
           "zlib does not start");
    stream.avail_out = deflateBound(&stream, size);
    stream.next_out = buffer_reserve(file, stream.avail_out);
    expect(deflate(&stream, Z_FINISH) == Z_STREAM_END, "zlib does not finish");
    file->size += stream.total_out;
    deflateEnd(&stream);
}

static bool share_region(const struct chunk *a, const struct chunk *b)
{
    return a->x >> 5 == b->x >> 5 && a->y >> 5 == b->y >> 5;
}

static void write_region(const char *folder, const struct chunk *member, struct chunks chunks)
{
    unsigned char *cells = scratch(REGION_BYTES);
    for (const struct chunk *chunk = chunks.items; chunk < chunks.items + chunks.count; chunk++)
        if (share_region(chunk, member))
            memcpy(cells + ((chunk->y & 31) * REGION_SIDE + (chunk->x & 31)) * BODY_BYTES,
                   rgb555_body(*chunk).data, BODY_BYTES);
    struct buffer file = {0};
    append_u32(&file, 1);
    append_gzip(&file, cells, REGION_BYTES);
    save(text("%s/r.%d.%d.7rm", folder, member->x >> 5, member->y >> 5), &file);
}

void write_regions(const char *folder, struct chunks chunks)
{
    for (const struct chunk *chunk = chunks.items; chunk < chunks.items + chunks.count; chunk++) {
        const struct chunk *first = chunks.items;
        while (!share_region(first, chunk))
            first++;
        if (first == chunk)
            write_region(folder, chunk, chunks);
    }
}
