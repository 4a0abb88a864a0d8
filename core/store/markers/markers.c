#include "core/store/markers/markers.h"

#include "core/store/layers.h"
#include "core/store/masks/masks.h"
#include "core/store/pages/pyramid.h"

#define IDENTITY " WHERE world = ? AND layer = ? AND id = ?"

enum {
    CLEARED_AT_ONCE = 1000
};

/* The daemon's own markers are few, and no client's budget must keep them out. */
static const struct live_budget unlimited = {"", SIZE_MAX, SIZE_MAX};

struct marker *marker_of_row(struct db *db, sqlite3_stmt *row)
{
    struct fault err;
    char *text = db_utf8(row, 0);
    json_t *fields = json_parse(text, strlen(text), &err);
    struct marker *marker = fields ? marker_new(fields, &err) : NULL;
    json_decref(fields);
    free(text);
    if (!marker)
        (void)db_fail(db, FAULT_DAMAGED, "a stored marker is damaged: %.200s", err.message);
    return marker;
}

static struct marker *find_stored(struct db *db, int64_t season, const char *layer, const char *id)
{
    sqlite3_stmt *row = db_query(db, "SELECT json FROM markers" IDENTITY, DB_INT(season),
                                 DB_TEXT(layer), DB_TEXT(id));
    return db_row(db, row) ? marker_of_row(db, row) : NULL;
}

static struct marker *find_past(struct db *db, const struct season *season, const char *layer,
                                const char *id)
{
#define SHOWN " WHERE world = ?1 AND layer = ?2 AND id = ?3 AND since < ?4"
    sqlite3_stmt *row =
        db_query(db,
                 "SELECT json FROM markers" SHOWN " UNION ALL SELECT json FROM past_markers" SHOWN
                 " AND until >= ?4",
                 DB_INT(season->id), DB_TEXT(layer), DB_TEXT(id), DB_INT(season->moment));
    return db_row(db, row) ? marker_of_row(db, row) : NULL;
}

struct marker *marker_find(struct db *db, struct live_markers *live, const struct season *season,
                           const char *layer, const char *id)
{
    struct marker *marker = season->moment ? find_past(db, season, layer, id)
                                           : live_markers_find(live, season->id, layer, id);
    if (!marker && !season->moment)
        marker = find_stored(db, season->id, layer, id);
    if (!marker || !masks_hide_marker(db, season, marker))
        return marker;
    marker_release(marker);
    return NULL;
}

struct marker *marker_find_for_writing(struct txn *txn, const struct season *season,
                                       const char *layer, const char *id)
{
    struct marker *marker = live_markers_find_staged(txn->live_markers, season->id, layer, id);
    return marker ? marker : find_stored(txn->db, season->id, layer, id);
}

static void announce(struct txn *txn, const struct season *season, struct marker *old,
                     struct marker *new)
{
    if (!(new ? new : old)->ttl)
        season_mark_changed(txn->db, season);
    txn->rules->marker_changed(txn, season, old, new);
    if (new)
        masks_follow_marker(txn, season, old, new);
}

static void erase(struct txn *txn, int64_t season, struct marker *marker)
{
    if (marker->ttl)
        live_markers_stage_removal(txn->live_markers, season, marker);
    else
        db_run(txn->db, "DELETE FROM markers" IDENTITY, DB_INT(season),
               DB_TEXT(marker->facts.layer), DB_TEXT(marker->facts.id));
}

static void insert(struct txn *txn, const struct season *season, int64_t part,
                   struct marker *marker, const struct live_budget *budget)
{
    const struct marker_facts *facts = &marker->facts;
    layer_create(txn, layer_open(txn, season, facts->layer));
    if (!marker->ttl)
        db_run(txn->db,
               "INSERT INTO markers VALUES (NULL, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, "
               "?, ?, ?, ?, (SELECT last_moment FROM worlds WHERE id = ?1), ?, ?)",
               DB_INT(season->id), DB_TEXT(facts->layer), DB_TEXT(facts->id), DB_INT(part),
               DB_TEXT(facts->group), DB_TEXT(facts->search_text), DB_INT(facts->targets),
               DB_REAL(facts->x), DB_REAL(facts->y), DB_REAL(facts->min_distance),
               DB_REAL(facts->max_distance), DB_REAL(facts->box.west), DB_REAL(facts->box.south),
               DB_REAL(facts->box.east), DB_REAL(facts->box.north), DB_TEXT(marker->json),
               DB_INT(facts->is_discoverable), DB_INT(facts->is_edge));
    else if (db_ok(txn->db))
        live_markers_stage(txn->live_markers, season, marker, budget, &txn->db->fault);
}

static bool put(struct txn *txn, const struct season *season, int64_t part, struct marker *marker,
                const struct live_budget *budget)
{
    struct marker *old =
        marker_find_for_writing(txn, season, marker->facts.layer, marker->facts.id);
    bool is_equal =
        old && old->is_hidden == marker->is_hidden && text_equal(old->json, marker->json);
    if (is_equal && !marker->ttl) /* Writing it anew would give history a copy. */
        db_run(txn->db, "UPDATE markers SET part = nullif(?, 0)" IDENTITY, DB_INT(part),
               DB_INT(season->id), DB_TEXT(marker->facts.layer), DB_TEXT(marker->facts.id));
    else {
        if (old && !(old->ttl && marker->ttl))
            erase(txn, season->id, old);
        insert(txn, season, part, marker, budget);
    }
    if (old && !old->ttl && marker->ttl) /* The season has lost a lasting marker. */
        season_mark_changed(txn->db, season);
    if (!is_equal)
        announce(txn, season, old, marker);
    bool is_new = !old;
    marker_release(old);
    return is_new;
}

bool marker_put(struct txn *txn, const struct season *season, struct marker *marker)
{
    return put(txn, season, 0, marker, &unlimited);
}

bool marker_put_within(struct txn *txn, const struct season *season, struct marker *marker,
                       const struct live_budget *budget)
{
    return put(txn, season, 0, marker, budget);
}

void marker_remove_found(struct txn *txn, const struct season *season, struct marker *marker)
{
    erase(txn, season->id, marker);
    announce(txn, season, marker, NULL);
}

bool marker_remove(struct txn *txn, const struct season *season, const char *layer, const char *id)
{
    struct marker *old = marker_find_for_writing(txn, season, layer, id);
    if (!old)
        return false;
    marker_remove_found(txn, season, old);
    marker_release(old);
    return true;
}

static bool is_clients(struct txn *txn, int64_t season, const struct marker_facts *facts)
{
    struct marker *live =
        live_markers_find_staged(txn->live_markers, season, facts->layer, facts->id);
    bool is_live = live;
    marker_release(live);
    return is_live || db_run(txn->db, "SELECT part IS NULL FROM markers" IDENTITY, DB_INT(season),
                             DB_TEXT(facts->layer), DB_TEXT(facts->id));
}

bool marker_is_sources(struct db *db, const struct season *season, const char *layer,
                       const char *id)
{
    return db_run(db, "SELECT part IS NOT NULL FROM markers" IDENTITY, DB_INT(season->id),
                  DB_TEXT(layer), DB_TEXT(id));
}

int64_t markers_count_clients(struct db *db, const struct season *season, const char *layer,
                              const char *other_layer)
{
    return db_run(db,
                  "SELECT count(DISTINCT id) FROM markers WHERE world = ? AND layer IN (?, ?) AND "
                  "part IS NULL",
                  DB_INT(season->id), DB_TEXT(layer), DB_TEXT(other_layer));
}

/* A marker that a part gives, with its position in the part's list. */
struct offer {
    struct marker *marker;
    size_t position;
    bool is_stored;
};

static int compare_identities(const void *facts, const void *offer)
{
    const struct marker_facts *first = facts,
                              *second = &((const struct offer *)offer)->marker->facts;
    int order = strcmp(first->layer, second->layer);
    return order ? order : strcmp(first->id, second->id);
}

static int compare_offers(const void *a, const void *b)
{
    const struct offer *first = a, *second = b;
    int order = compare_identities(&first->marker->facts, second);
    return order ? order : first->position < second->position ? -1 : 1;
}

/* Sorts the markers by identity into `offers`, and returns their count. Of equal ones the last
 * stays. */
static size_t sort_offers(const marker_list *markers, struct offer *offers)
{
    for (size_t i = 0; i < markers->count; i++)
        offers[i] = (struct offer){markers->items[i], .position = i};
    qsort(offers, markers->count, sizeof *offers, compare_offers);
    size_t count = 0;
    for (size_t i = 0; i < markers->count; i++)
        if (i + 1 == markers->count || compare_identities(&offers[i].marker->facts, &offers[i + 1]))
            offers[count++] = offers[i];
    return count;
}

struct marker_difference markers_compare_part(struct db *db, int64_t part,
                                              const marker_list *markers)
{
    struct offer *offers = allocate_zeroed(markers->count + 1, sizeof *offers);
    size_t count = sort_offers(markers, offers);
    struct marker_difference difference = {0};
    sqlite3_stmt *rows =
        db_query(db, "SELECT json, layer, id FROM markers WHERE part = ?", DB_INT(part));
    while (db_row(db, rows)) {
        struct marker_facts stored = {.layer = db_text(rows, 1), .id = db_text(rows, 2)};
        struct offer *offer = bsearch(&stored, offers, count, sizeof *offers, compare_identities);
        struct marker *marker = offer ? NULL : marker_of_row(db, rows);
        if (offer)
            offer->is_stored = text_equal(offer->marker->json, db_text(rows, 0));
        if (marker)
            *list_add(&difference.gone) = marker;
    }
    for (const struct offer *offer = offers; offer < offers + count; offer++)
        if (!offer->is_stored)
            *list_add(&difference.changed) = marker_retain(offer->marker);
    free(offers);
    return difference;
}

/* Another part may have taken over a marker since the comparison. */
void markers_update_part(struct txn *txn, const struct season *season, int64_t part,
                         const marker_list *changed, const marker_list *gone)
{
    list_each (marker, changed)
        if (!is_clients(txn, season->id, &(*marker)->facts))
            put(txn, season, part, *marker, &unlimited);
    list_each (marker, gone)
        if (db_run(txn->db, "SELECT part FROM markers" IDENTITY, DB_INT(season->id),
                   DB_TEXT((*marker)->facts.layer), DB_TEXT((*marker)->facts.id)) == part)
            marker_remove_found(txn, season, *marker);
}

void markers_replace_part(struct txn *txn, const struct season *season, int64_t part,
                          const marker_list *markers)
{
    struct marker_difference difference = markers_compare_part(txn->db, part, markers);
    markers_update_part(txn, season, part, &difference.changed, &difference.gone);
    marker_list_clear(&difference.changed);
    marker_list_clear(&difference.gone);
}

int64_t markers_carry_over(struct txn *txn, const struct season *from, const struct season *into,
                           const text_list *patterns)
{
    int64_t count = 0;
    layer_rows layers = {0};
    layers_list(txn->db, from, &layers);
    list_each (layer, &layers) {
        if (!name_matches_any(layer->name.text, patterns))
            continue;
        db_run(txn->db,
               "INSERT INTO markers SELECT NULL, ?, layer, id, NULL, group_name, search_text, "
               "targets, x, y,"
               " min_distance, max_distance, west, south, east, north, json, 0,"
               " is_discoverable, is_edge FROM markers"
               " WHERE world = ? AND layer = ? AND part IS NULL",
               DB_INT(into->id), DB_INT(from->id), DB_TEXT(layer->name.text));
        int64_t copied = db_ok(txn->db) ? sqlite3_changes64(txn->db->sqlite) : 0;
        if (copied)
            layer_insert(txn->db, into, layer->name.text);
        count += copied;
    }
    free(layers.items);
    if (count)
        season_mark_changed(txn->db, into);
    return count;
}

static void remove_expired(void *context, int64_t season_id, struct marker *marker)
{
    struct txn *txn = context;
    struct season season;
    erase(txn, season_id, marker);
    if (season_with_id(txn->db, season_id, &season))
        announce(txn, &season, marker, NULL);
}

void markers_expire(struct txn *txn)
{
    live_markers_visit_expired(txn->live_markers, remove_expired, txn);
}

bool markers_clear_layer(struct txn *txn, const struct season *season, const char *layer)
{
    marker_list live = live_markers_list_staged(txn->live_markers, season->id);
    list_each (marker, &live)
        if (text_equal((*marker)->facts.layer, layer))
            marker_remove_found(txn, season, *marker);
    marker_list_clear(&live);

    text_list ids = {0};
    sqlite3_stmt *rows =
        db_query(txn->db, "SELECT id FROM markers WHERE world = ? AND layer = ? LIMIT ?",
                 DB_INT(season->id), DB_TEXT(layer), DB_INT(CLEARED_AT_ONCE + 1));
    while (db_row(txn->db, rows))
        *list_add(&ids) = text_copy(db_text(rows, 0));
    for (size_t i = 0; i < ids.count && i < CLEARED_AT_ONCE; i++)
        marker_remove(txn, season, layer, ids.items[i]);
    bool has_more = ids.count > CLEARED_AT_ONCE;
    text_list_clear(&ids);
    return has_more;
}

void markers_drop_live(struct txn *txn, int64_t season)
{
    marker_list live = live_markers_list_staged(txn->live_markers, season);
    list_each (marker, &live)
        erase(txn, season, *marker);
    marker_list_clear(&live);
}

int64_t markers_check(struct db *db, text_list *errors)
{
    int64_t count = 0;
    sqlite3_stmt *rows = db_prepare(
        db,
        "SELECT json, layer, id FROM markers UNION ALL SELECT json, layer, id FROM past_markers",
        NULL);
    for (; db_row(db, rows); count++) {
        struct fault err;
        json_t *fields = json_parse(db_text(rows, 0), strlen(db_text(rows, 0)), &err);
        struct marker *marker = fields ? marker_new(fields, &err) : NULL;
        if (!marker)
            *list_add(errors) = text_format("marker \"%s\" of layer %s is damaged: %s",
                                            db_text(rows, 2), db_text(rows, 1), err.message);
        marker_release(marker);
        json_decref(fields);
    }
    return count;
}
