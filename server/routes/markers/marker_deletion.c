/* DELETE /markers deletes by a filter. A worker finds a page of markers and the writer removes it,
 * in turns, so that the writer never searches and other writes get through. */
#include "core/store/markers/markers.h"
#include "server/routes/dispatch/batches.h"
#include "server/routes/markers/marker_filter.h"

enum {
    PAGE_MARKERS = 1000
};

struct deletion {
    struct marker_query query;
    struct marker_page page;
    int64_t first_season;
    size_t deleted, deleted_of_page;
};

static void clear_deletion(void *state)
{
    struct deletion *deletion = state;
    marker_filter_clear(&deletion->query);
    marker_page_clear(&deletion->page);
}

/* Each read and write of the call looks up the map's season afresh. */
static bool expect_first_season(struct call *call, struct db *db)
{
    struct deletion *deletion = call->state;
    if (!deletion->first_season)
        deletion->first_season = call->season.id;
    return call->season.id == deletion->first_season ||
           db_fail(db, FAULT_CONFLICT, "the map has meanwhile switched to season \"%s\"",
                   call->season.content_key);
}

static void read_page(struct call *call, struct reader *reader)
{
    struct deletion *deletion = call->state;
    if (expect_first_season(call, reader->db))
        markers_query(reader->db, call->service->store->live_markers, &call->season,
                      &deletion->query, &deletion->page);
}

/* A marker may have changed since the page was read, so the filter is applied again. */
static void remove_page(struct call *call, struct txn *txn)
{
    struct deletion *deletion = call->state;
    deletion->deleted_of_page = 0;
    if (!expect_first_season(call, txn->db))
        return;
    list_each (listed, &deletion->page.markers) {
        const struct marker_rank *rank = &listed->rank;
        struct marker *marker = marker_find_for_writing(txn, &call->season, rank->layer, rank->id);
        if (marker && marker_query_matches(&deletion->query, marker)) {
            marker_remove_found(txn, &call->season, marker);
            deletion->deleted_of_page++;
        }
        marker_release(marker);
    }
}

static bool advance_page(struct call *call)
{
    struct deletion *deletion = call->state;
    deletion->deleted += deletion->deleted_of_page;
    if (!deletion->page.has_more)
        return false;
    deletion->query.after = deletion->page.markers.items[deletion->page.markers.count - 1].rank;
    marker_page_clear(&deletion->page);
    return true;
}

static bool write_page(struct call *call, struct fault *err)
{
    const struct deletion *deletion = call->state;
    call->write.estimate = (micros)deletion->page.markers.count * WRITE_TIME_PER_MARKER;
    return batches_write(call, err);
}

static bool find_page(struct call *call, struct fault *err)
{
    return call_read_as(READ_SEARCHES, call, read_page, write_page, err);
}

static bool reply_deleted(struct call *call, struct fault *err)
{
    (void)err;
    return reply_changed(call, (int64_t)((struct deletion *)call->state)->deleted);
}

static const struct batches pages = {find_page, remove_page, advance_page, reply_deleted};

bool delete_markers(struct call *call, struct fault *err)
{
    if (!parameter(call, "area"))
        return fail(err, FAULT_INVALID, "`area` is required; area=all deletes everywhere");
    struct deletion *deletion = CALL_STATE(call, struct deletion, clear_deletion);
    if (!marker_filter_parse(call, &deletion->query, err))
        return false;
    deletion->query.limit = PAGE_MARKERS;
    deletion->query.ignores_masks = true;
    return batches_start(call, &pages, err);
}
