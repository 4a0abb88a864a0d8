#include "core/store/pages/pages.h"

#include <sys/param.h>

static bool decode_row(struct db *db, struct page_codec *codec, sqlite3_stmt *row,
                       struct image target)
{
    page_key key = sqlite3_column_int64(row, 0);
    const void *bytes = sqlite3_column_blob(row, 1);
    if (page_decode(codec, key, bytes, sqlite3_column_bytes(row, 1), target))
        return true;
    struct window window = page_key_window(key);
    struct area area = window_footprint(window);
    return db_fail(db, FAULT_DAMAGED,
                   "the stored page of level %d at pixels %d,%d,%d,%d is damaged; see `chunkmap "
                   "check --repair`",
                   window.level, area.west, area.south, area.east, area.north);
}

static bool read_range(struct db *db, struct page_codec *codec, page_key first, page_key last,
                       struct image target)
{
    sqlite3_stmt *rows = db_query(db, "SELECT key, data FROM pages WHERE key BETWEEN ? AND ?",
                                  DB_INT(first), DB_INT(last));
    bool found = false;
    while (db_row(db, rows))
        found = decode_row(db, codec, rows, target);
    return found;
}

bool page_read(struct db *db, struct page_codec *codec, page_key key, struct image target)
{
    return read_range(db, codec, key, key, target);
}

void pages_read(struct db *db, struct page_codec *codec, int64_t layer, int level,
                struct image target)
{
    enum {
        BLOCK_SHIFT = TILE_SHIFT - PAGE_SHIFT,
        BLOCK_PAGES = 1 << 2 * BLOCK_SHIFT
    };
    struct area pages = area_intersect(area_cells(target.area, PAGE_SHIFT),
                                       area_cells(AREA_EVERYWHERE, PAGE_SHIFT + level));
    for (int32_t y = pages.south; y < pages.north; y++)
        for (int32_t x = pages.west; x < pages.east; x++) {
            /* The pages of a whole tile are one run of keys, read at its first page. */
            struct area block = area_of_cell(x >> BLOCK_SHIFT, y >> BLOCK_SHIFT, BLOCK_SHIFT);
            page_key key = page_key_at(layer, level, x, y);
            if (!area_contains(pages, block))
                page_read(db, codec, key, target);
            else if (x == block.west && y == block.south)
                read_range(db, codec, key, key + BLOCK_PAGES - 1, target);
        }
}

void page_store(struct db *db, page_key key, const struct buffer *encoded)
{
    if (encoded->size)
        db_run(db, "REPLACE INTO pages VALUES (?, ?)", DB_INT(key),
               DB_BLOB(encoded->bytes, encoded->size));
    else
        db_run(db, "DELETE FROM pages WHERE key = ?", DB_INT(key));
}

typedef bool square_test(struct area square, struct area other);

/* Steps through level 0 in key order, leaping over the largest squares that are not wanted. */
static page_key next_wanted(struct db *db, int64_t layer, page_key after, square_test *wanted,
                            struct area other)
{
    page_key from = MAX(after + 1, page_key_first(layer, 0));
    for (;;) {
        page_key key = db_run(db, "SELECT key FROM pages WHERE key >= ? AND key < ? LIMIT 1",
                              DB_INT(from), DB_INT(page_key_first(layer, -1)));
        if (!key)
            return 0;
        struct area page = page_key_window(key).area;
        if (wanted(page, other))
            return key;
        int steps = 0;
        while (steps < PAGE_DEPTH - 1 && !wanted(area_align(page, PAGE_SHIFT + steps + 1), other))
            steps++;
        from = ((key >> 2 * steps) + 1) << 2 * steps;
    }
}

page_key pages_next(struct db *db, int64_t layer, struct area area, page_key after)
{
    return area_is_empty(area) ? 0 : next_wanted(db, layer, after, areas_overlap, area);
}

static bool sticks_out(struct area square, struct area bounds)
{
    return !area_contains(bounds, square);
}

struct area pages_measure(struct db *db, struct page_codec *codec, int64_t layer)
{
    struct area bounds = {0};
    pixel pixels[PAGE_PIXELS];
    for (page_key key = 0; (key = next_wanted(db, layer, key, sticks_out, bounds));) {
        struct image page = {page_key_window(key).area, pixels, PAGE_SIDE};
        if (!page_read(db, codec, key, page))
            break;
        struct area chunks = area_cells(page.area, CHUNK_SHIFT);
        for (int32_t y = chunks.south; y < chunks.north; y++)
            for (int32_t x = chunks.west; x < chunks.east; x++)
                if (!image_is_blank(image_crop(page, area_of_cell(x, y, CHUNK_SHIFT))))
                    bounds = area_unite(bounds, area_of_cell(x, y, CHUNK_SHIFT));
    }
    return bounds;
}
