#include "core/store/pages/page_key.h"

#define PATH_MASK (((page_key)1 << PAGE_PATH_BITS) - 1)

/* Moves bit n to bit 2n. */
static uint64_t spread(uint64_t bits)
{
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

static int32_t gather(uint64_t bits)
{
    bits &= 0x5555555555555555;
    bits = (bits | bits >> 1) & 0x3333333333333333;
    bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
    bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
    return (int32_t)((bits | bits >> 16) & 0xffffffff);
}

/* Added to x and y so that they start at 0. */
static int32_t origin(int level)
{
    return 1 << (PAGE_DEPTH - 1 - level);
}

page_key page_key_first(int64_t layer, int level)
{
    if (level < 0)
        return (layer + 1) << PAGE_PATH_BITS;
    return layer << PAGE_PATH_BITS | (page_key)1 << 2 * (PAGE_DEPTH - level);
}

page_key page_key_at(int64_t layer, int level, int32_t x, int32_t y)
{
    return page_key_first(layer, level) |
           (page_key)(spread(x + origin(level)) | spread(y + origin(level)) << 1);
}

page_key page_key_parent(page_key key)
{
    return (key & ~PATH_MASK) | (key & PATH_MASK) >> 2;
}

page_key page_key_child(page_key key, int quarter)
{
    return (key & ~PATH_MASK) | (key & PATH_MASK) << 2 | quarter;
}

page_key page_key_in(int64_t layer, page_key key)
{
    return layer << PAGE_PATH_BITS | (key & PATH_MASK);
}

int64_t page_key_layer(page_key key)
{
    return key >> PAGE_PATH_BITS;
}

int page_key_level(page_key key)
{
    return PAGE_DEPTH - (63 - __builtin_clzll((key & PATH_MASK) | 1)) / 2;
}

struct window page_key_window(page_key key)
{
    int level = page_key_level(key);
    uint64_t path = key - page_key_first(page_key_layer(key), level);
    return (struct window){level, area_of_cell(gather(path) - origin(level),
                                               gather(path >> 1) - origin(level), PAGE_SHIFT)};
}

struct area page_chunk_area(struct area page, int bit)
{
    int32_t west = page.west + bit % 4 * CHUNK_SIDE, south = page.south + bit / 4 * CHUNK_SIDE;
    return (struct area){west, south, west + CHUNK_SIDE, south + CHUNK_SIDE};
}

chunk_mask page_chunks_in(struct area page, struct area area)
{
    chunk_mask chunks = 0;
    for (int bit = 0; bit < PAGE_CHUNKS && !area_is_empty(area); bit++)
        chunks |= areas_overlap(page_chunk_area(page, bit), area) << bit;
    return chunks;
}

struct area page_chunks_bounds(struct area page, chunk_mask chunks)
{
    struct area bounds = {0};
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        if (chunks >> bit & 1)
            bounds = area_unite(bounds, page_chunk_area(page, bit));
    return bounds;
}
