#include "core/players/memories.h"

#include "core/layer/player.h"
#include "core/players/announcement.h"
#include "core/players/game_files.h"
#include "core/store/columns.h"
#include "core/store/markers/markers.h"

#define PRESENT "0x7fffffffffffffff"
#define OF_EXPLORER " WHERE world = ?1 AND explorer = ?2"
#define OF_PAIR OF_EXPLORER " AND until = " PRESENT " AND layer = ?3 AND id = ?4"
#define LAST_MOMENT "(SELECT last_moment FROM worlds WHERE id = ?1)"

struct name ground_of_markers(struct db *db, const struct season *season, const char *layer)
{
    return name_of(layer_find(db, season, layer).floor.is_set ? layer : WORLD_LAYER);
}

bool layer_holds_point(struct db *db, const struct season *season, const struct layer *layer,
                       double x, double y)
{
    struct area place = pixel_at_point(x, y, season->scale);
    if (area_is_empty(place) || !area_contains(layer->bounds, place))
        return false;
    page_key key = page_key_at(layer->id, 0, place.west >> PAGE_SHIFT, place.south >> PAGE_SHIFT);
    return page_find(db, layer->moment, key).chunks &
           page_chunks_in(page_key_window(key).area, place);
}

static int64_t time_of(const struct season *season)
{
    return season->moment ? season->moment : INT64_MAX;
}

bool memory_exists(struct db *db, const struct season *season, const char *explorer,
                   const struct marker_facts *facts)
{
    return db_run(
        db,
        "SELECT 1 FROM remembered_markers INDEXED BY remembered_markers_by_marker" OF_EXPLORER
        " AND layer = ?3 AND id = ?4 AND until >= ?5 AND since < ?5",
        DB_INT(season->id), DB_TEXT(explorer), DB_TEXT(facts->layer), DB_TEXT(facts->id),
        DB_INT(time_of(season)));
}

void memories_list(struct db *db, const struct season *season, const char *explorer,
                   marker_list *markers)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT json FROM remembered_markers" OF_EXPLORER
                                  " AND until >= ?3 AND since < ?3 AND json IS NOT NULL",
                                  DB_INT(season->id), DB_TEXT(explorer), DB_INT(time_of(season)));
    for (struct marker *marker; db_row(db, rows) && (marker = marker_of_row(db, rows));)
        *list_add(markers) = marker;
}

bool memories_exist(struct db *db, const struct season *season)
{
    return db_run(db, "SELECT 1 FROM remembered_markers WHERE world = ? LIMIT 1",
                  DB_INT(season->id));
}

/* An explorer, and what they are looking at: all of an area, and what is in a sight. */
struct look {
    const struct season *season;
    struct layer explorer;
    struct area area;
    struct sight sight;
};

static bool sees(const struct look *look, const struct marker *marker)
{
    struct area place = pixel_at_point(marker->facts.x, marker->facts.y, look->season->scale);
    return areas_overlap(look->area, place) || sight_covers_chunk(&look->sight, place);
}

static struct marker *if_held(struct db *db, const struct season *season, const struct layer *layer,
                              struct marker *marker)
{
    return marker && layer_holds_point(db, season, layer, marker->facts.x, marker->facts.y) ? marker
                                                                                            : NULL;
}

static bool are_equal(const struct marker *a, const struct marker *b)
{
    return a && b ? text_equal(a->json, b->json) : a == b;
}

/* A marker before and after a change. Where there was no change, `old` is NULL. */
struct subject {
    const char *layer, *id;
    struct marker *old, *now;
};

#define DB_PAIR(look, subject)                                                                     \
    DB_INT((look)->season->id), DB_TEXT((look)->explorer.name.text), DB_TEXT((subject)->layer),    \
        DB_TEXT((subject)->id)
#define DB_PLACE(marker)                                                                           \
    (marker) ? DB_REAL((marker)->facts.x) : DB_NULL, (marker) ? DB_REAL((marker)->facts.y) : DB_NULL

static void end_memory(struct db *db, const struct look *look, const struct subject *subject)
{
    db_run(db,
           "UPDATE OR REPLACE remembered_markers SET until = " LAST_MOMENT OF_PAIR
           " AND since < " LAST_MOMENT,
           DB_PAIR(look, subject));
    /* The earlier ones whose moments have all been thinned out go too. */
    db_run(db,
           "DELETE FROM remembered_markers AS r INDEXED BY remembered_markers_by_marker" OF_EXPLORER
           " AND layer = ?3 AND id = ?4 AND (until = " PRESENT
           " OR NOT EXISTS (SELECT 1 FROM moments m"
           " WHERE m.world = ?1 AND m.id > r.since AND m.id <= r.until))",
           DB_PAIR(look, subject));
}

static void save_memory(struct db *db, const struct look *look, const struct subject *subject,
                        const struct marker *copy)
{
    db_run(db,
           "INSERT INTO remembered_markers VALUES (?1, ?2, " PRESENT ", ?3, ?4, " LAST_MOMENT
           ", ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET true_x = ?8, true_y = ?9",
           DB_PAIR(look, subject), DB_TEXT(copy ? copy->json : NULL), DB_PLACE(copy),
           DB_PLACE(subject->now));
}

/* Allies know the places on the land that is shared with them. */
static void tell(struct txn *txn, const struct look *look, struct marker *known,
                 struct marker *learnt)
{
    enum change_kind kind = learnt ? CHANGE_MARKER : CHANGE_MARKER_REMOVED;
    struct marker *marker = learnt ? learnt : known;
    const struct name *explorer = &look->explorer.name;
    announce_discovery(txn, kind, look->season, *explorer, marker);
    if (!is_players_layer(explorer->text))
        return;
    struct layer shared = layer_find(txn->db, look->season, layer_as_shared(explorer->text).text);
    if (shared.chunks)
        announce_discovery(txn, kind, look->season, shared.name, marker);
}

static void reconsider(struct txn *txn, const struct look *look, const struct subject *subject)
{
    struct db *db = txn->db;
    sqlite3_stmt *row =
        db_query(db, "SELECT json FROM remembered_markers" OF_PAIR, DB_PAIR(look, subject));
    bool remembers = db_row(db, row);
    struct marker *known =
        !remembers         ? marker_retain(if_held(db, look->season, &look->explorer, subject->old))
        : *db_text(row, 0) ? marker_of_row(db, row)
                           : NULL;
    struct marker *on_ground = if_held(db, look->season, &look->explorer, subject->now);
    struct marker *next = subject->now && sees(look, subject->now) ? on_ground
                          : known && !sees(look, known)            ? known
                                                                   : NULL;
    bool needs_memory = !are_equal(next, on_ground);
    if (remembers && !(needs_memory && next == known))
        end_memory(db, look, subject);
    if (needs_memory)
        save_memory(db, look, subject, next);
    if (!are_equal(known, next))
        tell(txn, look, known, next);
    marker_release(known);
}

static struct marker *if_place(struct marker *marker)
{
    return marker && marker->facts.is_discoverable && !marker->ttl ? marker : NULL;
}

static void list_explorers_near(struct db *db, const struct season *season, const char *ground,
                                const struct marker *marker, text_list *explorers)
{
    struct area place = pixel_at_point(marker->facts.x, marker->facts.y, season->scale);
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT name FROM layers WHERE world = ?1 AND " IS_PRIVATE_LAYER
                                  " AND west <= ?2 AND ?2 < east AND south <= ?3 AND ?3 < north",
                                  DB_INT(season->id), DB_INT(place.west), DB_INT(place.south));
    while (db_row(db, rows))
        if (layer_is_copy_of(db_text(rows, 0), ground))
            *list_add(explorers) = text_copy(db_text(rows, 0));
}

/* The list is sorted, and may have repeats. */
static text_list list_concerned(struct db *db, const struct season *season,
                                const struct subject *subject, bool is_landmark)
{
    text_list explorers = {0};
    struct name ground = ground_of_markers(db, season, subject->layer);
    if (subject->old)
        list_explorers_near(db, season, ground.text, subject->old, &explorers);
    if (subject->now)
        list_explorers_near(db, season, ground.text, subject->now, &explorers);
    if (is_landmark)
        files_list_explored_layers(db, season, &explorers);
    sqlite3_stmt *rows =
        db_query(db,
                 "SELECT explorer FROM remembered_markers INDEXED BY remembered_markers_by_marker"
                 " WHERE world = ? AND layer = ? AND id = ? AND until = " PRESENT,
                 DB_INT(season->id), DB_TEXT(subject->layer), DB_TEXT(subject->id));
    while (db_row(db, rows))
        *list_add(&explorers) = text_copy(db_text(rows, 0));
    text_list_sort(&explorers);
    return explorers;
}

/* A landmark was there before any player, however late its file is read. And where the game's files
 * bring the land, only the operator adds places, and nothing tells when a player has looked again.
 */
void memories_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                            struct marker *new)
{
    if (!if_place(old) && !if_place(new))
        return;
    const struct marker_facts *facts = &(new ? new : old)->facts;
    struct subject subject = {facts->layer, facts->id, if_place(old), if_place(new)};
    bool is_landmark = files_hold_landmarks(txn->db, season, facts->layer);
    text_list explorers = list_concerned(txn->db, season, &subject, is_landmark);
    bool is_timeless = is_landmark || files_record_sight(txn->db, season);
    list_each (name, &explorers) {
        if (name > explorers.items && text_equal(*name, name[-1]))
            continue;
        struct look look = {season, .explorer = layer_find(txn->db, season, *name)};
        if (is_timeless)
            look.area = AREA_EVERYWHERE;
        else
            look.sight = sight_find(txn->db, season, layer_owner(*name));
        if (!name_is(&look.sight.layer, *name))
            look.sight.radius = 0;
        reconsider(txn, &look, &subject);
    }
    text_list_clear(&explorers);
}

static void refresh(struct txn *txn, struct look *look, struct area around)
{
    struct db *db = txn->db;
    struct extent near = area_to_extent(around, look->season->scale);
    text_list keys = {0}; /* a layer and an id for each marker */
    sqlite3_stmt *rows =
        db_query(db,
                 "SELECT layer, id FROM remembered_markers" OF_EXPLORER " AND until = " PRESENT
                 " AND (x BETWEEN ?3 AND ?5 AND y BETWEEN ?4 AND ?6"
                 " OR true_x BETWEEN ?3 AND ?5 AND true_y BETWEEN ?4 AND ?6)",
                 DB_INT(look->season->id), DB_TEXT(look->explorer.name.text), DB_REAL(near.west),
                 DB_REAL(near.south), DB_REAL(near.east), DB_REAL(near.north));
    while (db_row(db, rows))
        for (int column = 0; column < 2; column++)
            *list_add(&keys) = text_copy(db_text(rows, column));
    if (keys.count)
        look->explorer = layer_find(db, look->season, look->explorer.name.text);
    for (size_t i = 0; i + 1 < keys.count; i += 2) {
        const char *layer = keys.items[i], *id = keys.items[i + 1];
        struct marker *marker = marker_find_for_writing(txn, look->season, layer, id);
        reconsider(txn, look, &(struct subject){layer, id, .now = if_place(marker)});
        marker_release(marker);
    }
    text_list_clear(&keys);
}

void memories_refresh_in_sight(struct txn *txn, const struct season *season,
                               const struct sight *sight)
{
    double reach = sight->radius + CHUNK_SIDE;
    struct extent square = {sight->x - reach, sight->y - reach, sight->x + reach, sight->y + reach};
    refresh(txn, &(struct look){season, {.name = sight->layer}, .sight = *sight},
            extent_to_area(square, 1));
}

void memories_refresh_in_area(struct txn *txn, const struct season *season, const char *layer,
                              struct area area)
{
    area = area_align(area, CHUNK_SHIFT);
    if (layer_is_private(layer))
        refresh(txn, &(struct look){season, {.name = name_of(layer)}, .area = area}, area);
}

/* A larger change stands for scattered pages, and one that moves the fog for land that came or
 * went. Neither says that its whole area was seen. */
void memories_follow_ground(struct txn *txn)
{
    for (size_t i = 0, count = txn->changes.count; i < count; i++) {
        struct change change = txn->changes.items[i];
        if (change.kind == CHANGE_PIXELS && !change.moves_fog && !change.season.moment &&
            area_width(change.area) <= PAGE_SIDE && area_height(change.area) <= PAGE_SIDE &&
            layer_is_private(change.layer.text) &&
            !sight_find(txn->db, &change.season, layer_owner(change.layer.text)).copies_land)
            memories_refresh_in_area(txn, &change.season, change.layer.text, change.area);
    }
}

void memories_erase(struct db *db, const struct season *season, const char *explorer,
                    struct area area)
{
    struct extent extent = area_to_extent(area_align(area, CHUNK_SHIFT), season->scale);
    db_run(db,
           "UPDATE remembered_markers SET json = NULL" OF_EXPLORER
           " AND x >= ?3 AND y >= ?4 AND x < ?5 AND y < ?6",
           DB_INT(season->id), DB_TEXT(explorer), DB_REAL(extent.west), DB_REAL(extent.south),
           DB_REAL(extent.east), DB_REAL(extent.north));
}
