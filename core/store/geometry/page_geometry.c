#include "core/store/geometry/page_geometry.h"

#include "core/store/masks/masked_land.h"

#include <string.h>

#define ROW_BYTES (CHUNK_SIDE * sizeof(pixel))

static const pixel unknown[PAGE_PIXELS];

void page_geometry_clear(struct page_geometry *page)
{
    free(page->heights);
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        shell_release(page->shells[bit]);
    *page = (struct page_geometry){0};
}

bool page_geometry_has_blocks(const struct page_geometry *page)
{
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        if (page->shells[bit] || page->blocks_below[bit % 4])
            return true;
    return false;
}

static pixel *own_heights(struct page_geometry *page)
{
    if (!page->heights)
        page->heights = duplicate(unknown, sizeof unknown);
    return page->heights;
}

static const pixel *heights_of(const struct page_geometry *page)
{
    return page->heights ? page->heights : unknown;
}

struct image page_heights(struct page_geometry *page, page_key key)
{
    return (struct image){page_key_window(key).area, own_heights(page), PAGE_SIDE};
}

bool page_geometry_reduce(struct page_geometry *parent, const struct page_geometry *child,
                          page_key child_key)
{
    bool *has_blocks = &parent->blocks_below[child_key & 3], had_blocks = *has_blocks;
    *has_blocks = page_geometry_has_blocks(child);
    if (!parent->heights && !child->heights)
        return had_blocks != *has_blocks;
    struct image fine = {page_key_window(child_key).area, (pixel *)heights_of(child), PAGE_SIDE};
    struct image coarse = page_heights(parent, page_key_parent(child_key));
    return heights_reduce(image_crop(coarse, area_cells(fine.area, 1)), fine) ||
           had_blocks != *has_blocks;
}

static size_t row_start(int bit, size_t y)
{
    return ((size_t)bit / 4 * CHUNK_SIDE + y) * PAGE_SIDE + (size_t)bit % 4 * CHUNK_SIDE;
}

static bool heights_equal(const pixel *a, const pixel *b, int bit)
{
    for (size_t y = 0; a != b && y < CHUNK_SIDE; y++)
        if (memcmp(a + row_start(bit, y), b + row_start(bit, y), ROW_BYTES) != 0)
            return false;
    return true;
}

bool page_geometries_equal(const struct page_geometry *a, const struct page_geometry *b,
                           chunk_mask chunks)
{
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        if (chunks >> bit & 1 && !(heights_equal(heights_of(a), heights_of(b), bit) &&
                                   shells_equal(a->shells[bit], b->shells[bit])))
            return false;
    return memcmp(a->blocks_below, b->blocks_below, sizeof a->blocks_below) == 0;
}

chunk_mask page_geometries_differ(const struct page_geometry *a, const struct page_geometry *b)
{
    const pixel *first = heights_of(a), *second = heights_of(b);
    chunk_mask differing = 0;
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        if ((a->shells[bit] && b->shells[bit] && !shells_equal(a->shells[bit], b->shells[bit])) ||
            (!heights_equal(first, second, bit) && !heights_equal(first, unknown, bit) &&
             !heights_equal(second, unknown, bit)))
            differing |= 1 << bit;
    return differing;
}

void page_geometry_get(const struct page_geometry *page, int bit, struct geometry *chunk)
{
    for (size_t y = 0; y < CHUNK_SIDE; y++)
        memcpy(&chunk->heights[y * CHUNK_SIDE], heights_of(page) + row_start(bit, y), ROW_BYTES);
    chunk->shell = page->shells[bit];
}

bool page_geometry_set(struct page_geometry *page, int bit, const struct geometry *chunk)
{
    static const struct geometry flat;
    chunk = chunk ? chunk : &flat;
    bool changes = !shells_equal(page->shells[bit], chunk->shell);
    if (changes) {
        shell_release(page->shells[bit]);
        page->shells[bit] = shell_retain(chunk->shell);
    }
    for (size_t y = 0; y < CHUNK_SIDE && (page->heights || chunk != &flat); y++) {
        const pixel *row = &chunk->heights[y * CHUNK_SIDE];
        if (memcmp(heights_of(page) + row_start(bit, y), row, ROW_BYTES) == 0)
            continue;
        memcpy(own_heights(page) + row_start(bit, y), row, ROW_BYTES);
        changes = true;
    }
    return changes;
}

void page_geometry_mask(struct page_geometry *page, page_key key, const struct masking *masking)
{
    struct area area = page_key_window(key).area;
    if (!masking_hides_any(masking, area))
        return;
    masking_erase(masking, 0, page_heights(page, key));
    for (int bit = 0; bit < PAGE_CHUNKS; bit++) {
        pixel shown[CHUNK_PIXELS];
        memset(shown, 0xff, sizeof shown);
        masking_erase(masking, 0, (struct image){page_chunk_area(area, bit), shown, CHUNK_SIDE});
        page->shells[bit] = shell_filter_take(page->shells[bit], shown);
    }
}
