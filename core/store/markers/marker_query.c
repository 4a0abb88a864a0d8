#include "core/store/markers/marker_query.h"

#include "core/layer/name.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>

#define SELECT_FACTS                                                                               \
    "SELECT m.number, layer, id, group_name, search_text, targets, x, y, min_distance,"            \
    " max_distance, m.west, m.south, m.east, m.north FROM"
#define BOX_TOUCHES_AREA " WHERE b.east >= ? AND b.north >= ? AND b.west <= ? AND b.south <= ?"
#define CURSOR_CODING sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum {
    CROWD = 10000
};

/* A place in the listing's order. Cursors are its bytes. */
struct rank {
    double distance;
    char layer[NAME_LENGTH_MAX + 1];
    char id[MARKER_TEXT_MAX + 1];
};

struct hit {
    struct rank rank;
    double bearing;
    struct marker *live; /* a reference, or NULL and then */
    int64_t number;      /* its row */
};

/* Keeps the first `limit + 1` matches, in a list that is cut back whenever it has doubled. */
struct search {
    const struct marker_query *query;
    int64_t world;
    char *text;
    struct rank after, last;
    bool is_full; /* `last` is set, and nothing behind it matters */
    LIST(struct hit) hits;
};

static int compare_to_rank(double distance, const char *layer, const char *id,
                           const struct rank *rank)
{
    if (distance != rank->distance)
        return distance < rank->distance ? -1 : 1;
    int order = strcmp(layer, rank->layer);
    return order ? order : strcmp(id, rank->id);
}

static int compare_hits(const void *a, const void *b)
{
    const struct rank *first = a;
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

static bool matches(const struct search *search, const struct marker_facts *facts)
{
    const struct marker_query *query = search->query;
    return query->includes_layer(query->context, facts->layer) &&
           (!query->has_area || touches(facts->box, query->area)) &&
           (!query->group || text_equal(query->group, facts->group)) &&
           (!query->target || facts->targets & query->target) &&
           (!search->text || strstr(facts->search_text, search->text));
}

/* Returns whether it is a hit. */
static bool consider(struct search *search, const struct marker_facts *facts, struct marker *live,
                     int64_t number)
{
    const struct marker_query *query = search->query;
    double east = facts->x - query->origin_x, north = facts->y - query->origin_y;
    double distance = query->has_origin ? hypot(east, north) : 0;
    if (!matches(search, facts) ||
        (query->has_origin && (distance < facts->min_distance || distance > facts->max_distance)) ||
        compare_to_rank(distance, facts->layer, facts->id, &search->after) <= 0 ||
        (search->is_full && compare_to_rank(distance, facts->layer, facts->id, &search->last) >= 0))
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

static void consider_live(void *context, int64_t world, struct marker *marker)
{
    struct search *search = context;
    if (world == search->world)
        consider(search, &marker->facts, marker, 0);
}

static bool consider_row(struct search *search, sqlite3_stmt *row)
{
    struct marker_facts facts = {
        .layer = db_text(row, 1),
        .id = db_text(row, 2),
        .group = db_text(row, 3),
        .search_text = db_text(row, 4),
        .targets = sqlite3_column_int(row, 5),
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
        DB_REAL(area.south), DB_REAL(area.east), DB_REAL(area.north), DB_INT(CROWD));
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
                 DB_INT(search->world));
    while (db_row(db, rows))
        consider_row(search, rows);
}

/* Without an origin, rows come in the listing's order, and the first page of them is enough. */
static void search_layers(struct db *db, struct search *search)
{
    const struct marker_query *query = search->query;
    const struct rank *start = query->has_origin ? &(struct rank){0} : &search->after;
    size_t wanted = query->has_origin ? SIZE_MAX : query->limit + 1;
    sqlite3_stmt *layers =
        db_query(db, "SELECT name FROM layers WHERE world = ? AND name >= ? ORDER BY name",
                 DB_INT(search->world), DB_TEXT(start->layer));
    while (wanted && db_row(db, layers)) {
        const char *layer = db_text(layers, 0);
        if (!query->includes_layer(query->context, layer))
            continue;
        sqlite3_stmt *rows = db_query(
            db, SELECT_FACTS " markers m WHERE world = ? AND layer = ? AND id > ? ORDER BY id",
            DB_INT(search->world), DB_TEXT(layer),
            DB_TEXT(text_equal(layer, start->layer) ? start->id : ""));
        while (wanted && db_row(db, rows))
            wanted -= consider_row(search, rows);
    }
}

static void append_cursor(struct buffer *json, const struct rank *rank)
{
    char *plain = text_format("%a %s %s", rank->distance, rank->layer, rank->id);
    char cursor[2 * sizeof *rank + 64];
    sodium_bin2base64(cursor, sizeof cursor, (unsigned char *)plain, strlen(plain), CURSOR_CODING);
    buffer_printf(json, "\"%s\"", cursor);
    free(plain);
}

static bool parse_cursor(const char *cursor, struct rank *rank)
{
    char plain[sizeof *rank + 32] = "", *rest;
    if (sodium_base642bin((unsigned char *)plain, sizeof plain - 1, cursor, strlen(cursor), NULL,
                          NULL, NULL, CURSOR_CODING) != 0)
        return false;
    rank->distance = strtod(plain, &rest);
    return rank->distance >= 0 && sscanf(rest, " %64s%*1[ ]%256[^\n]", rank->layer, rank->id) == 2;
}

static void append_hit(struct db *db, const struct search *search, const struct hit *hit,
                       struct buffer *json)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT json FROM markers WHERE number = ?", DB_INT(hit->number));
    if (hit->live)
        buffer_append_text(json, hit->live->json);
    else if (db_row(db, row))
        buffer_append_text(json, db_text(row, 0));
    if (search->query->has_origin) {
        json->size--; /* reopens the object */
        buffer_printf(json, ",\"distance\":%.15g,\"bearing\":%.15g}", hit->rank.distance,
                      hit->bearing);
    }
}

static void append_page(struct db *db, const struct search *search, struct buffer *json)
{
    const struct hit *hits = search->hits.items;
    size_t count = 0;
    buffer_append_text(json, "{\"markers\":[");
    for (; count < search->hits.count && count < search->query->limit &&
           json->size < MARKER_PAGE_BYTES;
         count++) {
        buffer_append_text(json, count ? "," : "");
        append_hit(db, search, &hits[count], json);
    }
    buffer_append_text(json, "],\"next\":");
    if (count && count < search->hits.count)
        append_cursor(json, &hits[count - 1].rank);
    else
        buffer_append_text(json, "null");
    buffer_append_text(json, "}");
}

void markers_query(struct db *db, struct live_markers *live, int64_t world,
                   const struct marker_query *query, struct buffer *json)
{
    struct search search = {.query = query, .world = world};
    if (query->cursor && !parse_cursor(query->cursor, &search.after)) {
        (void)db_fail(db, FAULT_INVALID, "`cursor` is not the \"next\" of a listing");
        return;
    }
    search.text = query->text ? text_fold(query->text) : NULL;
    live_markers_visit(live, consider_live, &search);
    if (query->has_area && !is_crowded(db, query->area))
        search_area(db, &search);
    else
        search_layers(db, &search);
    cut_back(&search);
    append_page(db, &search, json);
    list_each (hit, &search.hits)
        marker_release(hit->live);
    free(search.hits.items);
    free(search.text);
}
