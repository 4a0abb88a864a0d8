/* GET /changes: the chunks that differ between two times. */
#include "core/geo/extent_json.h"
#include "core/players/witnesses.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

#include <inttypes.h>

struct changes_call {
    struct extent area;
    page_key after;
    bool lists_players;
};

static json_t *describe_witnesses(struct reader *reader, const struct difference_query *query)
{
    text_list ids = {0};
    witnesses_list(reader, query, &ids);
    json_t *described = json_array();
    list_each (id, &ids)
        json_append_take(&described, json_mended_string(*id));
    text_list_clear(&ids);
    return described;
}

static void send_difference(struct call *call, const struct difference *difference, json_t *players)
{
    json_t *areas = json_array();
    list_each (area, &difference->areas)
        json_append_take(&areas, json_extent(area_to_extent(*area, call->season.scale)));
    json_t *next = difference->next ? json_sprintf("%" PRId64, difference->next) : json_null();
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:I, s:o, s:o, s:O*}", "chunks", (json_int_t)difference->chunks,
                              "areas", areas, "next", next, "players", players));
}

static void read_changes(struct call *call, struct reader *reader)
{
    const struct changes_call *state = call->state;
    struct season earlier = call->season;
    struct moment since;
    if (!moment_find(reader->db, &earlier, parameter(call, "since"), &since) ||
        !access_check_since(call, since.id, &reader->db->fault))
        return;
    season_go_to(reader->db, &earlier, since.id);
    struct difference_query query = {{&earlier, &call->season},
                                     &call->layers,
                                     extent_to_area(state->area, call->season.scale),
                                     state->after};
    struct difference difference = {0};
    difference_find(reader, &query, &difference);
    json_t *players = state->lists_players ? describe_witnesses(reader, &query) : NULL;
    if (db_ok(reader->db))
        send_difference(call, &difference, players);
    json_decref(players);
    free(difference.areas.items);
}

bool get_changes(struct call *call, struct fault *err)
{
    struct changes_call *state = CALL_STATE(call, struct changes_call, NULL);
    const char *cursor = parameter(call, "cursor");
    if (!access_check_past(call, err) || !parameter_require(call, "since", err) ||
        !parameter_area(call, &state->area, err) ||
        !parameter_either(call, "who", "0", "1", &state->lists_players, err))
        return false;
    if (state->lists_players && !access_is_admin(call))
        return fail(err, call->token ? FAULT_FORBIDDEN : FAULT_UNIDENTIFIED,
                    "who=1 needs the admin token");
    if (cursor && *cursor &&
        !(text_to_integer(cursor, &state->after) && state->after == page_key_in(0, state->after)))
        return fail(err, FAULT_INVALID, "`cursor` is not the \"next\" of a listing");
    return call_read_as(READ_SEARCHES, call, read_changes, NULL, err);
}
