#include "core/store/masks/masked_land.h"

#include "core/store/pages/pages.h"

void masking_erase(const struct masking *masking, int level, struct image image)
{
    list_each (hidden, &masking->hidden) {
        struct area erased = area_intersect(area_cells(*hidden, level), image.area);
        if (!area_is_empty(erased))
            image_erase(image_crop(image, erased));
    }
}

void masks_erase(struct db *db, const struct season *season, int level, struct image image)
{
    struct masking masking =
        masks_load_near(db, season, window_footprint((struct window){level, image.area}));
    masking_erase(&masking, level, image);
    masking_clear(&masking);
}

chunk_mask masking_shown_chunks(const struct masking *masking, struct area page)
{
    if (!masking_hides_any(masking, page))
        return ALL_CHUNKS;
    chunk_mask chunks = 0;
    area_list parts = masking_split(masking, page);
    list_each (part, &parts)
        chunks |= page_chunks_in(page, *part);
    free(parts.items);
    return chunks;
}

static bool has_land(struct db *db, const struct layer *layer, struct area area)
{
    for (page_key key = 0; (key = pages_next(db, layer, area, key));)
        if (page_find(db, layer->moment, key).chunks &
            page_chunks_in(page_key_window(key).area, area))
            return true;
    return false;
}

bool masked_has_land(struct db *db, const struct masking *masking, const struct layer *layer,
                     struct area area)
{
    area_list parts = masking_split(masking, area_intersect(area, layer->bounds));
    bool is_found = false;
    list_each (part, &parts)
        is_found = is_found || has_land(db, layer, *part);
    free(parts.items);
    return is_found;
}

enum side {
    WEST,
    SOUTH,
    EAST,
    NORTH,
    SIDES
};

/* Moves one side of the area inwards, and keeps either what it leaves behind or the rest. */
static struct area cut_side(struct area area, enum side side, int32_t depth, bool keeps_strip)
{
    int32_t sides[SIDES] = {area.west, area.south, area.east, area.north};
    sides[keeps_strip ? (side + 2) % SIDES : side] = sides[side] + (side < EAST ? depth : -depth);
    return (struct area){sides[WEST], sides[SOUTH], sides[EAST], sides[NORTH]};
}

/* Finds by bisection how deep a strip along that side has no land. The bounds have some. */
static int32_t empty_depth(struct db *db, const struct masking *masking, const struct layer *layer,
                           struct area bounds, enum side side)
{
    int32_t empty = 0, filled = side % 2 ? area_height(bounds) : area_width(bounds);
    for (int32_t depth = 1; filled - empty > 1; depth = empty + (filled - empty) / 2)
        *(masked_has_land(db, masking, layer, cut_side(bounds, side, depth, true)) ? &filled
                                                                                   : &empty) =
            depth;
    return empty;
}

struct area masked_bounds(struct db *db, const struct masking *masking, const struct layer *layer)
{
    struct area bounds = layer->bounds;
    if (area_is_empty(bounds) || !masking_hides_any(masking, bounds))
        return bounds;
    if (!masked_has_land(db, masking, layer, bounds))
        return (struct area){0};
    for (enum side side = WEST; side < SIDES; side++)
        if (masking_hides_any(masking, cut_side(layer->bounds, side, 1, true)))
            bounds = cut_side(bounds, side, empty_depth(db, masking, layer, bounds, side), false);
    return bounds;
}

struct area masked_layers_bounds(struct db *db, const struct season *season,
                                 const struct layer_list *layers)
{
    struct masking masking = masks_load(db, season);
    struct area bounds = {0};
    for (int i = 0; i < layers->count; i++) {
        struct layer layer = layer_find(db, season, layers->names[i].text);
        bounds = area_unite(bounds, masked_bounds(db, &masking, &layer));
    }
    masking_clear(&masking);
    return bounds;
}

/* The square is aligned, with 2^shift pages on a side, so its pages are one run of keys. Only the
 * squares along a mask's edge are divided. */
static int64_t count_hidden(struct db *db, const struct masking *masking, const struct layer *layer,
                            int32_t x, int32_t y, int shift)
{
    struct area square = area_of_cell(x, y, PAGE_SHIFT + shift);
    if (!areas_overlap(square, layer->bounds) || !masking_hides_any(masking, square))
        return 0;
    page_key first = page_key_at(layer->id, 0, x * (1 << shift), y * (1 << shift));
    sqlite3_stmt *rows = db_query(
        db,
        "SELECT ~gaps FROM pages WHERE key >= ?1 AND key < ?2 AND since < ?3 UNION ALL SELECT ~gaps"
        " FROM past_pages WHERE ?4 AND key >= ?1 AND key < ?2 AND since < ?3 AND until >= ?3",
        DB_INT(first), DB_INT(first + ((page_key)1 << 2 * shift)),
        DB_INT(layer->moment ? layer->moment : INT64_MAX), DB_INT(layer->moment));
    int64_t count = 0;
    if (!shift || masking_hides_all(masking, square)) {
        chunk_mask hidden = shift ? ALL_CHUNKS : ~masking_shown_chunks(masking, square);
        while (db_row(db, rows))
            count += __builtin_popcount(sqlite3_column_int(rows, 0) & hidden);
    } else if (db_row(db, rows))
        for (int quarter = 0; quarter < 4; quarter++)
            count += count_hidden(db, masking, layer, 2 * x + quarter % 2, 2 * y + quarter / 2,
                                  shift - 1);
    return count;
}

void masked_measure(struct db *db, const struct masking *masking, struct layer *layer)
{
    for (int quarter = 0; quarter < 4 && layer->chunks; quarter++)
        layer->chunks -=
            count_hidden(db, masking, layer, quarter % 2 - 1, quarter / 2 - 1, PAGE_DEPTH - 1);
    layer->bounds = masked_bounds(db, masking, layer);
}
