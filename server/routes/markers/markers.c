/* These routes read and write markers by their ids. */
#include "core/store/markers/markers.h"
#include "core/players/discovery.h"
#include "core/players/ownership.h"
#include "core/store/masks/masks.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/markers/game_position.h"
#include "server/routes/markers/waypoints.h"

#include <sodium.h>

struct marker_call {
    marker_list markers;
    bool is_new;
    bool is_masked; /* The reply to a patch would then tell the rest of the marker. */
};

static void clear_marker_call(void *state)
{
    marker_list_clear(&((struct marker_call *)state)->markers);
}

static void send_marker(struct call *call, unsigned status, const struct marker *marker)
{
    struct buffer json = {0};
    buffer_printf(&json, "%s\n", marker->json);
    reply_buffer_take(&call->request, status, "application/json", &json);
}

static void refuse_missing(const struct call *call, struct db *db)
{
    (void)db_fail(db, FAULT_NOT_FOUND, "layer \"%s\" has no marker \"%.300s\"",
                  call->layers.names[0].text, call->captures[0]);
}

static bool may_read(const void *call, const char *layer)
{
    return access_may_read(call, layer);
}

static struct marker *find_own_claim(const struct call *call, struct reader *reader,
                                     const char *layer, const char *id)
{
    struct marker *marker =
        marker_find(reader->db, call->service->store->live_markers, &call->season, layer, id);
    if (claim_is_owned(marker, may_read, call))
        return marker;
    marker_release(marker);
    return NULL;
}

/* Any other marker of a layer that the caller may not read is refused as that layer is. */
static void read_marker(struct call *call, struct reader *reader)
{
    struct live_markers *live = call->service->store->live_markers;
    const char *layer = call->layers.names[0].text, *id = call->captures[0];
    struct explorers explorers = {&call->season, may_read, call, .live = live};
    struct fault refusal;
    bool is_readable = access_check_markers(call, layer, &refusal);
    struct marker *marker = is_readable ? marker_find(reader->db, live, &call->season, layer, id)
                                        : explorers_find(reader->db, &explorers, layer, id);
    if (!marker && !is_readable && text_equal(layer, CLAIMS_LAYER))
        marker = find_own_claim(call, reader, layer, id);
    if (marker)
        send_marker(call, MHD_HTTP_OK, marker);
    else if (is_readable)
        refuse_missing(call, reader->db);
    else
        (void)db_fail(reader->db, refusal.kind, "%s", refusal.message);
    explorers_clear(&explorers);
    marker_release(marker);
}

bool get_marker(struct call *call, struct fault *err)
{
    return name_layer(call, err) && call_read(call, read_marker, err);
}

/* Gives the marker the field from the URL, which must not contradict its own. */
static bool set_from_url(json_t *fields, const char *name, const char *text, struct fault *err)
{
    const json_t *own = json_object_get(fields, name);
    if (json_is_string(own))
        return text_equal(json_string_value(own), text) ||
               fail(err, FAULT_INVALID, "the marker's \"%s\" differs from the one in the URL",
                    name);
    if (own && !json_is_null(own))
        return fail(err, FAULT_INVALID, "the marker's \"%s\" must be a string", name);
    return json_object_set_new(fields, name, json_string(text)) == 0 ||
           fail(err, FAULT_INVALID, "the %s in the URL is not UTF-8", name);
}

/* Afterwards the marker says its layer, so that the one checked is the one written. */
static bool resolve_layer(struct call *call, json_t *fields, struct fault *err)
{
    if (!json_is_object(fields))
        return fail(err, FAULT_INVALID, "a marker must be a JSON object");
    const char *in_url = parameter(call, "layer");
    const json_t *own = json_object_get(fields, "layer");
    if ((in_url || !own || json_is_null(own)) &&
        !set_from_url(fields, "layer", in_url ? in_url : WORLD_LAYER, err))
        return false;
    const char *layer = json_string_value(json_object_get(fields, "layer"));
    return layer ? layer_list_add(&call->layers, layer, err) &&
                       game_position_convert(call->map, fields, err)
                 : fail(err, FAULT_INVALID, "the marker's \"layer\" must be a string");
}

bool name_marker_layer(struct call *call, struct fault *err)
{
    return resolve_layer(call, call->json, err);
}

static bool fail_at_marker(const struct call *call, size_t index, struct fault *err)
{
    const json_t *row = json_array_get(call->body.csv_rows, index);
    return row ? fail_at(err, "the CSV: row %lld", json_integer_value(row))
               : fail_at(err, "marker %zu", index);
}

bool name_marker_layers(struct call *call, struct fault *err)
{
    if (!json_is_array(call->json))
        return fail(err, FAULT_INVALID, "the body must be an array of markers");
    size_t index, count = json_array_size(call->json);
    if (count > (size_t)call->service->limits.batch_markers)
        return fail(
            err, FAULT_PAST_LIMIT,
            "this batch has %zu markers, and the limit is %d; send fewer at a time, or raise "
            "limits.batch_markers",
            count, call->service->limits.batch_markers);
    json_t *fields;
    json_array_foreach (call->json, index, fields)
        if (!resolve_layer(call, fields, err))
            return fail_at_marker(call, index, err);
    return true;
}

/* A source would never again update a marker that a client had taken over. */
static bool check_marker(const struct call *call, struct db *db, const struct marker *marker)
{
    const struct marker_facts *facts = &marker->facts;
    double radius = marker_circle_radius(marker), most = 2.0 * PIXEL_LIMIT * call->season.scale;
    if (radius > most)
        return db_fail(db, FAULT_PAST_LIMIT,
                       "the limit for a circle's radius is %.0f, the width of the largest world",
                       most);
    return !marker_is_sources(db, &call->season, facts->layer, facts->id) ||
           db_fail(db, FAULT_CONFLICT,
                   "the marker \"%s\" comes from the game's files, and follows them; change it in "
                   "the game, or add one with another id",
                   facts->id);
}

static void write_markers(struct call *call, struct txn *txn)
{
    struct marker_call *state = call->state;
    const struct limits *limits = &call->service->limits;
    struct live_budget budget = {call->write.sender->role == ROLE_ADMIN ? ""
                                                                        : call->write.sender->id,
                                 limits->token_live_markers, limits->live_markers};
    struct waypoint_counts before = waypoints_count(call, txn);
    list_each (marker, &state->markers) {
        if (!db_ok(txn->db) || !waypoint_check(call, txn, *marker) ||
            !check_marker(call, txn->db, *marker))
            return;
        state->is_new = marker_put_within(txn, &call->season, *marker, &budget);
    }
    waypoints_check_count(call, txn, &before);
}

static bool send_written(struct call *call, struct fault *err)
{
    (void)err;
    const struct marker_call *state = call->state;
    if (state->is_masked)
        reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    else
        send_marker(call, state->is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK, state->markers.items[0]);
    return true;
}

static bool add_marker(struct marker_call *state, const json_t *fields, struct fault *err)
{
    return (*list_add(&state->markers) = marker_new(fields, err));
}

bool put_marker(struct call *call, struct fault *err)
{
    struct marker_call *state = CALL_STATE(call, struct marker_call, clear_marker_call);
    return set_from_url(call->json, "id", call->captures[0], err) &&
           add_marker(state, call->json, err) && call_write(call, write_markers, send_written);
}

/* The patch is parsed again here, because a tree can be many times larger than its text, and many
 * calls may wait. */
static void merge_marker(struct call *call, struct txn *txn)
{
    struct marker_call *state = call->state;
    marker_list_clear(&state->markers);
    struct marker *old =
        marker_find_for_writing(txn, &call->season, call->layers.names[0].text, call->captures[0]);
    if (!old) {
        refuse_missing(call, txn->db);
        return;
    }
    json_t *patch = json_parse(call->request.body.bytes, call->request.body.size, &txn->db->fault);
    json_object_del(patch, "id");
    json_object_del(patch, "layer");
    game_position_convert(call->map, patch, &txn->db->fault);
    if ((*list_add(&state->markers) = marker_new_patched(old, patch, &txn->db->fault))) {
        write_markers(call, txn);
        state->is_masked = masks_hide_marker(txn->db, &call->season, state->markers.items[0]);
    }
    json_decref(patch);
    marker_release(old);
}

bool patch_marker(struct call *call, struct fault *err)
{
    CALL_STATE(call, struct marker_call, clear_marker_call);
    return set_from_url(call->json, "id", call->captures[0], err) &&
           call_write(call, merge_marker, send_written);
}

static void give_id(json_t *fields)
{
    unsigned char bytes[8];
    char id[2 * sizeof bytes + 1];
    const json_t *own = json_object_get(fields, "id");
    if (own && !json_is_null(own))
        return;
    randombytes_buf(bytes, sizeof bytes);
    json_object_set_new(fields, "id",
                        json_string(sodium_bin2hex(id, sizeof id, bytes, sizeof bytes)));
}

static bool send_ids(struct call *call, struct fault *err)
{
    (void)err;
    const marker_list *markers = &((struct marker_call *)call->state)->markers;
    json_t *ids = json_array();
    list_each (marker, markers)
        json_append_take(&ids, json_string((*marker)->facts.id));
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:I, s:o}", "written", (json_int_t)markers->count, "ids", ids));
    return true;
}

bool post_markers(struct call *call, struct fault *err)
{
    struct marker_call *state = CALL_STATE(call, struct marker_call, clear_marker_call);
    size_t index;
    call->write.estimate = (micros)json_array_size(call->json) * WRITE_TIME_PER_MARKER;
    json_t *fields;
    json_array_foreach (call->json, index, fields) {
        give_id(fields);
        if (!add_marker(state, fields, err))
            return fail_at_marker(call, index, err);
    }
    return call_write(call, write_markers, send_ids);
}

static void remove_marker(struct call *call, struct txn *txn)
{
    if (!waypoint_check_id(call, txn, call->layers.names[0].text, call->captures[0]))
        return;
    if (marker_remove(txn, &call->season, call->layers.names[0].text, call->captures[0]))
        reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    else
        refuse_missing(call, txn->db);
}

bool delete_marker(struct call *call, struct fault *err)
{
    (void)err;
    return call_write(call, remove_marker, NULL);
}
