#include "tests/support/games/luanti.h"

#include <zlib.h>
#include <zstd.h>

enum {
    NODES = 4096,
    ID_STEP = 301 /* ids need not be small */
};

static void put_u16(struct buffer *out, size_t value)
{
    buffer_append(out, (unsigned char[]){value >> 8, value & 255}, 2);
}

static void put_zeros(struct buffer *out, size_t count)
{
    buffer_append(out, bytes_repeated(0, count).data, count);
}

static void put_deflated(struct buffer *out, const void *bytes, size_t size)
{
    uLongf packed = compressBound(size);
    compress(buffer_reserve(out, packed), &packed, bytes, size);
    out->size += packed;
}

static void list_nodes(const int at[3], node_rule *nodes, struct buffer *ids, struct buffer *table)
{
    const char *names[NODES];
    size_t count = 0;
    for (int i = 0; i < NODES; i++) {
        const char *name =
            nodes(at[0] * 16 + i % 16, at[1] * 16 + i / 16 % 16, at[2] * 16 + i / 256);
        names[count] = name ? name : "air";
        size_t id = 0;
        while (!text_equal(names[id], names[count]))
            id++;
        count += id == count;
        put_u16(ids, id * ID_STEP);
    }
    put_zeros(ids, ids->size);
    put_zeros(table, 1);
    put_u16(table, count);
    for (size_t id = 0; id < count; id++) {
        put_u16(table, id * ID_STEP);
        put_u16(table, strlen(names[id]));
        buffer_append_text(table, names[id]);
    }
}

struct bytes luanti_block(int version, int x, int y, int z, node_rule *nodes, size_t metadata)
{
    struct buffer ids = {0}, table = {0}, plain = {0}, out = {0};
    list_nodes((int[]){x, y, z}, nodes, &ids, &table);
    buffer_append(&out, &(char){(char)version}, 1);
    if (version >= 29) {
        put_zeros(&plain, 7);
        buffer_append(&plain, table.bytes, table.size);
        put_u16(&plain, 0x0202);
        buffer_append(&plain, ids.bytes, ids.size);
        put_zeros(&plain, metadata);
        size_t room = ZSTD_compressBound(plain.size);
        out.size += ZSTD_compress(buffer_reserve(&out, room), room, plain.bytes, plain.size, 1);
    } else {
        put_zeros(&out, version >= 27 ? 3 : 1);
        put_u16(&out, 0x0202);
        put_deflated(&out, ids.bytes, ids.size);
        put_deflated(&out, bytes_repeated(0, metadata).data, metadata);
        put_zeros(&out, 1);
        put_u16(&out, 1); /* one object */
        put_zeros(&out, 13);
        put_u16(&out, 5);
        put_zeros(&out, 5 + 4); /* its data, and the timestamp */
        buffer_append(&out, table.bytes, table.size);
    }
    buffer_clear(&ids);
    buffer_clear(&table);
    buffer_clear(&plain);
    return bytes_from(&out);
}
