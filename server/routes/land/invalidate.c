/* POST /invalidate: mark the pictures old and say so, then read the sources again. What that
 * changes is announced as any write is. */
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

struct invalidation {
    struct reread reread;
    struct call *call;
    size_t tiles;
};

static void clear_invalidation(void *state)
{
    text_list_clear(&((struct invalidation *)state)->reread.errors);
}

static void announce(struct call *call, struct txn *txn)
{
    struct invalidation *state = call->state;
    struct area area = extent_to_area(state->reread.scope.area, call->season.scale);
    change_list changes = {0};
    for (int i = 0; i < call->layers.count && !area_is_empty(area); i++)
        txn_record(txn, *list_add(&changes) = (struct change){CHANGE_PIXELS, call->season,
                                                              call->layers.names[i], .area = area});
    state->tiles = tiles_count_touched(call->service->tiles, &changes);
    free(changes.items);
}

static bool send_counts(struct call *call, struct fault *err)
{
    (void)err;
    const struct invalidation *state = call->state;
    json_t *reply = json_pack("{s:I, s:I}", "tiles", (json_int_t)state->tiles, "changed",
                              (json_int_t)state->reread.changed);
    /* They name files, and so players. */
    if (access_is_admin(call) && state->reread.errors.count) {
        json_t *warnings = json_array();
        list_each (error, &state->reread.errors)
            json_append_take(&warnings, json_mended_string(*error));
        json_set_take(&reply, "warnings", warnings);
    }
    reply_json_take(&call->request, MHD_HTTP_OK, reply);
    return true;
}

static void return_reread(struct reread *reread)
{
    struct call *call = CONTAINER(reread, struct invalidation, reread)->call;
    call->fault = reread->fault;
    call_return(call);
}

static bool read_again(struct call *call, struct fault *err)
{
    struct invalidation *state = call->state;
    struct syncer *syncer = service_syncer(call->service, call->map->id.text);
    if (!syncer)
        return send_counts(call, err);
    call_wait(call, send_counts);
    syncer_reread(syncer, &state->reread);
    return true;
}

bool post_invalidate(struct call *call, struct fault *err)
{
    struct invalidation *state = CALL_STATE(call, struct invalidation, clear_invalidation);
    state->call = call;
    bool is_admin = access_is_admin(call);
    state->reread = (struct reread){{.layers = &call->layers,
                                     .reads_only_layers = !is_admin || parameter(call, "layers"),
                                     .writes_only_layers = !is_admin},
                                    .asker = is_admin ? NULL : call->token,
                                    .done = return_reread};
    return parameter_area(call, &state->reread.scope.area, err) &&
           call_write(call, announce, read_again);
}
