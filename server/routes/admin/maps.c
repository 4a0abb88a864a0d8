/* These routes list the maps, and choose the one that the root serves. */
#include "core/store/property.h"
#include "server/maps/facts.h"
#include "server/routes/dispatch/routes.h"

bool get_maps(struct call *call, struct fault *err)
{
    (void)err;
    json_t *maps = json_array();
    list_each (map, &call->service->settings->maps)
        json_append_take(&maps, json_map_entry(map));
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:o, s:s}", "maps", maps, "default",
                              service_default_map(call->service)->id.text));
    return true;
}

static void save_choice(struct call *call, struct txn *txn)
{
    const struct name *id = call->state;
    property_set(txn->db, DEFAULT_MAP_PROPERTY, id->text[0] ? id->text : NULL);
}

static bool send_chosen(struct call *call, struct fault *err)
{
    service_choose_default_map(call->service, call->state);
    return get_maps(call, err);
}

bool put_default_map(struct call *call, struct fault *err)
{
    const json_t *id = json_object_get(call->json, "id");
    if (!json_is_string(id) && !json_is_null(id))
        return fail(err, FAULT_INVALID,
                    "the body must be like {\"id\": \"main\"}, or {\"id\": null} to undo that");
    if (!json_check_keys(call->json, (const char *[]){"id", NULL}, err))
        return false;
    if (json_is_string(id) && !settings_find_map(call->settings, json_string_value(id)))
        return fail(err, FAULT_NOT_FOUND, "there is no map \"%.80s\"", json_string_value(id));
    *CALL_STATE(call, struct name, NULL) = name_of(json_is_string(id) ? json_string_value(id) : "");
    return call_write(call, save_choice, send_chosen);
}
