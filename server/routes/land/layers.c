/* A layer's properties, and deleting a layer. */
#include "server/maps/facts.h"

#include "core/store/layers.h"
#include "core/store/markers/markers.h"
#include "core/store/masks/masked_land.h"
#include "core/store/pages/coarse.h"
#include "core/store/pages/sweep.h"
#include "server/routes/admin/deletion.h"
#include "server/routes/dispatch/batches.h"
#include "server/routes/pictures/generated.h"

#include <stdio.h>

bool name_captured_layer(struct call *call, struct fault *err)
{
    return layer_list_add(&call->layers, call->captures[0], err);
}

static const char *layer_of(const struct call *call)
{
    return call->layers.names[0].text;
}

static void announce(struct call *call, struct txn *txn)
{
    txn_record(txn, (struct change){CHANGE_LAYER, call->season, .layer = call->layers.names[0]});
}

struct layer_patch {
    struct layer_update update;
    struct layer result;
};

static bool parse_update(const json_t *body, struct layer_update *update, struct fault *err)
{
    if (!json_check_keys(body, (const char *[]){"title", "reduce", "floor", NULL}, err))
        return false;
    json_t *title = json_object_get(body, "title"), *reduce = json_object_get(body, "reduce"),
           *floor = json_object_get(body, "floor");
    *update = (struct layer_update){title, reduce, .sets_floor = floor};
    if (json_is_string(title) && text_is_label(json_string_value(title), TITLE_MAX))
        snprintf(update->title, sizeof update->title, "%s", json_string_value(title));
    else if (title && !json_is_null(title))
        return fail(err, FAULT_INVALID, "\"title\" must be one line of 1 to %d bytes, or null",
                    TITLE_MAX);
    if (reduce && !json_is_null(reduce) &&
        !(json_is_string(reduce) && reduce_rule_parse(&update->reduce, json_string_value(reduce))))
        return fail(err, FAULT_INVALID, "\"reduce\" must be \"pick\" or \"mean\"");
    struct floor *heights = &update->floor;
    heights->is_set = floor && !json_is_null(floor);
    return !heights->is_set ||
           (json_unpack(floor, "[FF!]", &heights->low, &heights->high) == 0 &&
            heights->low <= heights->high) ||
           fail(err, FAULT_INVALID,
                "\"floor\" must be two heights [low, high], in that order, or null");
}

static void rebuild_batch(struct call *call, struct txn *txn)
{
    struct layer_patch *patch = call->state;
    if (!call->write.has_written &&
        layer_update(txn, &call->season, layer_of(call), &patch->update))
        announce(call, txn);
    coarse_levels_rebuild(txn, &call->season, layer_of(call));
    patch->result = layer_find(txn->db, &call->season, layer_of(call));
    struct masking masking = masks_load(txn->db, &call->season);
    masked_measure(txn->db, &masking, &patch->result);
    masking_clear(&masking);
}

static bool is_rebuilding(struct call *call)
{
    return ((struct layer_patch *)call->state)->result.rebuild_after;
}

static bool reply_with_layer(struct call *call, struct fault *err)
{
    (void)err;
    const struct layer *layer = &((struct layer_patch *)call->state)->result;
    json_t *generated = json_layer_if_generated(call, layer);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    generated ? generated : json_layer(layer, call->season.scale));
    return true;
}

bool patch_layer(struct call *call, struct fault *err)
{
    static const struct batches batches = {NULL, rebuild_batch, is_rebuilding, reply_with_layer};
    return parse_update(call->json, &CALL_STATE(call, struct layer_patch, NULL)->update, err) &&
           batches_start(call, &batches, err);
}

/* Each batch starts over, so the layer goes only when nothing has been written to it meanwhile. */
static void delete_batch(struct call *call, struct txn *txn)
{
    bool *is_gone = call->state;
    struct sweep sweep = {SWEEP_ERASE, AREA_EVERYWHERE, .layers = &call->layers};
    *is_gone = sweep_step(txn, &call->season, &sweep, (struct sweep_progress){0}).finished &&
               !markers_clear_layer(txn, &call->season, layer_of(call));
    if (!*is_gone)
        return;
    if (layer_delete(txn, &call->season, layer_of(call)))
        announce(call, txn);
    else if (!call->write.has_written)
        (void)db_fail(txn->db, FAULT_NOT_FOUND, "there is no layer \"%s\"", layer_of(call));
}

static bool is_still_there(struct call *call)
{
    return !*(bool *)call->state;
}

bool delete_layer(struct call *call, struct fault *err)
{
    static const struct batches batches = {NULL, delete_batch, is_still_there, finish_deletion};
    CALL_STATE(call, bool, NULL);
    return batches_start(call, &batches, err);
}
