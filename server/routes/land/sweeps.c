/* Work over an area, a batch per commit. */
#include "core/store/pages/sweep.h"
#include "server/config/generators.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/batches.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/land/generated_reveal.h"
#include "server/routes/pictures/generated.h"

struct sweep_call {
    struct sweep sweep;
    struct extent extent;
    bool goes_through_history;
    int64_t moment,
        next_moment; /* the one being swept, and the one after it; 0 for the present and for none */
    struct sweep_progress committed, pending;
};

static void sweep_batch(struct call *call, struct txn *txn)
{
    struct sweep_call *state = call->state;
    state->sweep.area = extent_to_area(state->extent, call->season.scale);
    struct season season = call->season;
    struct moment moment;
    if (state->moment)
        season_go_to(txn->db, &season, state->moment);
    if (!state->moment || moment_with_id(txn->db, season.id, state->moment, &moment))
        state->pending = sweep_step(txn, &season, &state->sweep, state->committed);
    else
        state->pending =
            (struct sweep_progress){.changed = state->committed.changed, .finished = true};
    state->next_moment =
        state->goes_through_history ? moment_after(txn->db, season.id, state->moment) : 0;
}

static bool advance_sweep(struct call *call)
{
    struct sweep_call *state = call->state;
    state->committed = state->pending;
    if (state->committed.finished && state->next_moment) {
        state->moment = state->next_moment;
        state->committed = (struct sweep_progress){.changed = state->committed.changed};
    }
    return !state->committed.finished;
}

static bool finish_sweep(struct call *call, struct fault *err)
{
    (void)err;
    return reply_changed(call, ((struct sweep_call *)call->state)->committed.changed);
}

static bool start_sweep(struct call *call, struct sweep sweep, bool goes_through_history,
                        struct fault *err)
{
    static const struct batches batches = {NULL, sweep_batch, advance_sweep, finish_sweep};
    struct sweep_call *state = CALL_STATE(call, struct sweep_call, NULL);
    state->sweep = sweep;
    state->goes_through_history = goes_through_history;
    state->sweep.layers = &call->layers;
    call->write.estimate = WRITER_GROUP_TIME / 2;
    return parameter_area(call, &state->extent, err) && batches_start(call, &batches, err);
}

bool delete_chunks(struct call *call, struct fault *err)
{
    if (!parameter(call, "area"))
        return fail(err, FAULT_INVALID, "`area` is required; area=all deletes everything");
    bool forgets_history = false;
    if (!parameter_either(call, "history", "0", "1", &forgets_history, err))
        return false;
    if (forgets_history && !access_is_admin(call))
        return fail(err, FAULT_FORBIDDEN, "history=1 needs the admin token");
    return call_check_stored(call, err) &&
           start_sweep(call, (struct sweep){.kind = SWEEP_ERASE}, forgets_history, err);
}

bool name_reveal_layers(struct call *call, struct fault *err)
{
    const char *from = parameter(call, "from");
    return name_layers(call, err) &&
           (name_parse(&call->write.copied_layer, from ? from : WORLD_LAYER, "layer", err) ||
            fail_at(err, "`from`"));
}

bool post_reveal(struct call *call, struct fault *err)
{
    bool overwrites = false;
    if (!parameter_either(call, "overwrite", "0", "1", &overwrites, err) ||
        !call_check_stored(call, err))
        return false;
    if (map_generator(call->map, call->write.copied_layer.text))
        return reveal_generated(call, overwrites, err);
    return start_sweep(call,
                       (struct sweep){.kind = overwrites ? SWEEP_OVERWRITE : SWEEP_REVEAL,
                                      .from = call->write.copied_layer},
                       false, err);
}
