#include "core/players/exploration.h"

#include "core/store/columns.h"
#include "core/store/pages/sweep.h"

#include <math.h>

/* Sights need not outlast the daemon. In a table they are still undone with a failed transaction.
 */
void exploration_prepare(struct db *db)
{
    db_run_script(
        db, "CREATE TEMP TABLE sights (world INTEGER, layer TEXT, x REAL, y REAL, radius REAL,"
            " until INTEGER, PRIMARY KEY (world, layer)) WITHOUT ROWID");
}

static struct sight sight_of_row(sqlite3_stmt *row)
{
    return (struct sight){sqlite3_column_double(row, 0), sqlite3_column_double(row, 1),
                          sqlite3_column_double(row, 2)};
}

static chunk_mask chunks_in_sight(struct area page, struct sight sight)
{
    chunk_mask chunks = 0;
    for (int bit = 0; bit < PAGE_CHUNKS && sight.radius; bit++) {
        struct area chunk = page_chunk_area(page, bit);
        double east = chunk.west + CHUNK_SIDE / 2.0 - sight.x,
               north = chunk.south + CHUNK_SIDE / 2.0 - sight.y;
        chunks |= (east * east + north * north <= sight.radius * sight.radius) << bit;
    }
    return chunks;
}

static int compare_parts(const void *a, const void *b)
{
    page_key first = ((const struct page_part *)a)->place,
             second = ((const struct page_part *)b)->place;
    return (first > second) - (first < second);
}

/* Lists the chunks of `within` that are in sight now and were not before. */
static page_parts list_in_sight(struct sight now, struct sight before, struct area within)
{
    struct extent square = {now.x - now.radius, now.y - now.radius, now.x + now.radius,
                            now.y + now.radius};
    struct area area = area_intersect(area_align(extent_to_area(square, 1), CHUNK_SHIFT), within);
    struct area pages = area_is_empty(area) ? area : area_cells(area, PAGE_SHIFT);
    page_parts parts = {0};
    for (int32_t y = pages.south; y < pages.north; y++)
        for (int32_t x = pages.west; x < pages.east; x++) {
            struct area page = area_of_cell(x, y, PAGE_SHIFT);
            chunk_mask chunks = chunks_in_sight(page, now) & ~chunks_in_sight(page, before) &
                                page_chunks_in(page, within);
            if (chunks)
                *list_add(&parts) = (struct page_part){page_key_at(0, 0, x, y), chunks};
        }
    list_sort(&parts, compare_parts);
    return parts;
}

static void await_missing(struct db *db, const struct season *season, const char *layer,
                          const page_parts *parts)
{
    int64_t from = layer_find(db, season, WORLD_LAYER).id, into = layer_find(db, season, layer).id;
    list_each (part, parts) {
        chunk_mask missing =
            part->chunks & ~page_find(db, 0, page_key_in(from, part->place)).chunks;
        if (missing)
            db_run(db,
                   "INSERT INTO awaited_chunks VALUES (?, ?, ?, ?4) ON CONFLICT DO UPDATE SET "
                   "chunks = chunks | ?4 WHERE ~chunks & ?4",
                   DB_INT(season->id), DB_INT(part->place), DB_INT(into), DB_INT(missing));
    }
}

void exploration_move(struct txn *txn, const struct season *season, const char *layer,
                      struct sight sight, micros until)
{
    struct db *db = txn->db;
    sqlite3_stmt *row =
        db_query(db, "SELECT x, y, radius FROM sights WHERE world = ? AND layer = ? AND until > ?",
                 DB_INT(season->id), DB_TEXT(layer), DB_INT(clock_now()));
    struct sight before = db_row(db, row) ? sight_of_row(row) : (struct sight){0};
    sight.radius = fmin(sight.radius, SIGHT_RADIUS_MAX);
    db_run(db, "REPLACE INTO sights VALUES (?, ?, ?, ?, ?, ?)", DB_INT(season->id), DB_TEXT(layer),
           DB_REAL(sight.x), DB_REAL(sight.y), DB_REAL(sight.radius), DB_INT(until));
    page_parts parts = list_in_sight(sight, before, AREA_EVERYWHERE);
    if (parts.count) {
        sweep_copy_parts(txn, season, WORLD_LAYER, layer, &parts);
        await_missing(db, season, layer, &parts);
    }
    free(parts.items);
}

void exploration_end(struct txn *txn, const struct season *season, const char *layer)
{
    db_run(txn->db, "DELETE FROM sights WHERE world = ? AND layer = ?", DB_INT(season->id),
           DB_TEXT(layer));
}

void exploration_forget(struct txn *txn, const struct season *season, const char *layer)
{
    exploration_end(txn, season, layer);
    db_run(txn->db, "DELETE FROM awaited_chunks WHERE world = ? AND layer = ?", DB_INT(season->id),
           DB_INT(layer_find(txn->db, season, layer).id));
}

/* Chunks that a layer is to get. */
struct copy {
    struct name layer;
    struct page_part part;
};

typedef LIST(struct copy) copy_list;

static void list_watched(struct db *db, const struct change *change, copy_list *copies)
{
    sqlite3_stmt *rows =
        db_query(db,
                 "SELECT x, y, radius, layer FROM sights WHERE world = ? AND until > ?"
                 " AND x + radius >= ? AND y + radius >= ? AND x - radius <= ? AND y - radius <= ?",
                 DB_INT(change->season.id), DB_INT(clock_now()), DB_AREA(change->area));
    while (db_row(db, rows)) {
        page_parts parts = list_in_sight(sight_of_row(rows), (struct sight){0}, change->area);
        list_each (part, &parts)
            *list_add(copies) = (struct copy){db_name(rows, 3), *part};
        free(parts.items);
    }
}

/* Lists the awaited chunks that have arrived, which are then awaited no more. The places of an area
 * all lie between those of its corners. */
static void take_arrived(struct db *db, const struct change *change, copy_list *copies)
{
    struct area pages = area_cells(change->area, PAGE_SHIFT);
    sqlite3_stmt *rows =
        db_query(db,
                 "SELECT place, a.chunks, name FROM awaited_chunks a JOIN layers ON id = layer"
                 " WHERE a.world = ? AND place BETWEEN ? AND ?",
                 DB_INT(change->season.id), DB_INT(page_key_at(0, 0, pages.west, pages.south)),
                 DB_INT(page_key_at(0, 0, pages.east - 1, pages.north - 1)));
    size_t first = copies->count;
    for (int64_t from = 0; db_row(db, rows);) {
        page_key place = sqlite3_column_int64(rows, 0);
        if (!areas_overlap(page_key_window(place).area, change->area))
            continue;
        from = from ? from : layer_find(db, &change->season, WORLD_LAYER).id;
        chunk_mask arrived =
            sqlite3_column_int(rows, 1) & page_find(db, 0, page_key_in(from, place)).chunks;
        if (arrived)
            *list_add(copies) = (struct copy){db_name(rows, 2), {place, arrived}};
    }
#define AWAITED                                                                                    \
    " WHERE world = ?1 AND place = ?2 AND layer = (SELECT id FROM layers WHERE world = ?1 AND "    \
    "name = ?3)"
    for (size_t i = first; i < copies->count; i++) {
        const struct copy *copy = &copies->items[i];
        if (!db_run(db,
                    "UPDATE awaited_chunks SET chunks = chunks & ~?4" AWAITED " RETURNING chunks",
                    DB_INT(change->season.id), DB_INT(copy->part.place), DB_TEXT(copy->layer.text),
                    DB_INT(copy->part.chunks)))
            db_run(db, "DELETE FROM awaited_chunks" AWAITED, DB_INT(change->season.id),
                   DB_INT(copy->part.place), DB_TEXT(copy->layer.text));
    }
}

static int compare_copies(const void *a, const void *b)
{
    const struct copy *first = a, *second = b;
    int order = strcmp(first->layer.text, second->layer.text);
    return order ? order : compare_parts(&first->part, &second->part);
}

static void make_copies(struct txn *txn, int64_t season_id, copy_list *copies)
{
    struct season season;
    if (!copies->count || !season_with_id(txn->db, season_id, &season))
        return;
    list_sort(copies, compare_copies);
    page_parts parts = {0};
    list_each (copy, copies) {
        if (parts.count && parts.items[parts.count - 1].place == copy->part.place)
            parts.items[parts.count - 1].chunks |= copy->part.chunks;
        else
            *list_add(&parts) = copy->part;
        if (copy + 1 < copies->items + copies->count && name_is(&copy[1].layer, copy->layer.text))
            continue;
        sweep_copy_parts(txn, &season, WORLD_LAYER, copy->layer.text, &parts);
        parts.count = 0;
    }
    free(parts.items);
}

void exploration_catch_up(struct txn *txn)
{
    copy_list copies = {0};
    int64_t season = 0;
    /* Copying adds changes, which moves the list. */
    for (size_t i = 0, count = txn->changes.count; i < count; i++) {
        struct change change = txn->changes.items[i];
        if (change.kind != CHANGE_PIXELS || change.season.moment ||
            !name_is(&change.layer, WORLD_LAYER))
            continue;
        if (change.season.id != season) {
            make_copies(txn, season, &copies);
            copies.count = 0;
            season = change.season.id;
        }
        list_watched(txn->db, &change, &copies);
        take_arrived(txn->db, &change, &copies);
    }
    make_copies(txn, season, &copies);
    free(copies.items);
}

bool exploration_next_tile(struct db *db, const struct season *season, page_key *after,
                           struct tile_id *tile)
{
    page_key place =
        db_run(db, "SELECT min(place) FROM awaited_chunks WHERE world = ? AND place > ?",
               DB_INT(season->id), DB_INT(*after));
    if (!place)
        return false;
    struct area tiles = area_cells(page_key_window(place).area, TILE_SHIFT);
    *tile = (struct tile_id){0, tiles.west, tiles.south};
    *after = place | ((1 << 2 * (TILE_SHIFT - PAGE_SHIFT)) - 1);
    return true;
}

void exploration_deliver(struct txn *txn, const struct season *season, struct image tile)
{
    struct area pages = area_cells(tile.area, PAGE_SHIFT);
    sqlite3_stmt *rows = db_query(
        txn->db,
        "DELETE FROM awaited_chunks WHERE world = ? AND place BETWEEN ? AND ? RETURNING place,"
        " chunks, (SELECT name FROM layers WHERE id = layer)",
        DB_INT(season->id), DB_INT(page_key_at(0, 0, pages.west, pages.south)),
        DB_INT(page_key_at(0, 0, pages.east - 1, pages.north - 1)));
    copy_list copies = {0};
    while (db_row(txn->db, rows))
        *list_add(&copies) = (struct copy){
            db_name(rows, 2), {sqlite3_column_int64(rows, 0), sqlite3_column_int(rows, 1)}};
    list_sort(&copies, compare_copies);
    page_parts parts = {0};
    list_each (copy, &copies) {
        *list_add(&parts) = copy->part;
        if (copy + 1 < copies.items + copies.count && name_is(&copy[1].layer, copy->layer.text))
            continue;
        sweep_copy_image(txn, season, &(struct image_copy){tile, WORLD_LAYER, true},
                         copy->layer.text, &parts);
        parts.count = 0;
    }
    free(parts.items);
    free(copies.items);
}

void exploration_await_again(struct txn *txn, const struct season *season, struct area area)
{
    copy_list copies = {0};
    list_watched(txn->db, &(struct change){.season = *season, .area = area}, &copies);
    list_each (copy, &copies)
        await_missing(txn->db, season, copy->layer.text, &(page_parts){&copy->part, 1, 1});
    free(copies.items);
}
