#include "core/store/markers/marker_query.h"

#include "core/marker/masked_marker.h"
#include "core/store/markers/markers.h"
#include "core/store/masks/masks.h"

#include <math.h>
#include <stdio.h>

#define FACTS                                                                                      \
    "m.number, layer, id, group_name, search_text, targets, x, y, min_distance,"                   \
    " max_distance, m.west, m.south, m.east, m.north FROM"
#define SELECT_FACTS "SELECT " FACTS
#define AFTER_ID " WHERE world = ?1 AND layer = ?2 AND id > ?3"
#define BOX_TOUCHES_AREA " WHERE b.east >= ? AND b.north >= ? AND b.west <= ? AND b.south <= ?"
/* The index edge_markers holds the markers whose JSON has this text. */
#define EDGE_TEXT "\"edge\":true"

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
        .is_discoverable = sqlite3_column_int(row, 5) & DISCOVERABLE_BIT,
        .x = sqlite3_column_double(row, 6),
        .y = sqlite3_column_double(row, 7),
        .min_distance = sqlite3_column_double(row, 8),
        .max_distance = sqlite3_column_double(row, 9),
        .box = {sqlite3_column_double(row, 10), sqlite3_column_double(row, 11),
                sqlite3_column_double(row, 12), sqlite3_column_double(row, 13)}};
    return consider(search, &facts, NULL, sqlite3_column_int64(row, 0));
}

/* A row costs several times more through the tree, which also gives them in no useful order. */
static bool is_crowded(struct db *db, struct extent area)
{
    sqlite3_stmt *row = db_query(
        db, "SELECT 1 FROM marker_boxes b" BOX_TOUCHES_AREA " LIMIT 1 OFFSET ?", DB_REAL(area.west),
        DB_REAL(area.south), DB_REAL(area.east), DB_REAL(area.north), DB_INT(TREE_ROWS_MAX));
    return db_row(db, row);
}

/* The tree holds rounded boxes, so it only narrows the search. */
static void search_area(struct db *db, struct search *search)
{
    struct extent area = search->query->area;
    sqlite3_stmt *rows =
        db_query(db,
                 SELECT_FACTS " marker_boxes b CROSS JOIN markers m USING (number)" BOX_TOUCHES_AREA
                              " AND world = ?",
                 DB_REAL(area.west), DB_REAL(area.south), DB_REAL(area.east), DB_REAL(area.north),
                 DB_INT(search->season));
    while (db_row(db, rows))
        consider_row(search, rows);
}

#define OF_PRESENT(markers) SELECT_FACTS markers " ORDER BY id"
#define OF_MOMENT(markers, past_markers)                                                           \
    SELECT_FACTS markers " AND since < ?4 UNION ALL SELECT -" FACTS past_markers                   \
                         " AND since < ?4 AND +until >= ?4 ORDER BY id"
#define ALL(table) " " table " m" AFTER_ID
#define HAS_EDGE " AND instr(json, '" EDGE_TEXT "')"
#define DISCOVERABLE(table)                                                                        \
    " " table " m INDEXED BY discoverable_" table AFTER_ID " AND " IS_DISCOVERABLE

/* Gives the SQL for the markers that a layer may show, or NULL if there can be none. */
static const char *sql_for_layer(const struct search *search, const char *layer)
{
    bool is_included = search->query->includes_layer(search->query->context, layer);
    if (is_included && search->query->seeks_edge)
        return search->moment ? OF_MOMENT(ALL("markers") HAS_EDGE, ALL("past_markers") HAS_EDGE)
                              : OF_PRESENT(ALL("markers") HAS_EDGE);
    if (is_included)
        return search->moment ? OF_MOMENT(ALL("markers"), ALL("past_markers"))
                              : OF_PRESENT(ALL("markers"));
    struct marker_exceptions *exceptions = search->query->exceptions;
    if (!exceptions || !exceptions->may_show_in(exceptions, layer))
        return NULL;
    if (search->query->seeks_edge)
        return search->moment ? OF_MOMENT(DISCOVERABLE("markers") HAS_EDGE,
                                          DISCOVERABLE("past_markers") HAS_EDGE)
                              : OF_PRESENT(DISCOVERABLE("markers") HAS_EDGE);
    return search->moment ? OF_MOMENT(DISCOVERABLE("markers"), DISCOVERABLE("past_markers"))
                          : OF_PRESENT(DISCOVERABLE("markers"));
}

/* Without an origin, rows come in the listing's order, and the first page of them is enough. */
static void search_layers(struct db *db, struct search *search)
{
    const struct marker_query *query = search->query;
    const struct marker_rank *start = query->has_origin ? &(struct marker_rank){0} : &query->after;
    size_t wanted = query->has_origin ? SIZE_MAX : query->limit + 1;
    sqlite3_stmt *layers =
        db_query(db, "SELECT name FROM layers WHERE world = ? AND name >= ? ORDER BY name",
                 DB_INT(search->season), DB_TEXT(start->layer));
    while (wanted && db_row(db, layers)) {
        const char *layer = db_text(layers, 0);
        const char *sql = sql_for_layer(search, layer);
        if (!sql)
            continue;
        sqlite3_stmt *rows = db_query(db, sql, DB_INT(search->season), DB_TEXT(layer),
                                      DB_TEXT(text_equal(layer, start->layer) ? start->id : ""),
                                      DB_INT(search->moment));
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

static void search_live(struct live_markers *live, struct search *search)
{
    marker_list markers = live_markers_list(live, search->season);
    list_each (marker, &markers)
        if (!search->query->seeks_edge || strstr((*marker)->json, EDGE_TEXT))
            consider(search, &(*marker)->facts, *marker, 0);
    marker_list_clear(&markers);
}

static void search_lasting(struct db *db, struct search *search)
{
    if (search->query->has_area && !search->moment && !is_crowded(db, search->query->area))
        search_area(db, search);
    else
        search_layers(db, search);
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
        search_lasting(db, &search);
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
