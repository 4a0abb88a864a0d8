#include "core/tiles/geometry_painter.h"

#include "core/store/geometry/reading.h"
#include "core/store/masks/masked_land.h"

#include <libdeflate.h>

enum {
    SQUARE_CHUNKS = SQUARE_SIDE / CHUNK_SIDE,
    SQUARE_COLUMNS = SQUARE_SIDE * SQUARE_SIDE,
    DEFLATE_LEVEL = 4
};

struct image paint_heights(struct painter *painter, const struct season *season,
                           const struct layer_list *layers, struct window window)
{
    struct reader *reader = painter->reader;
    struct image canvas = image_blank(&painter->canvas, window.area);
    for (int i = layers->count - 1; i >= 0; i--) {
        struct layer layer = layer_find(reader->db, season, layers->names[i].text);
        if (layer.chunks)
            heights_read(reader->db, reader->codec, &layer, window.level, canvas);
    }
    masks_erase(reader->db, season, window.level, canvas);
    return canvas;
}

/* Fills in the shells of the page that holds the pixel x, y, within `shown`. */
static void read_shells(struct reader *reader, const struct season *season,
                        const struct layer_list *layers, struct area shown, int32_t x, int32_t y,
                        struct page_geometry *page)
{
    page_key place = page_key_at(0, 0, x >> PAGE_SHIFT, y >> PAGE_SHIFT);
    for (int i = 0; i < layers->count; i++) {
        page_key key = page_key_in(layer_find(reader->db, season, layers->names[i].text).id, place);
        struct page_geometry own = {0};
        geometry_read(reader->db, reader->codec, key, page_find(reader->db, season->moment, key),
                      HEIGHTS_AND_BLOCKS, &own);
        for (int bit = 0; bit < PAGE_CHUNKS; bit++)
            if (!page->shells[bit])
                page->shells[bit] = shell_retain(own.shells[bit]);
        page_geometry_clear(&own);
    }
    struct masking masking = masks_load(reader->db, season);
    masking_hide_outside(&masking, shown);
    page_geometry_mask(page, place, &masking);
    masking_clear(&masking);
}

struct shell *paint_shell(struct painter *painter, const struct season *season,
                          const struct layer_list *layers, int32_t x, int32_t y)
{
    struct page_geometry page = {0};
    read_shells(painter->reader, season, layers, AREA_EVERYWHERE, x * CHUNK_SIDE, y * CHUNK_SIDE,
                &page);
    struct shell *shell = shell_retain(page.shells[(y & 3) * 4 + (x & 3)]);
    page_geometry_clear(&page);
    return shell;
}

/* The chunks come in rows from the south-west. */
struct square {
    struct shell *shells[SQUARE_CHUNKS][SQUARE_CHUNKS];
    uint32_t count;
};

/* Appends all that follows the types. */
static void put_blocks(const struct square *square, struct look_table *table, struct buffer *out)
{
    size_t size = SQUARE_COLUMNS * sizeof(uint16_t) + (size_t)square->count * 5;
    uint16_t *counts = memset(buffer_reserve(out, size), 0, SQUARE_COLUMNS * sizeof *counts);
    uint16_t *heights = counts + SQUARE_COLUMNS, *types = heights + square->count;
    uint8_t *faces = (uint8_t *)(types + square->count);
    uint32_t next[SQUARE_CHUNKS][SQUARE_CHUNKS] = {0};
    int last_top = 0;
    for (unsigned i = 0; i < SQUARE_COLUMNS; i++) {
        unsigned x = i % SQUARE_SIDE, y = i / SQUARE_SIDE;
        const struct shell *shell = square->shells[y / CHUNK_SIDE][x / CHUNK_SIDE];
        uint32_t *at = &next[y / CHUNK_SIDE][x / CHUNK_SIDE];
        unsigned column = y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE;
        for (; shell && *at < shell->count && shell->blocks[*at].column == column; ++*at) {
            const struct shell_block *block = &shell->blocks[*at];
            *heights++ = (uint16_t)(block->height - (counts[i] ? block[-1].height : last_top));
            last_top = counts[i]++ ? last_top : block->height;
            /* Only a world that was made to have so many types loses their colours. */
            *types++ =
                (uint16_t)(table->looks.count <= UINT16_MAX ? look_table_index(table, block->look)
                                                            : 0);
            *faces++ = block->faces;
        }
    }
    out->size += size;
}

static void append_deflated(const struct buffer *plain, struct buffer *out)
{
    struct libdeflate_compressor *compressor = must(libdeflate_alloc_compressor(DEFLATE_LEVEL));
    size_t room = libdeflate_zlib_compress_bound(compressor, plain->size);
    void *packed = buffer_reserve(out, room);
    out->size += libdeflate_zlib_compress(compressor, plain->bytes, plain->size, packed, room);
    libdeflate_free_compressor(compressor);
}

static void encode_square(const struct square *square, struct buffer *out)
{
    struct look_table table = {0};
    struct buffer blocks = {0}, plain = {0};
    if (square->count)
        put_blocks(square, &table, &blocks);
    uint32_t sizes[] = {(uint32_t)table.looks.count, square->count};
    buffer_append(&plain, sizes, sizeof sizes);
    buffer_append(&plain, table.looks.items, table.looks.count * sizeof(block_look));
    buffer_append(&plain, blocks.bytes, blocks.size);
    append_deflated(&plain, out);
    buffer_clear(&plain);
    buffer_clear(&blocks);
    look_table_clear(&table);
}

void paint_square(struct painter *painter, const struct season *season,
                  const struct layer_list *layers, struct area area, struct area shown,
                  struct buffer *out)
{
    struct page_geometry pages[4] = {0};
    struct square square = {0};
    for (int i = 0; i < 4; i++) {
        read_shells(painter->reader, season, layers, shown, area.west + i % 2 * PAGE_SIDE,
                    area.south + i / 2 * PAGE_SIDE, &pages[i]);
        for (int bit = 0; bit < PAGE_CHUNKS; bit++) {
            struct shell *shell = pages[i].shells[bit];
            square.shells[i / 2 * 4 + bit / 4][i % 2 * 4 + bit % 4] = shell;
            square.count += shell ? shell->count : 0;
        }
    }
    encode_square(&square, out);
    for (int i = 0; i < 4; i++)
        page_geometry_clear(&pages[i]);
}
