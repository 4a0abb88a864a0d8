/* POST /reveal copies an area, a batch per commit. */
#include "core/players/memories.h"
#include "server/config/generators.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/batches.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/land/generated_reveal.h"
#include "server/routes/pictures/generated.h"

struct sweep_call {
    struct sweep sweep;
    struct extent extent;
    struct sweep_progress committed, pending;
};

static void sweep_batch(struct call *call, struct txn *txn)
{
    struct sweep_call *state = call->state;
    state->sweep.area = extent_to_area(state->extent, call->season.scale);
    state->pending = sweep_step(txn, &call->season, &state->sweep, state->committed);
    for (int i = 0; state->pending.finished && i < call->layers.count; i++)
        memories_refresh_in_area(txn, &call->season, call->layers.names[i].text, state->sweep.area);
}

static bool advance_sweep(struct call *call)
{
    struct sweep_call *state = call->state;
    state->committed = state->pending;
    return !state->committed.finished;
}

static bool finish_sweep(struct call *call, struct fault *err)
{
    (void)err;
    return reply_changed(call, ((struct sweep_call *)call->state)->committed.changed);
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
    static const struct batches batches = {NULL, sweep_batch, advance_sweep, finish_sweep};
    struct sweep_call *state = CALL_STATE(call, struct sweep_call, NULL);
    state->sweep = (struct sweep){.kind = overwrites ? SWEEP_OVERWRITE : SWEEP_REVEAL,
                                  .from = call->write.copied_layer,
                                  .layers = &call->layers};
    call->write.estimate = WRITER_GROUP_TIME / 2;
    return parameter_area(call, &state->extent, err) && batches_start(call, &batches, err);
}
