/* The present is checked whole. Then each moment, from the newest, is checked where it differs from
 * the one after it, so the cost follows the size of history and not the number of moments. */
#include "core/store/check/layer_check.h"

#include "core/store/geometry/reading.h"
#include "core/store/history/moments.h"
#include "core/store/layers.h"
#include "core/store/pages/versions.h"
#include "core/store/sources/records.h"

#include <inttypes.h>

struct layer_check {
    struct db *db;
    bool repairs;
    struct check_report *report;
    struct page_codec *codec;
    struct content encoded;
    struct season season;            /* at the moment being checked */
    struct layer layer;              /* likewise */
    page_keys levels[LEVEL_MAX + 1]; /* the pages to check */
    page_keys repaired;              /* which the moment before has to check too */
    int64_t chunks;                  /* as counted */
    pixel stored[PAGE_PIXELS], right[PAGE_PIXELS];
    struct page_geometry stored_geometry, right_geometry;
};

static void note_layer(struct layer_check *check, int64_t *count, const char *error)
{
    char *moment =
        check->season.moment ? text_format(", moment %" PRId64, check->season.moment) : NULL;
    check_report_note(check->report, count,
                      text_format("map %s, season \"%s\"%s, layer %s: %s", check->season.map.text,
                                  check->season.content_key, moment ? moment : "",
                                  check->layer.name.text, error));
    free(moment);
}

/* Notes a wrong page, and stores `right` in its place if it is to be repaired. */
static void note_page(struct layer_check *check, int64_t *count, page_key key, const char *error,
                      struct image right, const struct page_geometry *geometry)
{
    struct area area = window_footprint(page_key_window(key));
    char *message =
        text_format("the page of level %d at pixels %d,%d,%d,%d %s", page_key_level(key), area.west,
                    area.south, area.east, area.north, error);
    note_layer(check, count, message);
    free(message);
    if (!check->repairs)
        return;
    content_encode(check->codec, key, right.pixels, geometry, &check->encoded);
    page_store(check->db, &check->season, key, &check->encoded, page_chunks(key, right));
    *list_add(&check->repaired) = key;
}

struct loaded_page {
    struct page_name name;
    struct image image; /* blank if it is absent or damaged */
    bool is_damaged;
    bool has_damaged_geometry; /* That is then flat. */
};

static struct loaded_page load(struct layer_check *check, page_key key)
{
    struct loaded_page page = {page_find(check->db, check->season.moment, key),
                               .image = {page_key_window(key).area, check->stored, PAGE_SIDE}};
    image_erase(page.image);
    page.is_damaged =
        page.name.chunks && !page_try_read(check->db, check->codec, key, page.name, page.image);
    page_geometry_clear(&check->stored_geometry);
    page.has_damaged_geometry =
        !page.is_damaged && !geometry_try_read(check->db, check->codec, key, page.name,
                                               HEIGHTS_AND_BLOCKS, &check->stored_geometry);
    return page;
}

static void check_finest(struct layer_check *check, page_key key)
{
    struct loaded_page page = load(check, key);
    if (page.is_damaged || page.has_damaged_geometry) {
        note_page(check, &check->report->lost_pages, key,
                  page.is_damaged ? "is damaged" : "has damaged heights or blocks", page.image,
                  &check->stored_geometry);
        if (check->repairs && !check->season.moment)
            sources_read_again(check->db, check->season.id);
    } else if (page_chunks(key, page.image) != page.name.chunks)
        note_page(check, &check->report->derived_errors, key,
                  "is listed with other chunks than it has", page.image, &check->stored_geometry);
}

static void check_coarse(struct layer_check *check, page_key key)
{
    struct image right = {page_key_window(key).area, check->right, PAGE_SIDE};
    image_erase(right);
    page_geometry_clear(&check->right_geometry);
    for (int quarter = 0; quarter < 4; quarter++) {
        struct loaded_page child = load(check, page_key_child(key, quarter));
        /* Damage has been reported, and nothing is known of this page then. */
        if (child.is_damaged || child.has_damaged_geometry)
            return;
        page_geometry_reduce(&check->right_geometry, &check->stored_geometry,
                             page_key_child(key, quarter));
        image_reduce(check->layer.reduce, image_crop(right, area_cells(child.image.area, 1)),
                     child.image);
    }
    struct loaded_page page = load(check, key);
    bool differs =
        memcmp(check->stored, check->right, sizeof check->stored) != 0 ||
        !page_geometries_equal(&check->stored_geometry, &check->right_geometry, ALL_CHUNKS);
    const char *error = page.is_damaged || page.has_damaged_geometry ? "is damaged"
                        : !differs                                   ? NULL
                        : !page.name.chunks                          ? "is missing"
                        : check->layer.rebuild_after                 ? NULL
                                                                     : "disagrees with level 0";
    if (error)
        note_page(check, &check->report->derived_errors, key, error, right, &check->right_geometry);
}

static void add_key(struct layer_check *check, page_key key)
{
    *list_add(&check->levels[page_key_level(key)]) = key;
}

static int compare_keys(const void *a, const void *b)
{
    page_key first = *(const page_key *)a, second = *(const page_key *)b;
    return (first > second) - (first < second);
}

static int count_chunks(struct layer_check *check, int64_t moment, page_key key)
{
    return __builtin_popcount(page_find(check->db, moment, key).chunks);
}

/* Checks the listed pages and all above them, and empties the lists. Returns whether there were
 * any. */
static bool check_pages(struct layer_check *check)
{
    bool has_any = false;
    for (int level = 0; level <= LEVEL_MAX; level++) {
        page_keys *keys = &check->levels[level];
        list_sort(keys, compare_keys);
        list_each (key, keys) {
            if (key > keys->items && *key == key[-1])
                continue;
            (level ? check_coarse : check_finest)(check, *key);
            if (level < LEVEL_MAX)
                add_key(check, page_key_parent(*key));
            if (!level)
                check->chunks +=
                    count_chunks(check, check->season.moment, *key) -
                    (check->season.moment ? count_chunks(check, check->season.next_moment, *key)
                                          : 0);
            has_any = true;
        }
        keys->count = 0;
    }
    return has_any;
}

static void check_extent(struct layer_check *check, struct area bounds)
{
    struct layer *layer = &check->layer;
    if (layer->chunks == check->chunks && !memcmp(&layer->bounds, &bounds, sizeof bounds))
        return;
    note_layer(check, &check->report->derived_errors,
               "its count of chunks or its bounds disagree with level 0");
    layer->chunks = check->chunks;
    layer->bounds = bounds;
    if (check->repairs)
        layer_save_extent(check->db, layer);
}

static int compare_edits(const void *a, const void *b)
{
    return compare_keys(&((const struct page_edit *)a)->moment,
                        &((const struct page_edit *)b)->moment);
}

static void check_moments(struct layer_check *check, const moment_list *moments, struct area bounds)
{
    struct layer present = check->layer;
    page_edits edits = {0};
    pages_list_edits(check->db, present.id, &edits);
    list_sort(&edits, compare_edits);
    for (size_t i = moments->count; i-- > 0;) {
        season_go_to(check->db, &check->season, moments->items[i].id);
        check->layer = layer_find(check->db, &check->season, present.name.text);
        check->layer.id = present.id;
        for (; edits.count && edits.items[edits.count - 1].moment >= check->season.moment;
             edits.count--)
            add_key(check, edits.items[edits.count - 1].key);
        for (; check->repaired.count; check->repaired.count--)
            add_key(check, check->repaired.items[check->repaired.count - 1]);
        if (check_pages(check))
            bounds = pages_measure(check->db, &check->layer);
        check_extent(check, bounds);
    }
    free(edits.items);
}

static void check_layer(struct layer_check *check, const moment_list *moments)
{
    int64_t id = check->layer.id;
    page_key key = page_key_first(id, LEVEL_MAX) - 1;
    for (; (key = pages_first_key(check->db, key + 1, page_key_first(id, -1)));
         check->report->pages++)
        add_key(check, key);
    check->chunks = 0;
    check->repaired.count = 0;
    check_pages(check);
    struct area bounds = pages_measure(check->db, &check->layer);
    check_extent(check, bounds);
    check_moments(check, moments, bounds);
}

void season_check_layers(struct db *db, const struct season *season, bool repairs,
                         struct check_report *report)
{
    struct layer_check *check = NEW(struct layer_check);
    check->db = db;
    check->repairs = repairs;
    check->report = report;
    check->codec = page_codec_new();
    moment_list moments = {0};
    moments_list(db, season->id, &moments);
    report->moments += (int64_t)moments.count;
    layer_rows layers = {0};
    layers_list_with_deleted(db, season, &layers);
    list_each (layer, &layers) {
        report->layers++;
        check->season = *season;
        check->layer = *layer;
        check_layer(check, &moments);
    }
    for (int level = 0; level <= LEVEL_MAX; level++)
        free(check->levels[level].items);
    free(check->repaired.items);
    free(layers.items);
    free(moments.items);
    content_clear(&check->encoded);
    page_geometry_clear(&check->stored_geometry);
    page_geometry_clear(&check->right_geometry);
    page_codec_free(check->codec);
    free(check);
}
