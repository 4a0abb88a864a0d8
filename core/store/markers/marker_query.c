#include "core/store/markers/marker_query.h"

#include "core/marker/masked_marker.h"
#include "core/store/markers/markers.h"
#include "core/store/masks/masks.h"

#include <math.h>
#include <stdio.h>

#define FACTS                                                                                      \
    "m.number, layer, id, group_name, search_text, targets, x, y, min_distance,"                   \
    " max_distance, m.west, m.south, m.east, m.north, is_discoverable FROM"
#define SELECT_FACTS "SELECT " FACTS
#define AFTER_ID " WHERE world = ?1 AND layer = ?2 AND id > ?3"

enum {
    TREE_ROWS_MAX = 10000
};

struct hit {
    struct marker_rank rank;
    double bearing;
    struct marker *live; /* This is a reference, or NULL for a lasting marker. */
    int64_t number;      /* This is a lasting marker's row, negative in past_markers. */
};

/* A search keeps the first `limit + 1` matches, in a list that is cut back whenever it has
 * doubled. */
struct search {
    const struct marker_query *query;
    struct db *db;
    int64_t season, moment;
    struct masking masking;
    bool is_at_extras;
    struct marker_rank last;
    bool is_full; /* `last` is set, and nothing behind it matters. */
    LIST(struct hit) hits;
};

static int compare_to_rank(double distance, const char *layer, const char *id,
                           const struct marker_rank *rank)
{
    if (distance != rank->distance)
        return distance < rank->distance ? -1 : 1;
    int order = strcmp(layer, rank->layer);
    return order ? order : strcmp(id, rank->id);
}

static int compare_hits(const void *a, const void *b)
{
    const struct marker_rank *first = a;
    return compare_to_rank(first->distance, first->layer, first->id, b);
}

static void cut_back(struct search *search)
{
    list_sort(&search->hits, compare_hits);
    while (search->hits.count > search->query->limit + 1)
        marker_release(search->hits.items[--search->hits.count].live);
    search->is_full = search->hits.count > search->query->limit;
    if (search->is_full)
        search->last = search->hits.items[search->query->limit].rank;
}

static bool touches(struct extent box, struct extent area)
{
    return box.west < area.east && box.east >= area.west && box.south < area.north &&
           box.north >= area.south;
}

static bool matches(const struct marker_query *query, const struct marker_facts *facts)
{
    return (!query->has_area || touches(facts->box, query->area)) &&
           (!query->group || text_equal(query->group, facts->group)) &&
           (!query->target || facts->targets & query->target) &&
           (!query->text || strstr(facts->search_text, query->text));
}

static bool is_shown(const struct search *search, const struct marker_facts *facts)
{
    struct marker_exceptions *exceptions = search->query->exceptions;
    if (search->is_at_extras)
        return true;
    if (search->query->includes_layer(search->query->context, facts->layer))
        return !exceptions || !exceptions->hides(exceptions, facts);
    return exceptions && facts->is_discoverable && exceptions->shows(exceptions, facts);
}

static char *json_of_hit(struct db *db, const struct hit *hit)
{
    if (hit->live)
        return text_copy(hit->live->json);
    sqlite3_stmt *row = db_query(db,
                                 hit->number < 0 ? "SELECT json FROM past_markers WHERE number = -?"
                                                 : "SELECT json FROM markers WHERE number = ?",
                                 DB_INT(hit->number));
    return db_row(db, row) ? db_utf8(row, 0) : NULL;
}

static bool is_masked(const struct search *search, const struct marker_facts *facts,
                      const struct hit *hit)
{
    bool needs_json;
    if (masking_hides_facts(&search->masking, facts, &needs_json))
        return true;
    char *json = needs_json ? json_of_hit(search->db, hit) : NULL;
    bool is_hidden = json && masking_hides_outline(&search->masking, facts, json);
    free(json);
    return is_hidden;
}

/* Returns whether it is a hit. */
static bool consider(struct search *search, const struct marker_facts *facts, struct marker *live,
                     int64_t number)
{
    const struct marker_query *query = search->query;
    double east = facts->x - query->origin_x, north = facts->y - query->origin_y;
    double distance = query->has_origin ? hypot(east, north) : 0;
    if (!matches(query, facts) ||
        (query->has_origin && (distance < facts->min_distance || distance > facts->max_distance)) ||
        compare_to_rank(distance, facts->layer, facts->id, &query->after) <= 0 ||
        (search->is_full &&
         compare_to_rank(distance, facts->layer, facts->id, &search->last) >= 0) ||
        !is_shown(search, facts) ||
        is_masked(search, facts, &(struct hit){.live = live, .number = number}))
        return false;
    struct hit *hit = list_add(&search->hits);
    *hit = (struct hit){.rank.distance = distance,
                        .bearing = fmod(atan2(east, north) * 180 / M_PI + 360, 360),
                        .live = marker_retain(live),
                        .number = number};
    snprintf(hit->rank.layer, sizeof hit->rank.layer, "%s", facts->layer);
    snprintf(hit->rank.id, sizeof hit->rank.id, "%s", facts->id);
    if (search->hits.count > 2 * query->limit + 1)
        cut_back(search);
    return true;
}

static bool consider_row(struct search *search, sqlite3_stmt *row)
{
    struct marker_facts facts = {
        .layer = db_text(row, 1),
        .id = db_text(row, 2),
        .group = db_text(row, 3),
        .search_text = db_text(row, 4),
        .targets = sqlite3_column_int(row, 5),
        .is_discoverable = sqlite3_column_int(row, 14),
        .x = sqlite3_column_double(row, 6),
        .y = sqlite3_column_double(row, 7),
        .min_distance = sqlite3_column_double(row, 8),
        .max_distance = sqlite3_column_double(row, 9),
        .box = {sqlite3_column_double(row, 10), sqlite3_column_double(row, 11),
                sqlite3_column_double(row, 12), sqlite3_column_double(row, 13)}};
    return consider(search, &facts, NULL, sqlite3_column_int64(row, 0));
}

/* The markers of the present and those of the past lie in tables of their own, each with a tree.
 * A moment shows some of both. */
#define IN_BOX " WHERE b.east >= ?1 AND b.north >= ?2 AND b.west <= ?3 AND b.south <= ?4"
#define IN_PAST_BOX IN_BOX " AND first <= ?5 * 1048576.0 AND last >= ?5 * 1048576.0"
#define DB_BOX(search, area)                                                                       \
    DB_REAL((area).west), DB_REAL((area).south), DB_REAL((area).east), DB_REAL((area).north),      \
        DB_INT(time_of(search))

static int64_t time_of(const struct search *search)
{
    return search->moment ? search->moment : INT64_MAX;
}

/* A row costs several times more through the tree, which also gives them in no useful order. */
static bool is_crowded(struct db *db, const struct search *search, struct extent area, bool is_past)
{
    return db_run(db,
                  is_past ? "SELECT 1 FROM past_marker_boxes b" IN_PAST_BOX " LIMIT 1 OFFSET ?6"
                          : "SELECT 1 FROM marker_boxes b" IN_BOX " LIMIT 1 OFFSET ?6",
                  DB_BOX(search, area), DB_INT(TREE_ROWS_MAX));
}

/* The tree holds rounded boxes, so it only narrows the search. */
static void search_tree(struct db *db, struct search *search, struct extent area, bool is_past)
{
    sqlite3_stmt *rows = db_query(
        db,
        is_past ? "SELECT -" FACTS
                  " past_marker_boxes b CROSS JOIN past_markers m USING (number)" IN_PAST_BOX
                  " AND world = ?6 AND since < ?5 AND until >= ?5"
                : SELECT_FACTS " marker_boxes b CROSS JOIN markers m USING (number)" IN_BOX
                               " AND world = ?6 AND since < ?5",
        DB_BOX(search, area), DB_INT(search->season));
    while (db_row(db, rows))
        consider_row(search, rows);
}

#define SHOWN AFTER_ID " AND since < ?4"
#define HAS_EDGE " AND is_edge"
#define OF_TABLES(index, past_index, condition)                                                    \
    {                                                                                              \
        SELECT_FACTS " markers m" index SHOWN condition " ORDER BY id",                            \
            "SELECT -" FACTS " past_markers m" past_index SHOWN " AND +until >= ?4" condition      \
            " ORDER BY id"                                                                         \
    }
#define DISCOVERABLE(condition)                                                                    \
    OF_TABLES(" INDEXED BY discoverable_markers", " INDEXED BY discoverable_past_markers",         \
              " AND is_discoverable" condition)

/* Gives the SQL for the markers that a layer may show, or NULL if there can be none. */
static const char *sql_for_layer(const struct search *search, const char *layer, bool is_past)
{
    static const char *const all[2][2] = {OF_TABLES("", "", ""), OF_TABLES("", "", HAS_EDGE)};
    static const char *const discoverable[2][2] = {DISCOVERABLE(""), DISCOVERABLE(HAS_EDGE)};
    const struct marker_query *query = search->query;
    if (query->includes_layer(query->context, layer))
        return all[query->seeks_edge][is_past];
    return query->exceptions && query->exceptions->may_show_in(query->exceptions, layer)
               ? discoverable[query->seeks_edge][is_past]
               : NULL;
}

/* Without an origin, rows come in the listing's order, and the first page of them is enough. */
static void search_layers(struct db *db, struct search *search, bool is_past)
{
    const struct marker_query *query = search->query;
    const struct marker_rank *start = query->has_origin ? &(struct marker_rank){0} : &query->after;
    size_t wanted = query->has_origin ? SIZE_MAX : query->limit + 1;
    sqlite3_stmt *layers =
        db_query(db, "SELECT name FROM layers WHERE world = ? AND name >= ? ORDER BY name",
                 DB_INT(search->season), DB_TEXT(start->layer));
    while (wanted && db_row(db, layers)) {
        const char *layer = db_text(layers, 0);
        const char *sql = sql_for_layer(search, layer, is_past);
        if (!sql)
            continue;
        sqlite3_stmt *rows = db_query(db, sql, DB_INT(search->season), DB_TEXT(layer),
                                      DB_TEXT(text_equal(layer, start->layer) ? start->id : ""),
                                      DB_INT(time_of(search)));
        while (wanted && db_row(db, rows))
            wanted -= consider_row(search, rows);
    }
}

static void fill_page(struct db *db, const struct search *search, struct marker_page *page)
{
    size_t bytes = 0;
    list_each (hit, &search->hits) {
        page->has_more = page->markers.count == search->query->limit || bytes >= MARKER_PAGE_BYTES;
        char *json = page->has_more ? NULL : json_of_hit(db, hit);
        if (!json)
            return;
        bytes += strlen(json);
        *list_add(&page->markers) = (struct listed_marker){hit->rank, hit->bearing, json};
    }
}

static void search_list(struct search *search, const marker_list *markers)
{
    list_each (marker, markers)
        if (!search->query->seeks_edge || (*marker)->facts.is_edge)
            consider(search, &(*marker)->facts, *marker, 0);
}

static void search_live(struct live_markers *live, struct search *search)
{
    marker_list markers = live_markers_list(live, search->season);
    search_list(search, &markers);
    marker_list_clear(&markers);
}

static void search_extras(struct search *search)
{
    search->is_at_extras = true;
    search_list(search, &search->query->exceptions->extras);
}

/* The past's tree also serves without an area, as it passes over the versions of other moments. */
static void search_table(struct db *db, struct search *search, bool is_past)
{
    const struct marker_query *query = search->query;
    struct extent area =
        query->has_area ? query->area : (struct extent){-INFINITY, -INFINITY, INFINITY, INFINITY};
    if ((query->has_area || (is_past && !query->seeks_edge)) &&
        !is_crowded(db, search, area, is_past))
        search_tree(db, search, area, is_past);
    else
        search_layers(db, search, is_past);
}

void markers_query(struct db *db, struct live_markers *live, const struct season *season,
                   const struct marker_query *query, struct marker_page *page)
{
    struct search search = {query, db, season->id, .moment = season->moment};
    if (!query->ignores_masks)
        search.masking = masks_load(db, season);
    if (!query->skips_live && !season->moment)
        search_live(live, &search);
    if (!query->skips_lasting)
        search_table(db, &search, false);
    if (!query->skips_lasting && season->moment)
        search_table(db, &search, true);
    if (query->exceptions)
        search_extras(&search);
    cut_back(&search);
    fill_page(db, &search, page);
    list_each (hit, &search.hits)
        marker_release(hit->live);
    free(search.hits.items);
    masking_clear(&search.masking);
}

void marker_page_clear(struct marker_page *page)
{
    list_each (marker, &page->markers)
        free(marker->json);
    free(page->markers.items);
    *page = (struct marker_page){0};
}

bool marker_query_matches(const struct marker_query *query, const struct marker *marker)
{
    return !(marker->ttl ? query->skips_live : query->skips_lasting) &&
           query->includes_layer(query->context, marker->facts.layer) &&
           matches(query, &marker->facts);
}
