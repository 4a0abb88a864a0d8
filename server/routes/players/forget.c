#include "server/routes/players/forget.h"

#include "core/players/erasure.h"
#include "core/players/forgetting.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/batches.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/players/sign_in.h"

struct forget_call {
    struct game game;
    enum stage {
        BEGINNING,
        PURGING,
        SHREDDING,
        DONE
    } committed, pending;
    text_list revoked;
};

static void clear_forget_call(void *context)
{
    struct forget_call *state = context;
    free(state->game.maps.items);
    text_list_clear(&state->revoked);
}

static void forget_batch(struct call *call, struct txn *txn)
{
    struct forget_call *state = call->state;
    const char *id = call->captures[0];
    text_list_clear(&state->revoked);
    if (state->committed == BEGINNING) {
        sign_ins_cancel(call->service->sign_ins, state->game.id.text, id);
        forgetting_begin(txn, &state->game, id, &state->revoked);
        state->pending = PURGING;
    } else if (state->committed == PURGING)
        state->pending = forgetting_step(txn, &state->game, id) ? PURGING : SHREDDING;
    else
        state->pending = shredding_finish(txn) ? SHREDDING : DONE;
}

/* Pooled pictures and the events kept for replay still tell of the player. */
static bool advance(struct call *call)
{
    struct forget_call *state = call->state;
    call->write.has_written = false; /* so that a switch of seasons meanwhile is no conflict */
    revoke_tokens(call, &state->revoked);
    if (state->committed == PURGING && state->pending == SHREDDING) {
        list_each (map, &state->game.maps)
            tiles_forget_map(call->service->tiles, map->id.text);
        streams_start_afresh(call->service->streams);
    }
    state->committed = state->pending;
    return state->committed != DONE;
}

static bool finish(struct call *call, struct fault *err)
{
    (void)err;
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

static void count_belongings(struct call *call, struct reader *reader)
{
    struct belongings counts = player_count_belongings(
        reader->db, &((struct forget_call *)call->state)->game, call->captures[0]);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:I, s:I, s:I, s:I}", "layers", (json_int_t)counts.layers, "chunks",
                              (json_int_t)counts.chunks, "markers", (json_int_t)counts.markers,
                              "tokens", (json_int_t)counts.tokens));
}

bool forget_player(struct call *call, struct fault *err)
{
    static const struct batches batches = {NULL, forget_batch, advance, finish};
    bool only_counts = false;
    if (!access_is_admin(call))
        return fail(err, FAULT_FORBIDDEN, "forget=1 needs the admin token");
    if (!parameter_either(call, "dry_run", "0", "1", &only_counts, err))
        return false;
    CALL_STATE(call, struct forget_call, clear_forget_call)->game =
        settings_game(call->settings, call->map);
    call->write.estimate = WRITER_GROUP_TIME / 2;
    return only_counts ? call_read_as(READ_SEARCHES, call, count_belongings, NULL, err)
                       : batches_start(call, &batches, err);
}
