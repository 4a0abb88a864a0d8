/* GET /changes: the chunks that differ between two times. */
#include "core/geo/extent_json.h"
#include "core/store/history/difference.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

#include <inttypes.h>

struct changes_call {
    struct extent area;
    page_key after;
};

static void send_difference(struct call *call, const struct difference *difference)
{
    json_t *areas = json_array();
    list_each (area, &difference->areas)
        json_append_take(&areas, json_extent(area_to_extent(*area, call->season.scale)));
    json_t *next = difference->next ? json_sprintf("%" PRId64, difference->next) : json_null();
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:I, s:o, s:o}", "chunks", (json_int_t)difference->chunks, "areas",
                              areas, "next", next));
}

static void read_changes(struct call *call, struct reader *reader)
{
    const struct changes_call *state = call->state;
    struct season earlier = call->season;
    struct moment since;
    if (!moment_find(reader->db, &earlier, parameter(call, "since"), &since))
        return;
    season_go_to(reader->db, &earlier, since.id);
    struct difference_query query = {{&earlier, &call->season},
                                     &call->layers,
                                     extent_to_area(state->area, call->season.scale),
                                     state->after};
    struct difference difference = {0};
    difference_find(reader, &query, &difference);
    if (db_ok(reader->db))
        send_difference(call, &difference);
    free(difference.areas.items);
}

bool get_changes(struct call *call, struct fault *err)
{
    struct changes_call *state = CALL_STATE(call, struct changes_call, NULL);
    const char *cursor = parameter(call, "cursor");
    if (!access_check_past(call, err) || !parameter_require(call, "since", err) ||
        !parameter_area(call, &state->area, err))
        return false;
    if (cursor && *cursor &&
        !(text_to_integer(cursor, &state->after) && state->after == page_key_in(0, state->after)))
        return fail(err, FAULT_INVALID, "`cursor` is not the \"next\" of a listing");
    return call_read_as(READ_SEARCHES, call, read_changes, NULL, err);
}
