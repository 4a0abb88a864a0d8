#include "core/store/pages/pages.h"

#include "core/store/pages/versions.h"

#include <sys/param.h>

struct page_name page_find(struct db *db, int64_t moment, page_key key)
{
    return page_version_at(db, moment, key).name;
}

void page_refuse_damaged(struct db *db, page_key key)
{
    struct window window = page_key_window(key);
    struct area area = window_footprint(window);
    (void)db_fail(db, FAULT_DAMAGED,
                  "the stored page of level %d at pixels %d,%d,%d,%d is damaged; see `chunkmap "
                  "check --repair`",
                  window.level, area.west, area.south, area.east, area.north);
}

static bool decode_chunks(struct page_codec *codec, page_key key, chunk_mask chunks,
                          const void *bytes, size_t size, struct image target)
{
    if (!page_decode(codec, key, bytes, size, target))
        return false;
    for (unsigned gaps = (chunk_mask)~chunks; gaps; gaps &= gaps - 1) {
        struct area gap = area_intersect(
            page_chunk_area(page_key_window(key).area, __builtin_ctz(gaps)), target.area);
        if (!area_is_empty(gap))
            image_erase(image_crop(target, gap));
    }
    return true;
}

bool page_try_read(struct db *db, struct page_codec *codec, page_key key, struct page_name name,
                   struct image target)
{
    size_t size = 0;
    const void *bytes = content_find(db, content_id(key, name.slot), &size);
    return bytes && decode_chunks(codec, key, name.chunks, bytes, size, target);
}

struct page_name page_load(struct db *db, struct page_codec *codec, int64_t moment, page_key key,
                           struct image target)
{
    struct page_name name = page_find(db, moment, key);
    if (name.chunks && !page_try_read(db, codec, key, name, target))
        page_refuse_damaged(db, key);
    return name;
}

static void read_range(struct db *db, struct page_codec *codec, int64_t moment, page_key first,
                       page_key last, struct image target)
{
#define CONTENTS_OF(table)                                                                         \
    "SELECT key, data, ~gaps FROM " table " LEFT JOIN contents ON id = " CONTENT_OF_ROW
    /* Of a page's past rows, the first that reaches the moment is the only one that can show in it.
     */
    static const char present[] = CONTENTS_OF("pages") " WHERE key BETWEEN ?1 AND ?2",
                      unchanged[] =
                          CONTENTS_OF("pages") " WHERE key BETWEEN ?1 AND ?2 AND since < ?3",
                      past[] = CONTENTS_OF("(SELECT * FROM past_pages WHERE key = ?1 AND until >= "
                                           "?2 ORDER BY until LIMIT 1)") " WHERE since < ?2";
    uint64_t found = 0;
    sqlite3_stmt *rows =
        db_query(db, moment ? unchanged : present, DB_INT(first), DB_INT(last), DB_INT(moment));
    for (page_key next = first;;) {
        while (db_row(db, rows)) {
            page_key key = sqlite3_column_int64(rows, 0);
            const void *bytes = sqlite3_column_blob(rows, 1);
            if (!decode_chunks(codec, key, (chunk_mask)sqlite3_column_int(rows, 2), bytes,
                               sqlite3_column_bytes(rows, 1), target))
                page_refuse_damaged(db, key);
            found |= (uint64_t)1 << (key - first);
        }
        while (next <= last && found >> (next - first) & 1)
            next++;
        if (!moment || next > last)
            return;
        rows = db_query(db, past, DB_INT(next++), DB_INT(moment));
    }
}

void page_read(struct db *db, struct page_codec *codec, int64_t moment, page_key key,
               struct image target)
{
    read_range(db, codec, moment, key, key, target);
}

void pages_read(struct db *db, struct page_codec *codec, const struct layer *layer, int level,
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
            page_key key = page_key_at(layer->id, level, x, y);
            if (!area_contains(pages, block))
                page_read(db, codec, layer->moment, key, target);
            else if (x == block.west && y == block.south)
                read_range(db, codec, layer->moment, key, key + BLOCK_PAGES - 1, target);
        }
}

page_key pages_first_key(struct db *db, page_key first, page_key end)
{
    return db_run(db, "SELECT key FROM pages WHERE key >= ? AND key < ? LIMIT 1", DB_INT(first),
                  DB_INT(end));
}

typedef bool square_test(struct area square, struct area other);

/* Gives the first key from `first` on that any moment has, so that no search runs far. */
static page_key first_of_any_moment(struct db *db, page_key first, page_key end)
{
    return db_run(db,
                  "SELECT key FROM pages WHERE key >= ?1 AND key < ?2 UNION ALL"
                  " SELECT key FROM past_pages WHERE key >= ?1 AND key < ?2 ORDER BY key LIMIT 1",
                  DB_INT(first), DB_INT(end));
}

/* Steps through level 0 in key order, leaping over the largest squares that are not wanted. */
static page_key next_wanted(struct db *db, const struct layer *layer, page_key after,
                            square_test *wanted, struct area other)
{
    page_key from = MAX(after + 1, page_key_first(layer->id, 0)),
             end = page_key_first(layer->id, -1);
    for (;;) {
        page_key key =
            layer->moment ? first_of_any_moment(db, from, end) : pages_first_key(db, from, end);
        if (!key)
            return 0;
        struct area page = page_key_window(key).area;
        if (wanted(page, other) && (!layer->moment || page_find(db, layer->moment, key).chunks))
            return key;
        int steps = 0;
        while (steps < PAGE_DEPTH - 1 && !wanted(area_align(page, PAGE_SHIFT + steps + 1), other))
            steps++;
        from = ((key >> 2 * steps) + 1) << 2 * steps;
    }
}

page_key pages_next(struct db *db, const struct layer *layer, struct area area, page_key after)
{
    return area_is_empty(area) || !layer->id ? 0
                                             : next_wanted(db, layer, after, areas_overlap, area);
}

static bool sticks_out(struct area square, struct area bounds)
{
    return !area_contains(bounds, square);
}

struct area pages_measure(struct db *db, const struct layer *layer)
{
    struct area bounds = {0};
    for (page_key key = 0; (key = next_wanted(db, layer, key, sticks_out, bounds));)
        bounds = area_unite(bounds, page_chunks_bounds(page_key_window(key).area,
                                                       page_find(db, layer->moment, key).chunks));
    return bounds;
}

int64_t pages_count_chunks(struct db *db, const struct layer *layer, struct area area)
{
    int64_t count = 0;
    for (page_key key = 0; (key = pages_next(db, layer, area, key));)
        count += __builtin_popcount(page_find(db, layer->moment, key).chunks &
                                    page_chunks_in(page_key_window(key).area, area));
    return count;
}
