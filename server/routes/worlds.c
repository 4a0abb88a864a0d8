/* A map's worlds, by their content keys. */
#include "core/store/worlds.h"
#include "core/store/sources/records.h"
#include "server/routes/routes.h"

#include <stdio.h>

struct world_call {
    char key[CONTENT_KEY_MAX + 1];
    bool is_new, has_more;
};

static void wake_sources(const struct call *call, bool is_new_world)
{
    struct syncer *syncer = site_syncer(call->site, call->map->id.text);
    if (syncer)
        syncer_wake(syncer, is_new_world);
}

static void switch_world(struct call *call, struct txn *txn)
{
    struct world_call *state = call->state;
    if (text_equal(state->key, call->world.content_key))
        sources_carry_on(txn, call->world.id);
    state->is_new =
        world_switch(txn, call->map->id.text, state->key, call->map->scale ? call->map->scale : 1);
}

static bool send_switched(struct call *call, struct fault *err)
{
    (void)err;
    const struct world_call *state = call->state;
    wake_sources(call, state->is_new);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:s, s:b}", "content_key", state->key, "created", state->is_new));
    return true;
}

bool put_content_key(struct call *call, struct fault *err)
{
    const char *key = json_string_value(json_object_get(call->json, "key"));
    if (!key)
        return fail(err, FAULT_INVALID, "the body must be like {\"key\": \"season-2\"}");
    if (!json_check_keys(call->json, (const char *[]){"key", NULL}, err) ||
        !content_key_check(key, err))
        return false;
    struct world_call *state = CALL_STATE(call, struct world_call, NULL);
    snprintf(state->key, sizeof state->key, "%s", key);
    return call_write(call, switch_world, send_switched);
}

static void read_worlds(struct call *call, struct reader *reader)
{
    world_list worlds = {0};
    worlds_list(reader->db, call->map->id.text, &worlds);
    json_t *described = json_array();
    list_each (world, &worlds)
        json_append_take(
            &described,
            json_pack("{s:s, s:b, s:o, s:o, s:I}", "key", world->content_key, "current",
                      world->is_current, "created", json_time(world->created), "scale",
                      json_plain_number(world->scale), "chunks",
                      (json_int_t)layer_find(reader->db, world->id, WORLD_LAYER).chunks));
    free(worlds.items);
    reply_json_take(
        &call->request, MHD_HTTP_OK,
        json_pack("{s:o, s:s}", "content_keys", described, "current", call->world.content_key));
}

bool get_content_keys(struct call *call, struct fault *err)
{
    return call_read(call, read_worlds, err);
}

static void discard_world(struct call *call, struct txn *txn)
{
    world_discard(txn, call->map->id.text, call->captures[0]);
    ((struct world_call *)call->state)->has_more = true;
}

static void purge_batch(struct call *call, struct txn *txn)
{
    ((struct world_call *)call->state)->has_more = worlds_purge(txn);
}

/* The world is gone already; what a stop leaves of its pages goes at the next start. */
static bool go_on_purging(struct call *call, struct fault *err)
{
    (void)err;
    call->has_written = false; /* so that a switch of worlds meanwhile is no conflict */
    if (((struct world_call *)call->state)->has_more && !call->site->is_stopping)
        return call_write(call, purge_batch, go_on_purging);
    wake_sources(call, false);
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

bool delete_content_key(struct call *call, struct fault *err)
{
    (void)err;
    CALL_STATE(call, struct world_call, NULL);
    return call_write(call, discard_world, go_on_purging);
}
