#include "core/players/exploration.h"

#include "core/layer/player.h"
#include "core/players/game_files.h"
#include "core/players/memories.h"
#include "core/players/sightings.h"
#include "core/store/columns.h"

/* This is twice the time between two saves of Minecraft, the slowest of the games. */
#define AWAITED_SECONDS "600"
#define AWAITED_AT " WHERE world = ?1 AND place = ?2"
#define IS_OF_LAYER " AND layer = (SELECT id FROM layers WHERE world = ?1 AND name = ?3)"

static void drop_expired(struct db *db)
{
    db_run_plain(db, "DELETE FROM awaited_chunks WHERE expires < unixepoch()");
}

void exploration_prepare(struct db *db)
{
    sights_prepare(db);
    sightings_prepare(db);
}

/* Whatever is saved there from now on may be the work of the one who has come. */
static void stop_the_absent_awaiting(struct db *db, const struct season *season,
                                     const struct sight *sight, struct page_part part)
{
    if (db_run(db,
               "UPDATE awaited_chunks AS a SET chunks = chunks & ~?3" AWAITED_AT
               " AND source = ?4 AND chunks & ?3 AND NOT EXISTS (SELECT 1 FROM layers CROSS JOIN"
               " sights s WHERE id = a.layer AND s.world = ?1"
               " AND player = substr(name, instr(name, '.') + 1)) RETURNING 1",
               DB_INT(season->id), DB_INT(part.place), DB_INT(part.chunks),
               DB_TEXT(sight->source.text)))
        db_run(db, "DELETE FROM awaited_chunks" AWAITED_AT " AND NOT chunks", DB_INT(season->id),
               DB_INT(part.place));
}

static void await_missing(struct db *db, const struct season *season, const struct sight *sight,
                          const page_parts *parts)
{
    int64_t from = layer_find(db, season, sight->source.text).id,
            into = layer_find(db, season, sight->layer.text).id;
    list_each (part, parts) {
        chunk_mask missing =
            part->chunks & ~page_find(db, 0, page_key_in(from, part->place)).chunks;
        if (!missing)
            continue;
        stop_the_absent_awaiting(db, season, sight, (struct page_part){part->place, missing});
        db_run(
            db,
            "INSERT INTO awaited_chunks VALUES (?1, ?2, ?3, ?4, ?5, unixepoch() + " AWAITED_SECONDS
            ", ?6) ON CONFLICT DO UPDATE SET chunks = iif(expires < unixepoch(), 0, chunks) | ?4,"
            " expires = excluded.expires WHERE ~chunks & ?4 OR expires < unixepoch()",
            DB_INT(season->id), DB_INT(part->place), DB_INT(into), DB_INT(missing),
            DB_TEXT(sight->source.text), DB_INT(sight->has_default_radius));
    }
}

/* The wait for a chunk is counted from when it leaves the player's sight. Renewing it only once a
 * minute spares the disk. */
static void await_from_now(struct db *db, const struct season *season, const struct sight *before,
                           const struct sight *now)
{
    page_parts left = sight_list_chunks(before, now, AREA_EVERYWHERE);
    list_each (part, &left)
        db_run(db,
               "UPDATE awaited_chunks SET chunks = chunks & iif(expires < unixepoch(), ?4, -1),"
               " expires = unixepoch() + " AWAITED_SECONDS AWAITED_AT IS_OF_LAYER
               " AND chunks & ?4 AND expires < unixepoch() + " AWAITED_SECONDS " - 60",
               DB_INT(season->id), DB_INT(part->place), DB_TEXT(before->layer.text),
               DB_INT(part->chunks));
    free(left.items);
}

static void uncover(struct txn *txn, const struct season *season, const struct sight *sight,
                    const struct sight *before)
{
    page_parts parts = sight_list_chunks(sight, before, AREA_EVERYWHERE);
    if (parts.count) {
        sweep_copy_parts(txn, season, sight->source.text, sight->layer.text, &parts);
        await_missing(txn->db, season, sight, &parts);
    }
    free(parts.items);
}

void exploration_move(struct txn *txn, const struct season *season, const char *player,
                      const struct sight *sight)
{
    struct sight before = sight_find(txn->db, season, player);
    if (!before.radius && !sight->radius)
        return;
    sight_save(txn->db, season, player, sight);
    bool goes_on =
        before.copies_land && sight->copies_land && name_is(&before.layer, sight->layer.text);
    if (before.copies_land)
        await_from_now(txn->db, season, &before, goes_on ? sight : NULL);
    if (sight->copies_land)
        uncover(txn, season, sight, goes_on ? &before : NULL);
    if (sight->radius)
        memories_refresh_in_sight(txn, season, sight);
    else
        drop_expired(txn->db);
    sightings_follow_sight(txn, season, player, &before, sight);
}

void exploration_restart(struct txn *txn, const struct season *season, const char *layer)
{
    if (!layer_owner(layer))
        return;
    db_run(txn->db, "UPDATE sights SET copies_land = 0 WHERE world = ? AND layer = ?",
           DB_INT(season->id), DB_TEXT(layer));
    db_run(txn->db, "DELETE FROM awaited_chunks WHERE world = ? AND layer = ?", DB_INT(season->id),
           DB_INT(layer_find(txn->db, season, layer).id));
}

/* Chunks that a player's layer is to get from another. */
struct copy {
    struct name layer, source;
    struct page_part part;
};

typedef LIST(struct copy) copy_list;

static bool watches(const struct sight *sight, const char *layer)
{
    return sight->copies_land && name_is(&sight->source, layer);
}

static void list_watched(struct db *db, const struct change *change, copy_list *copies)
{
    sight_list sights = {0};
    sights_list(db, &change->season, change->area, &sights);
    list_each (sight, &sights) {
        if (!watches(sight, change->layer.text))
            continue;
        page_parts parts = sight_list_chunks(sight, NULL, change->area);
        list_each (part, &parts)
            *list_add(copies) = (struct copy){sight->layer, change->layer, *part};
        free(parts.items);
    }
    free(sights.items);
}

/* Lists the awaited chunks that have arrived, which are then awaited no more. The places of an area
 * all lie between those of its corners. */
static void take_arrived(struct db *db, const struct change *change, copy_list *copies)
{
    struct area pages = area_cells(change->area, PAGE_SHIFT);
    sqlite3_stmt *rows = db_query(
        db,
        "SELECT place, a.chunks, name FROM awaited_chunks a JOIN layers ON id = layer"
        " WHERE a.world = ? AND place BETWEEN ? AND ? AND source = ? AND expires >= unixepoch()",
        DB_INT(change->season.id), DB_INT(page_key_at(0, 0, pages.west, pages.south)),
        DB_INT(page_key_at(0, 0, pages.east - 1, pages.north - 1)), DB_TEXT(change->layer.text));
    size_t first = copies->count;
    for (int64_t from = 0; db_row(db, rows);) {
        page_key place = sqlite3_column_int64(rows, 0);
        if (!areas_overlap(page_key_window(place).area, change->area))
            continue;
        from = from ? from : layer_find(db, &change->season, change->layer.text).id;
        chunk_mask arrived =
            sqlite3_column_int(rows, 1) & page_find(db, 0, page_key_in(from, place)).chunks;
        if (arrived)
            *list_add(copies) = (struct copy){db_name(rows, 2), change->layer, {place, arrived}};
    }
    for (size_t i = first; i < copies->count; i++) {
        const struct copy *copy = &copies->items[i];
        if (!db_run(db,
                    "UPDATE awaited_chunks SET chunks = chunks & ~?4" AWAITED_AT IS_OF_LAYER
                    " RETURNING chunks",
                    DB_INT(change->season.id), DB_INT(copy->part.place), DB_TEXT(copy->layer.text),
                    DB_INT(copy->part.chunks)))
            db_run(db, "DELETE FROM awaited_chunks" AWAITED_AT IS_OF_LAYER,
                   DB_INT(change->season.id), DB_INT(copy->part.place), DB_TEXT(copy->layer.text));
    }
}

static int compare_copies(const void *a, const void *b)
{
    const struct copy *first = a, *second = b;
    int order = strcmp(first->layer.text, second->layer.text);
    return order ? order
                 : (first->part.place > second->part.place) -
                       (first->part.place < second->part.place);
}

/* The chunks come from `tile` if there is one, and otherwise from each copy's source. */
static void make_copies(struct txn *txn, const struct season *season, copy_list *copies,
                        const struct image *tile)
{
    list_sort(copies, compare_copies);
    page_parts parts = {0};
    list_each (copy, copies) {
        if (parts.count && parts.items[parts.count - 1].place == copy->part.place)
            parts.items[parts.count - 1].chunks |= copy->part.chunks;
        else
            *list_add(&parts) = copy->part;
        if (copy + 1 < copies->items + copies->count && name_is(&copy[1].layer, copy->layer.text))
            continue;
        if (tile)
            sweep_copy_image(txn, season, &(struct image_copy){*tile, copy->source.text, true},
                             copy->layer.text, &parts);
        else
            sweep_copy_parts(txn, season, copy->source.text, copy->layer.text, &parts);
        parts.count = 0;
    }
    free(parts.items);
    copies->count = 0;
}

/* A save may arrive after its players, who were given the default radius for want of it. */
static void leave_to_files(struct db *db, const struct season *season)
{
    db_run(db, "UPDATE sights SET copies_land = 0 WHERE world = ? AND has_default_radius",
           DB_INT(season->id));
    db_run(db, "DELETE FROM awaited_chunks WHERE world = ? AND has_default_radius",
           DB_INT(season->id));
}

void exploration_catch_up(struct txn *txn)
{
    copy_list copies = {0};
    struct season season = {0};
    /* Copying adds changes, which moves the list. */
    for (size_t i = 0, count = txn->changes.count; i < count; i++) {
        struct change change = txn->changes.items[i];
        if (change.kind != CHANGE_PIXELS || change.season.moment ||
            is_players_layer(change.layer.text))
            continue;
        if (change.season.id != season.id) {
            make_copies(txn, &season, &copies, NULL);
            if (!season_with_id(txn->db, change.season.id, &season))
                continue;
            if (files_record_sight(txn->db, &season))
                leave_to_files(txn->db, &season);
        }
        list_watched(txn->db, &change, &copies);
        take_arrived(txn->db, &change, &copies);
    }
    make_copies(txn, &season, &copies, NULL);
    free(copies.items);
}

bool exploration_next_tile(struct db *db, const struct season *season, page_key *after,
                           struct tile_id *tile)
{
    page_key place = db_run(db,
                            "SELECT min(place) FROM awaited_chunks WHERE world = ? AND place > ?"
                            " AND source = '" WORLD_LAYER "'",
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
        "DELETE FROM awaited_chunks WHERE world = ? AND place BETWEEN ? AND ? AND source = "
        "'" WORLD_LAYER "' RETURNING place, chunks, (SELECT name FROM layers WHERE id = layer)",
        DB_INT(season->id), DB_INT(page_key_at(0, 0, pages.west, pages.south)),
        DB_INT(page_key_at(0, 0, pages.east - 1, pages.north - 1)));
    copy_list copies = {0};
    while (db_row(txn->db, rows))
        *list_add(&copies) =
            (struct copy){db_name(rows, 2),
                          name_of(WORLD_LAYER),
                          {sqlite3_column_int64(rows, 0), sqlite3_column_int(rows, 1)}};
    make_copies(txn, season, &copies, &tile);
    free(copies.items);
}

void exploration_await_again(struct txn *txn, const struct season *season, struct area area)
{
    sight_list sights = {0};
    sights_list(txn->db, season, area, &sights);
    list_each (sight, &sights) {
        if (!watches(sight, WORLD_LAYER))
            continue;
        page_parts parts = sight_list_chunks(sight, NULL, area);
        await_missing(txn->db, season, sight, &parts);
        free(parts.items);
    }
    free(sights.items);
}
