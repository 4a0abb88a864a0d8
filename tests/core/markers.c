#include "core/store/markers/markers.h"
#include "core/store/markers/marker_query.h"
#include "core/store/reader.h"
#include "tests/support/rig.h"

static struct world current_world(struct txn *txn)
{
    struct world world;
    ck_assert(world_current(txn->db, RIG_MAP, &world));
    return world;
}

static void apply_put(void *marker, struct txn *txn)
{
    struct world world = current_world(txn);
    marker_put(txn, &world, marker);
}

static void put_marker(const struct rig *rig, const char *layer, const char *id, bool is_live)
{
    struct fault err;
    json_t *fields = json_pack("{s:s, s:s, s:i, s:i, s:o*}", "layer", layer, "id", id, "x", 0, "y",
                               0, "ttl", is_live ? json_integer(600) : NULL);
    struct marker *marker = marker_new(fields, &err);
    expect(marker && writer_run(rig->store->writer, apply_put, marker, &err), "%s", err.message);
    marker_release(marker);
    json_decref(fields);
}

static size_t count_listed(const struct rig *rig,
                           bool (*includes_layer)(const void *, const char *))
{
    struct fault err;
    struct world world;
    struct marker_page page = {0};
    struct reader *reader = must(reader_open(rig->store->path, &err));
    ck_assert(world_current(reader->db, RIG_MAP, &world));
    markers_query(reader->db, rig->store->live_markers, world.id,
                  &(struct marker_query){includes_layer, rig, .limit = 10000}, &page);
    size_t count = page.markers.count;
    marker_page_clear(&page);
    reader_close(reader);
    return count;
}

static bool include_after_a_write(const void *rig, const char *layer)
{
    put_marker(rig, layer, "meanwhile", true);
    return true;
}

/* The write would wait for ever for a lock that the listing held. */
TEST(a_listing_of_live_markers_holds_up_no_write)
{
    struct rig *rig = rig_start((struct rig_options){0});
    put_marker(rig, "world", "first", true);
    ck_assert_uint_eq(count_listed(rig, include_after_a_write), 1);
}
