#include "core/store/check/check.h"

#include "core/image/reduce.h"
#include "core/marker/marker.h"
#include "core/store/catalog.h"
#include "core/store/pages/pages.h"
#include "core/store/sources/records.h"

#include <inttypes.h>

enum {
    FINDINGS_MAX = 20
};

struct audit {
    struct db *db;
    bool repairs;
    struct verdict *verdict;
    struct page_codec *codec;
    struct buffer encoded;
    /* Of the layer being walked. */
    const struct world *world;
    const struct layer *layer;
    struct layer measured;
    pixel right[LEVEL_MAX + 1][PAGE_PIXELS], stored[PAGE_PIXELS];
};

static void note_take(struct audit *audit, int64_t *count, char *finding)
{
    (*count)++;
    if (audit->verdict->findings.count < FINDINGS_MAX)
        *list_add(&audit->verdict->findings) = finding;
    else
        free(finding);
}

static void note_layer(struct audit *audit, int64_t *count, const char *finding)
{
    note_take(audit, count,
              text_format("map %s, content key \"%s\", layer %s: %s", audit->world->map.text,
                          audit->world->content_key, audit->layer->name.text, finding));
}

static void note_page(struct audit *audit, int64_t *count, page_key key, const char *fault)
{
    struct area area = window_footprint(page_key_window(key));
    char *finding =
        text_format("the page of level %d at pixels %d,%d,%d,%d %s", page_key_level(key), area.west,
                    area.south, area.east, area.north, fault);
    note_layer(audit, count, finding);
    free(finding);
}

enum page_state {
    PAGE_ABSENT,
    PAGE_SOUND,
    PAGE_DAMAGED
};

/* Blank unless it is sound. */
static enum page_state load(struct audit *audit, page_key key, struct image page)
{
    image_erase(page);
    sqlite3_stmt *row = db_query(audit->db, "SELECT data FROM pages WHERE key = ?", DB_INT(key));
    if (!db_row(audit->db, row))
        return PAGE_ABSENT;
    audit->verdict->pages++;
    const void *bytes = sqlite3_column_blob(row, 0);
    return page_decode(audit->codec, key, bytes, sqlite3_column_bytes(row, 0), page) ? PAGE_SOUND
                                                                                     : PAGE_DAMAGED;
}

static void put_right(struct audit *audit, page_key key, struct image page)
{
    if (!audit->repairs)
        return;
    page_encode(audit->codec, key, page.pixels, &audit->encoded);
    page_store(audit->db, key, &audit->encoded);
}

static void audit_finest(struct audit *audit, page_key key, struct image page)
{
    if (load(audit, key, page) == PAGE_DAMAGED) {
        note_page(audit, &audit->verdict->lost_pages, key, "is damaged");
        put_right(audit, key, page);
        if (audit->repairs)
            sources_read_again(audit->db, audit->world->id);
    }
    struct area chunks = area_cells(page.area, CHUNK_SHIFT);
    for (int32_t y = chunks.south; y < chunks.north; y++)
        for (int32_t x = chunks.west; x < chunks.east; x++) {
            struct area chunk = area_of_cell(x, y, CHUNK_SHIFT);
            if (image_is_blank(image_crop(page, chunk)))
                continue;
            audit->measured.chunks++;
            audit->measured.bounds = area_unite(audit->measured.bounds, chunk);
        }
}

/* Whether the page, or any finer one under it, is stored. */
static bool has_pages_under(struct audit *audit, page_key key)
{
    page_key last = key;
    for (int level = page_key_level(key); level >= 0; level--) {
        if (db_run(audit->db, "SELECT 1 FROM pages WHERE key BETWEEN ? AND ? LIMIT 1", DB_INT(key),
                   DB_INT(last)))
            return true;
        if (level) {
            key = page_key_child(key, 0);
            last = page_key_child(last, 3);
        }
    }
    return false;
}

/* Returns the page as level 0 says it should be. */
static struct image audit_page(struct audit *audit, page_key key)
{
    struct window window = page_key_window(key);
    struct image right = {window.area, audit->right[window.level], PAGE_SIDE};
    if (window.level == 0) {
        audit_finest(audit, key, right);
        return right;
    }
    image_erase(right);
    for (int quarter = 0; quarter < 4; quarter++)
        if (has_pages_under(audit, page_key_child(key, quarter))) {
            struct image child = audit_page(audit, page_key_child(key, quarter));
            image_reduce(image_crop(right, area_cells(child.area, 1)), child);
        }
    enum page_state state = load(audit, key, (struct image){window.area, audit->stored, PAGE_SIDE});
    if (state == PAGE_DAMAGED || memcmp(audit->stored, right.pixels, sizeof audit->stored) != 0) {
        static const char *const faults[] = {"is missing", "disagrees with level 0", "is damaged"};
        note_page(audit, &audit->verdict->derived_faults, key, faults[state]);
        put_right(audit, key, right);
    }
    return right;
}

static void audit_layer(struct audit *audit, const struct layer *layer)
{
    audit->verdict->layers++;
    audit->layer = layer;
    audit->measured = (struct layer){0};
    page_key first = page_key_first(layer->id, LEVEL_MAX);
    for (page_key key = first; key < first + (1 << 2 * (PAGE_DEPTH - LEVEL_MAX)); key++)
        if (has_pages_under(audit, key))
            audit_page(audit, key);
    const struct layer *measured = &audit->measured;
    if (measured->chunks == layer->chunks &&
        !memcmp(&measured->bounds, &layer->bounds, sizeof layer->bounds))
        return;
    note_layer(audit, &audit->verdict->derived_faults,
               "its count of chunks or its bounds disagree with level 0");
    if (audit->repairs)
        layer_save_extent(audit->db, layer->id, measured->chunks, measured->bounds);
}

static void audit_map(struct audit *audit, const char *map)
{
    world_list worlds = {0};
    worlds_list(audit->db, map, &worlds);
    list_each (world, &worlds) {
        layer_rows layers = {0};
        layers_list(audit->db, world->id, &layers);
        audit->world = world;
        list_each (layer, &layers)
            audit_layer(audit, layer);
        free(layers.items);
    }
    free(worlds.items);
}

/* A later layer with that id would show them. */
static void audit_stray_pages(struct audit *audit)
{
#define STRAY_PAGES " FROM pages WHERE key >> ? NOT IN (SELECT id FROM layers)"
    int64_t count = db_run(audit->db, "SELECT count(*)" STRAY_PAGES, DB_INT(PAGE_PATH_BITS));
    if (!count)
        return;
    note_take(audit, &audit->verdict->derived_faults,
              text_format("%" PRId64 " pages belong to no layer", count));
    if (audit->repairs)
        db_run(audit->db, "DELETE" STRAY_PAGES, DB_INT(PAGE_PATH_BITS));
}

static void audit_markers(struct audit *audit)
{
    sqlite3_stmt *rows = db_prepare(audit->db, "SELECT json, layer, id FROM markers", NULL);
    for (; db_row(audit->db, rows); audit->verdict->markers++) {
        struct fault err;
        json_t *fields = json_parse(db_text(rows, 0), strlen(db_text(rows, 0)), &err);
        struct marker *marker = fields ? marker_new(fields, &err) : NULL;
        if (!marker)
            note_take(audit, &audit->verdict->other_faults,
                      text_format("marker \"%s\" of layer %s is damaged: %s", db_text(rows, 2),
                                  db_text(rows, 1), err.message));
        marker_release(marker);
        json_decref(fields);
    }
}

static void audit_sqlite(struct audit *audit)
{
    static const char *const checks[] = {
        "SELECT * FROM pragma_integrity_check",
        "SELECT rtreecheck('marker_boxes')",
        "SELECT 'a row of ' || \"table\" || ' belongs to nothing' FROM pragma_foreign_key_check",
    };
    for (size_t i = 0; i < COUNT(checks); i++)
        for (sqlite3_stmt *rows = db_prepare(audit->db, checks[i], NULL); db_row(audit->db, rows);)
            if (!text_equal(db_text(rows, 0), "ok"))
                note_take(audit, &audit->verdict->other_faults,
                          text_format("SQLite: %s", db_text(rows, 0)));
}

void store_verify(struct db *db, bool repairs, struct verdict *verdict)
{
    struct audit *audit = NEW(struct audit);
    audit->db = db;
    audit->verdict = verdict;
    audit->codec = page_codec_new();
    audit_sqlite(audit);
    /* Writing to a file that SQLite finds damaged could only make it worse. */
    audit->repairs = repairs && !verdict->other_faults;
    verdict->is_repaired = audit->repairs;
    audit_markers(audit);
    audit_stray_pages(audit);
    name_list maps = {0};
    maps_list(db, &maps);
    list_each (map, &maps)
        audit_map(audit, map->text);
    free(maps.items);
    buffer_clear(&audit->encoded);
    page_codec_free(audit->codec);
    free(audit);
}
