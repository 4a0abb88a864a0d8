#include "core/store/geometry/reading.h"

#include "core/store/geometry/codec.h"
#include "core/store/pages/contents.h"

static sqlite3_stmt *find_row(struct db *db, page_key key, struct page_name name,
                              enum geometry_parts parts)
{
    if (!name.chunks)
        return NULL;
    const char *sql = parts == ONLY_HEIGHTS ? "SELECT heights, NULL FROM geometry WHERE id = ?"
                                            : "SELECT heights, shell FROM geometry WHERE id = ?";
    sqlite3_stmt *row = db_query(db, sql, DB_INT(content_id(key, name.slot)));
    return db_row(db, row) ? row : NULL;
}

bool geometry_try_read(struct db *db, struct page_codec *codec, page_key key, struct page_name name,
                       enum geometry_parts parts, struct page_geometry *page)
{
    sqlite3_stmt *row = find_row(db, key, name, parts);
    if (!row)
        return true;
    const void *heights = sqlite3_column_blob(row, 0), *shell = sqlite3_column_blob(row, 1);
    size_t heights_size = sqlite3_column_bytes(row, 0), shell_size = sqlite3_column_bytes(row, 1);
    bool reads_shell = parts == HEIGHTS_AND_BLOCKS && !page_key_level(key) &&
                       heights_tell_of_blocks(heights, heights_size);
    struct geometry_codec *own = page_codec_geometry(codec);
    if (!heights_decode(own, key, heights, heights_size, page) ||
        (reads_shell && !shell_decode(own, key, shell, shell_size, page))) {
        page_geometry_clear(page);
        return false;
    }
    for (unsigned gaps = (chunk_mask)~name.chunks; gaps; gaps &= gaps - 1)
        page_geometry_set(page, __builtin_ctz(gaps), NULL);
    return true;
}

void geometry_read(struct db *db, struct page_codec *codec, page_key key, struct page_name name,
                   enum geometry_parts parts, struct page_geometry *page)
{
    if (!geometry_try_read(db, codec, key, name, parts, page))
        page_refuse_damaged(db, key);
}

void heights_read(struct db *db, struct page_codec *codec, const struct layer *layer, int level,
                  struct image target)
{
    struct area pages = area_intersect(area_cells(target.area, PAGE_SHIFT),
                                       area_cells(layer->bounds, PAGE_SHIFT + level));
    for (int32_t y = pages.south; y < pages.north; y++)
        for (int32_t x = pages.west; x < pages.east; x++) {
            page_key key = page_key_at(layer->id, level, x, y);
            struct page_geometry page = {0};
            geometry_read(db, codec, key, page_find(db, layer->moment, key), ONLY_HEIGHTS, &page);
            if (page.heights)
                image_lay_over(target, page_heights(&page, key));
            page_geometry_clear(&page);
        }
}

struct layer_geometry layer_find_geometry(struct db *db, const struct layer *layer)
{
    struct layer_geometry found = {0};
    struct area pages =
        layer->chunks ? area_cells(layer->bounds, PAGE_SHIFT + LEVEL_MAX) : (struct area){0};
    for (int32_t y = pages.south; y < pages.north; y++)
        for (int32_t x = pages.west; x < pages.east && !found.has_blocks; x++) {
            page_key key = page_key_at(layer->id, LEVEL_MAX, x, y);
            sqlite3_stmt *row = find_row(db, key, page_find(db, layer->moment, key), ONLY_HEIGHTS);
            const void *heights = row ? sqlite3_column_blob(row, 0) : NULL;
            found.has_heights |= heights != NULL;
            found.has_blocks |=
                heights && heights_tell_of_blocks(heights, sqlite3_column_bytes(row, 0));
        }
    return found;
}
