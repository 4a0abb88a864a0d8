/* Work over an area, a batch per commit. */
#include "core/store/pages/sweep.h"
#include "server/routes/parameters.h"

struct sweep_call {
    struct sweep sweep;
    struct extent extent;
    struct sweep_progress committed, pending;
};

static void sweep_batch(struct call *call, struct txn *txn)
{
    struct sweep_call *state = call->state;
    state->sweep.area = extent_to_area(state->extent, call->world.scale);
    state->pending = sweep_step(txn, &call->world, &state->sweep, state->committed);
}

static bool go_on(struct call *call, struct fault *err)
{
    struct sweep_call *state = call->state;
    state->committed = state->pending;
    if (state->committed.finished) {
        reply_json_take(&call->request, MHD_HTTP_OK,
                        json_pack("{s:I}", "changed", (json_int_t)state->committed.changed));
        return true;
    }
    if (call->site->is_stopping)
        return fail(err, FAULT_BUSY, "chunkmap is stopping; repeat the request to finish it");
    return call_write(call, sweep_batch, go_on);
}

static bool start_sweep(struct call *call, struct sweep sweep, struct fault *err)
{
    struct sweep_call *state = CALL_STATE(call, struct sweep_call, NULL);
    state->sweep = sweep;
    state->sweep.layers = &call->layers;
    call->write_estimate = WRITER_GROUP_TIME / 2;
    return parameter_area(call, &state->extent, err) && go_on(call, err);
}

bool delete_chunks(struct call *call, struct fault *err)
{
    if (!parameter(call, "area"))
        return fail(err, FAULT_INVALID, "`area` is required; area=all deletes everything");
    return start_sweep(call, (struct sweep){.kind = SWEEP_ERASE}, err);
}

bool name_reveal_layers(struct call *call, struct fault *err)
{
    const char *from = parameter(call, "from");
    return name_layers(call, err) &&
           (name_parse(&call->copied_layer, from ? from : WORLD_LAYER, "layer", err) ||
            fail_at(err, "`from`"));
}

bool post_reveal(struct call *call, struct fault *err)
{
    bool overwrites = false;
    return parameter_either(call, "overwrite", "0", "1", &overwrites, err) &&
           start_sweep(call,
                       (struct sweep){.kind = overwrites ? SWEEP_OVERWRITE : SWEEP_REVEAL,
                                      .from = call->copied_layer},
                       err);
}
