/* DELETE /markers deletes by a filter. A worker finds a page of markers and the writer removes it,
 * in turns, so that the writer never searches and other writes get through. */
#include "core/store/markers/markers.h"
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

static call_step find_next_page;

static void clear_deletion(void *state)
{
    struct deletion *deletion = state;
    marker_filter_clear(&deletion->query);
    marker_page_clear(&deletion->page);
}

/* Each read and write of the call looks up the map's world afresh. */
static bool expect_first_season(struct call *call, struct db *db)
{
    struct deletion *deletion = call->state;
    if (!deletion->first_season)
        deletion->first_season = call->season.id;
    return call->season.id == deletion->first_season ||
           db_fail(db, FAULT_CONFLICT, "the map has meanwhile switched to content key \"%s\"",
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

static bool finish_page(struct call *call, struct fault *err)
{
    struct deletion *deletion = call->state;
    deletion->deleted += deletion->deleted_of_page;
    if (!deletion->page.has_more) {
        reply_json_take(&call->request, MHD_HTTP_OK,
                        json_pack("{s:I}", "changed", (json_int_t)deletion->deleted));
        return true;
    }
    deletion->query.after = deletion->page.markers.items[deletion->page.markers.count - 1].rank;
    marker_page_clear(&deletion->page);
    return find_next_page(call, err);
}

static bool write_page(struct call *call, struct fault *err)
{
    (void)err;
    const struct deletion *deletion = call->state;
    call->write_estimate = (micros)deletion->page.markers.count * WRITE_TIME_PER_MARKER;
    return call_write(call, remove_page, finish_page);
}

static bool find_next_page(struct call *call, struct fault *err)
{
    if (call->service->is_stopping)
        return fail(err, FAULT_BUSY, "chunkmap is stopping; repeat the request to finish it");
    return call_read_as(READ_SEARCHES, call, read_page, write_page, err);
}

bool delete_markers(struct call *call, struct fault *err)
{
    if (!parameter(call, "area"))
        return fail(err, FAULT_INVALID, "`area` is required; area=all deletes everywhere");
    struct deletion *deletion = CALL_STATE(call, struct deletion, clear_deletion);
    if (!marker_filter_parse(call, &deletion->query, err))
        return false;
    deletion->query.limit = PAGE_MARKERS;
    return find_next_page(call, err);
}
