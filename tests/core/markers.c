#include "core/store/markers/markers.h"
#include "core/store/markers/marker_query.h"
#include "core/store/reader.h"
#include "tests/support/store/rig.h"

static struct season current_season(struct txn *txn)
{
    struct season season;
    ck_assert(season_current(txn->db, RIG_MAP, &season));
    return season;
}

static void apply_puts(void *markers, struct txn *txn)
{
    struct season season = current_season(txn);
    list_each (marker, (marker_list *)markers)
        marker_put(txn, &season, *marker);
}

static void put_markers(const struct rig *rig, const char *layer, const char *prefix, int count,
                        bool are_live)
{
    struct fault err;
    marker_list markers = {0};
    for (int i = 0; i < count; i++) {
        json_t *fields =
            json_pack("{s:s, s:s, s:i, s:i, s:o*}", "layer", layer, "id", text("%s%d", prefix, i),
                      "x", 0, "y", 0, "ttl", are_live ? json_integer(600) : NULL);
        *list_add(&markers) = must(marker_new(fields, &err));
        json_decref(fields);
    }
    expect(writer_run(rig->store->writer, apply_puts, &markers, &err), "%s", err.message);
    marker_list_clear(&markers);
}

static size_t count_listed(const struct rig *rig,
                           bool (*includes_layer)(const void *, const char *))
{
    struct fault err;
    struct season season;
    struct marker_page page = {0};
    struct reader *reader = must(reader_open(rig->store->path, &err));
    ck_assert(season_current(reader->db, RIG_MAP, &season));
    markers_query(reader->db, rig->store->live_markers, &(struct season){.id = season.id},
                  &(struct marker_query){includes_layer, rig, .limit = 10000}, &page);
    size_t count = page.markers.count;
    marker_page_clear(&page);
    reader_close(reader);
    return count;
}

static bool include_after_a_write(const void *rig, const char *layer)
{
    put_markers(rig, layer, "meanwhile", 1, true);
    return true;
}

static bool include_all(const void *context, const char *layer)
{
    (void)context, (void)layer;
    return true;
}

/* The write would wait for ever for a lock that the listing held. */
TEST(a_listing_of_live_markers_holds_up_no_write)
{
    struct rig *rig = rig_start((struct rig_options){0});
    put_markers(rig, "world", "first", 1, true);
    ck_assert_uint_eq(count_listed(rig, include_after_a_write), 1);
}

static void clear_team(void *has_more, struct txn *txn)
{
    struct season season = current_season(txn);
    *(bool *)has_more = markers_clear_layer(txn, &season, "team");
}

static void count_removals(void *count, const change_list *changes)
{
    list_each (change, changes)
        *(int *)count += change->kind == CHANGE_MARKER_REMOVED;
}

TEST(clearing_a_layer_frees_and_announces_its_markers_of_both_kinds)
{
    static int removals;
    struct rig *rig = rig_start((struct rig_options){0});
    put_markers(rig, "team", "lasting", 1500, false);
    put_markers(rig, "team", "live", 10, true);
    put_markers(rig, "world", "lasting", 1, false);
    put_markers(rig, "world", "live", 1, true);
    writer_listen(rig->store->writer, count_removals, &removals);

    int transactions = 0;
    for (bool has_more = true; has_more; transactions++)
        ck_assert(writer_run(rig->store->writer, clear_team, &has_more, &(struct fault){0}));
    ck_assert_int_eq(transactions, 2);
    ck_assert_int_eq(removals, 1510);
    ck_assert_uint_eq(count_listed(rig, include_all), 2);
    ck_assert_int_eq(live_markers_usage(rig->store->live_markers, RIG_MAP).markers, 1);
}
