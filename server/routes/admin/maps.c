/* These routes list, add and remove maps, and choose the one that the root serves. */
#include "core/store/map_deletion.h"
#include "core/store/property.h"
#include "core/store/seasons.h"
#include "server/maps/describe.h"
#include "server/maps/facts.h"
#include "server/maps/stored.h"
#include "server/routes/admin/deletion.h"
#include "server/routes/admin/settings.h"

enum {
    MAPS_MAX = 1000
};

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

static bool check_not_named(const struct call *call, const char *id, struct fault *err)
{
    return !settings_find_map(call->settings->given, id) ||
           fail(err, FAULT_CONFLICT,
                "map \"%s\" comes from the config or the command line, so add and remove it there; "
                "PATCH /maps/%s/settings changes it",
                id, id);
}

struct new_map {
    struct name id, game;
    json_t *choices;
    double scale; /* 0 if it is not given */
    bool was_served;
};

static void clear_new_map(void *state)
{
    json_decref(((struct new_map *)state)->choices);
}

static bool read_game_map(struct new_map *new, const struct call *call, struct fault *err)
{
    const json_t *given = json_member(call->json, "game_map");
    const struct map_settings *served = settings_find_map(call->settings, new->id.text);
    const struct map_settings *first =
        json_is_string(given) ? settings_find_map(call->settings, json_string_value(given)) : NULL;
    if (given && (!first || !name_is(&first->game, first->id.text)))
        return fail(err, FAULT_INVALID, "\"game_map\" must name a map that has no game_map itself");
    new->game = first ? first->id : served ? served->game : new->id;
    return !served || name_is(&served->game, new->game.text) ||
           fail(err, FAULT_CONFLICT, "the \"game_map\" of a map that is there cannot change");
}

static bool read_scale(struct new_map *new, const json_t *given, struct fault *err)
{
    new->scale = json_number_value(given);
    return !given || (new->scale >= SCALE_MIN &&new->scale <= SCALE_MAX) ||
           fail(err, FAULT_INVALID, "\"scale\" must be a number from %g to %g", SCALE_MIN,
                SCALE_MAX);
}

static void save_map(struct call *call, struct txn *txn)
{
    const struct new_map *new = call->state;
    struct season season;
    map_create(txn, new->id.text);
    if (new->scale && season_current(txn->db, new->id.text, &season))
        season_set_scale(txn, &season, new->scale);
    json_t *game = json_string(new->game.text);
    stored_setting_save(txn->db, STORED_ADDED, new->id.text, game);
    json_decref(game);
    choices_save(txn->db, new->id.text, new->choices);
}

static bool send_map(struct call *call, struct fault *err)
{
    (void)err;
    const struct new_map *new = call->state;
    call_take_new_settings(call, new->id.text);
    reply_json_take(&call->request, new->was_served ? MHD_HTTP_OK : MHD_HTTP_CREATED,
                    json_map_entry(call->map));
    return true;
}

static bool await_map(struct call *call, struct fault *err)
{
    return call_await_settings(call, send_map, err);
}

bool put_map(struct call *call, struct fault *err)
{
    static const char *const keys[] = {
        "name",           "public_layers", "public_history", "show_players",
        "explore_radius", "scale",         "game_map",       NULL};
    struct new_map *new = CALL_STATE(call, struct new_map, clear_new_map);
    const char *id = call->captures[0];
    if (!name_parse(&new->id, id, "map", err) || !check_not_named(call, id, err) ||
        !json_check_keys(call->json, keys, err) || !read_game_map(new, call, err) ||
        !read_scale(new, json_member(call->json, "scale"), err))
        return false;
    if (!id[strspn(id, ".")])
        return fail(err, FAULT_INVALID, "an id of dots alone cannot be part of a URL");
    new->was_served = settings_find_map(call->settings, id);
    if (!new->was_served && call->settings->maps.count >= MAPS_MAX)
        return fail(err, FAULT_PAST_LIMIT, "a daemon has at most %d maps; delete one", MAPS_MAX);
    new->choices = json_copy(call->json);
    json_object_del(new->choices, "scale");
    json_object_del(new->choices, "game_map");
    struct map_settings blank = {0};
    map_take_flags(&blank, call->settings);
    return choices_check(new->choices, call->settings, &blank, err) &&
           call_write(call, save_map, await_map);
}

static void clear_ids(void *ids)
{
    text_list_clear(ids);
}

static void erase_map(struct call *call, struct txn *txn)
{
    const char *id = call->captures[0];
    text_list_clear(call->state);
    map_delete(txn, id, call->state);
    stored_settings_delete(txn->db, id);
    char *chosen = property_get(txn->db, DEFAULT_MAP_PROPERTY);
    if (texts_equal_or_absent(chosen, id))
        property_set(txn->db, DEFAULT_MAP_PROPERTY, NULL);
    free(chosen);
}

static bool free_space(struct call *call, struct fault *err)
{
    call_take_new_settings(call, "");
    return finish_deletion(call, err);
}

static bool forget_map(struct call *call, struct fault *err)
{
    struct service *service = call->service;
    list_each (token, (text_list *)call->state)
        keyring_remove(service->keyring, *token);
    if (name_is(&service->chosen_map, call->captures[0]))
        service_choose_default_map(service, &(struct name){0});
    return call_await_settings(call, free_space, err);
}

bool delete_map(struct call *call, struct fault *err)
{
    const char *id = call->captures[0];
    if (!settings_find_map(call->settings, id))
        return fail(err, FAULT_NOT_FOUND, "there is no map \"%.80s\"", id);
    if (!check_not_named(call, id, err))
        return false;
    if (call->settings->maps.count == 1)
        return fail(err, FAULT_CONFLICT, "this is the only map; add another first");
    list_each (map, &call->settings->maps)
        if (name_is(&map->game, id) && !name_is(&map->id, id))
            return fail(err, FAULT_CONFLICT, "map \"%s\" shares its players; delete that first",
                        map->id.text);
    CALL_STATE(call, text_list, clear_ids);
    call->write.frees_space = true;
    return call_write(call, erase_map, forget_map);
}
