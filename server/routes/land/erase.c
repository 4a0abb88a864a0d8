/* DELETE /chunks erases an area, a batch per commit. */
#include "core/players/erasure.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/batches.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/pictures/generated.h"

struct erase_call {
    struct erasure erasure;
    struct extent extent;
    struct erasure_progress committed, pending;
    bool has_more_to_shred;
};

static void clear_erase_call(void *state)
{
    text_list_clear(&((struct erase_call *)state)->erasure.layers);
}

/* Only the admin may give patterns, and they need no check. */
bool name_erased_layers(struct call *call, struct fault *err)
{
    const char *text = parameter(call, "layers");
    if (!text || !strchr(text, '*'))
        return name_layers(call, err);
    return access_is_admin(call) ||
           fail(err, FAULT_FORBIDDEN, "a pattern in `layers` needs the admin token");
}

static bool choose_layers(const struct call *call, struct erasure *erasure, struct fault *err)
{
    const char *given = parameter(call, "layers");
    text_list names = text_split(given ? given : WORLD_LAYER);
    list_each (name, &names)
        *list_add(&erasure->layers) = text_trim(*name);
    text_list_clear(&names);
    erasure->takes_floors = given;
    if (!given && erasure->takes_history)
        *list_add(&erasure->layers) = text_copy(PRIVATE_PREFIX "*");
    list_each (pattern, &erasure->layers)
        if (!name_pattern_check(*pattern, err))
            return fail_at(err, "`layers`");
    return erasure->layers.count <= LAYERS_MAX ||
           fail(err, FAULT_PAST_LIMIT, "the limit is %d layers in one request", LAYERS_MAX);
}

static void erase_batch(struct call *call, struct txn *txn)
{
    struct erase_call *state = call->state;
    const struct erasure *erasure = &state->erasure;
    state->erasure.area = extent_to_area(state->extent, call->season.scale);
    if (state->committed.finished)
        state->has_more_to_shred = shredding_finish(txn);
    else {
        state->pending = erasure_step(txn, &call->season, erasure, state->committed);
        state->has_more_to_shred = erasure->takes_history && !erasure->only_counts;
    }
}

/* The pool keeps old pictures as its fallback for overload, and those show what was erased. */
static bool advance(struct call *call)
{
    struct erase_call *state = call->state;
    state->committed = state->pending;
    if (state->committed.finished && state->has_more_to_shred)
        tiles_forget_map(call->service->tiles, call->map->id.text);
    return !state->committed.finished || state->has_more_to_shred;
}

static bool finish(struct call *call, struct fault *err)
{
    (void)err;
    return reply_changed(call, ((struct erase_call *)call->state)->committed.chunks);
}

bool delete_chunks(struct call *call, struct fault *err)
{
    static const struct batches batches = {NULL, erase_batch, advance, finish};
    if (!parameter(call, "area"))
        return fail(err, FAULT_INVALID, "`area` is required; area=all deletes everything");
    struct erase_call *state = CALL_STATE(call, struct erase_call, clear_erase_call);
    struct erasure *erasure = &state->erasure;
    if (!parameter_either(call, "history", "0", "1", &erasure->takes_history, err) ||
        !parameter_either(call, "dry_run", "0", "1", &erasure->only_counts, err))
        return false;
    if (erasure->takes_history && !access_is_admin(call))
        return fail(err, FAULT_FORBIDDEN, "history=1 needs the admin token");
    call->write.estimate = WRITER_GROUP_TIME / 2;
    /* A generated world holds no chunks, but the players' copies of it do. */
    bool means_copies = erasure->takes_history && !parameter(call, "layers");
    return (means_copies || call_check_stored(call, err)) && choose_layers(call, erasure, err) &&
           parameter_area(call, &state->extent, err) && batches_start(call, &batches, err);
}
