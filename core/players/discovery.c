#include "core/players/discovery.h"

#include "core/layer/player.h"
#include "core/store/columns.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/pages.h"

static bool holds(struct db *db, int64_t moment, int64_t layer, struct area place)
{
    if (area_is_empty(place))
        return false;
    page_key key = page_key_at(layer, 0, place.west >> PAGE_SHIFT, place.south >> PAGE_SHIFT);
    return page_find(db, moment, key).chunks & page_chunks_in(page_key_window(key).area, place);
}

static bool explorers_exist(struct db *db, struct explorers *explorers)
{
    if (explorers->are_listed)
        return explorers->layers.count;
    layer_rows all = {0};
    layers_list(db, explorers->season, &all);
    list_each (layer, &all)
        if (layer->chunks && player_of_layer(layer->name.text, PRIVATE_PREFIX) &&
            explorers->includes_layer(explorers->context, layer->name.text))
            *list_add(&explorers->layers) = *layer;
    free(all.items);
    explorers->are_listed = true;
    return explorers->layers.count;
}

bool explorers_have_found(struct db *db, struct explorers *explorers,
                          const struct marker_facts *facts)
{
    if (!facts->is_discoverable || !explorers_exist(db, explorers))
        return false;
    struct area place = pixel_at_point(facts->x, facts->y, explorers->season->scale);
    list_each (layer, &explorers->layers)
        if (area_contains(layer->bounds, place) && holds(db, layer->moment, layer->id, place))
            return true;
    return false;
}

void explorers_clear(struct explorers *explorers)
{
    free(explorers->layers.items);
}

/* Those who read the marker's own layer have been told already. */
static void announce(struct txn *txn, enum change_kind kind, const struct season *season,
                     struct name explorer, struct marker *marker)
{
    txn_record(txn, (struct change){kind, *season, explorer, .marker = marker_retain(marker),
                                    .audience = {name_of(marker->facts.layer), .reads_it = false}});
}

static void announce_to_explorers(struct txn *txn, enum change_kind kind,
                                  const struct season *season, struct marker *marker)
{
    struct area place = pixel_at_point(marker->facts.x, marker->facts.y, season->scale);
    sqlite3_stmt *rows =
        db_query(txn->db,
                 "SELECT id, name FROM layers WHERE world = ?1 AND name GLOB '" PRIVATE_PREFIX "*'"
                 " AND west <= ?2 AND ?2 < east AND south <= ?3 AND ?3 < north",
                 DB_INT(season->id), DB_INT(place.west), DB_INT(place.south));
    while (db_row(txn->db, rows))
        if (holds(txn->db, 0, sqlite3_column_int64(rows, 0), place))
            announce(txn, kind, season, db_name(rows, 1), marker);
}

void discoveries_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                               struct marker *new)
{
    bool was = old && old->facts.is_discoverable, is = new &&new->facts.is_discoverable;
    if (was && !(is && old->facts.x == new->facts.x && old->facts.y == new->facts.y))
        announce_to_explorers(txn, CHANGE_MARKER_REMOVED, season, old);
    if (is)
        announce_to_explorers(txn, CHANGE_MARKER, season, new);
}

/* A change does not tell which chunks of its area are new, so a marker may be announced again. */
static void announce_in_area(struct txn *txn, const struct change *change)
{
    struct db *db = txn->db;
    const struct season *season = &change->season;
    struct extent area = area_to_extent(change->area, season->scale);
    sqlite3_stmt *rows = db_query(
        db,
        "SELECT layer, id, x, y FROM marker_boxes b CROSS JOIN markers USING (number)"
        " WHERE b.east >= ?1 AND b.north >= ?2 AND b.west <= ?3 AND b.south <= ?4 AND world = ?5"
        " AND " IS_DISCOVERABLE " AND x BETWEEN ?1 AND ?3 AND y BETWEEN ?2 AND ?4",
        DB_REAL(area.west), DB_REAL(area.south), DB_REAL(area.east), DB_REAL(area.north),
        DB_INT(season->id));
    for (int64_t layer = 0; db_row(db, rows);) {
        layer = layer ? layer : layer_find(db, season, change->layer.text).id;
        struct area place = pixel_at_point(sqlite3_column_double(rows, 2),
                                           sqlite3_column_double(rows, 3), season->scale);
        struct marker *marker =
            holds(db, 0, layer, place)
                ? marker_find_for_writing(txn, season, db_text(rows, 0), db_text(rows, 1))
                : NULL;
        if (marker)
            announce(txn, CHANGE_MARKER, season, change->layer, marker);
        marker_release(marker);
    }
}

void discoveries_follow_ground(struct txn *txn)
{
    /* Announcing adds changes, which moves the list. */
    for (size_t i = 0, count = txn->changes.count; i < count; i++) {
        struct change change = txn->changes.items[i];
        if (change.kind == CHANGE_PIXELS && change.moves_fog && !change.season.moment &&
            player_of_layer(change.layer.text, PRIVATE_PREFIX))
            announce_in_area(txn, &change);
    }
}
