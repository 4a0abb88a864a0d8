#include "tests/support/geometry.h"

#include <math.h>
#include <zlib.h>

enum {
    SIDE = 128,
    COLUMNS = SIDE * SIDE
};

struct served_blocks get_square(struct client *client, int x, int y, const char *query)
{
    struct reply reply = expect_status(get(client, text("/shell/%d/%d?%s", x, y, query)), 200);
    uLongf size = MIB;
    uint32_t *sizes = scratch(size);
    ck_assert_int_eq(uncompress((Bytef *)sizes, &size, (Bytef *)reply.body.data, reply.body.size),
                     Z_OK);
    struct served_blocks blocks = {scratch(sizes[1] * sizeof *blocks.items + 1), sizes[1]};
    ck_assert_uint_eq(size, 8 + (blocks.count ? 4 * sizes[0] + 2 * COLUMNS + 5 * blocks.count : 0));
    const uint8_t(*looks)[4] = (const void *)(sizes + 2);
    const uint16_t *counts = (const void *)(looks + sizes[0]), *heights = counts + COLUMNS,
                   *types = heights + blocks.count;
    const uint8_t *faces = (const void *)(types + blocks.count);
    int16_t top = 0, height = 0;
    for (size_t column = 0, next = 0; next < blocks.count; column++)
        for (int i = 0; i < counts[column]; i++, next++) {
            height = (int16_t)((i ? height : top) + heights[next]);
            top = (int16_t)(i ? top : height);
            const uint8_t *look = looks[types[next]];
            blocks.items[next] = (struct served_block){x * SIDE + (int)column % SIDE,
                                                       y * SIDE + (int)column / SIDE,
                                                       height,
                                                       look[0] << 16 | look[1] << 8 | look[2],
                                                       look[3] % 16,
                                                       look[3] / 16,
                                                       faces[next]};
        }
    return blocks;
}

const struct served_block *block_at(struct served_blocks blocks, int x, int y, int height)
{
    for (const struct served_block *block = blocks.items; block < blocks.items + blocks.count;
         block++)
        if (block->x == x && block->y == y && block->height == height)
            return block;
    return NULL;
}

double get_height(struct client *client, int level, int x, int y, const char *query)
{
    int east = x >> TILE_SHIFT, north = y >> TILE_SHIFT;
    struct reply reply = get(client, text("/heights/%d/%d/%d?%s", level, east, north, query));
    struct image tile =
        decode_png(expect_status(reply, 200).body, east * TILE_SIDE - 1, north * TILE_SIDE - 1);
    expect_size(tile, TILE_SIDE + 2, TILE_SIDE + 2);
    pixel value = color_at(tile, x, y);
    if (!pixel_alpha(value))
        return NAN;
    ck_assert_uint_eq(pixel_alpha(value), 255);
    return pixel_channel(value, 0) * 256 + pixel_channel(value, 1) +
           pixel_channel(value, 2) / 256.0 - 32768;
}
