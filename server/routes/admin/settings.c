/* GET and PATCH /settings show and change the operator's choices. */
#include "server/routes/admin/settings.h"

#include "server/config/choices.h"
#include "server/daemon/updater.h"
#include "server/maps/branding/branding_body.h"
#include "server/maps/describe.h"
#include "server/maps/stored.h"

enum {
    PUBLIC_PATTERNS_MAX = 256
};

static json_t *json_choices(const struct map_settings *map)
{
    return json_pack("{s:o, s:o, s:b, s:b, s:o}", "name", json_mended_string(map_name(map)),
                     "public_layers", json_patterns(&map->public_layers), "public_history",
                     map->has_public_history, "show_players", map->shows_players, "explore_radius",
                     map->explore_radius < 0 ? json_null()
                                             : json_plain_number(map->explore_radius));
}

static json_t *json_history(const struct history_rules *rules)
{
    if (!rules->is_on)
        return json_false();
    return json_pack(
        "{s:o, s:o, s:o, s:o}", "every_minutes", json_plain_number(rules->every_minutes),
        "keep_all_days", json_plain_number(rules->keep_all_days), "keep_daily_days",
        json_plain_number(rules->keep_daily_days), "max_mb",
        rules->size_max ? json_plain_number((double)rules->size_max / MIB) : json_null());
}

static bool is_kept_open(const struct settings *settings, const struct map_settings *map)
{
    return settings->is_public && !map->fixed_by[CHOICE_PUBLIC_LAYERS];
}

static json_t *json_fixed(const struct settings *settings, const struct map_settings *map)
{
    json_t *fixed = json_pack("{s:s*, s:s*}", "history", settings->history_fixed_by, "world",
                              is_kept_open(settings, map) ? "--public" : NULL);
    for (enum choice choice = 0; choice < MAP_CHOICES; choice++)
        if (map->fixed_by[choice])
            json_set_take(&fixed, choice_fields[choice].name, json_string(map->fixed_by[choice]));
    return fixed;
}

static json_t *json_settings(const struct settings *settings, const struct map_settings *map)
{
    json_t *described = json_choices(map), *found = json_array();
    list_each (note, &settings_find_map(settings, map->game.text)->server_notes)
        json_append_take(&found, json_mended_string(*note));
    json_set_take(&described, "history", json_history(&settings->history));
    json_set_take(&described, "fixed", json_fixed(settings, map));
    json_set_take(&described, "found", found);
    return described;
}

static void read_settings(struct call *call, struct reader *reader)
{
    json_t *described = json_settings(call->settings, call->map);
    json_set_take(&described, "branding", branding_load(reader->db, call->map->game.text));
    reply_json_take(&call->request, MHD_HTTP_OK, described);
}

bool get_settings(struct call *call, struct fault *err)
{
    /* This also answers a PATCH, which a full queue must not make look as if it had failed. */
    return call_read_urgently(call, read_settings, NULL, err);
}

static bool refuse_fixed(const char *key, const char *fixed_by, struct fault *err)
{
    return fail(err, FAULT_CONFLICT,
                "\"%s\" is fixed by %s, which wins over these settings; remove that to change it "
                "here",
                key, fixed_by);
}

static bool check_fixed(json_t *choices, const struct map_settings *map,
                        const struct map_settings *wanted, struct fault *err)
{
    json_t *before = json_choices(map), *after = json_choices(wanted);
    bool ok = true;
    for (enum choice choice = 0; ok && choice < MAP_CHOICES; choice++) {
        const char *key = choice_fields[choice].name;
        if (!map->fixed_by[choice] || !json_object_get(choices, key))
            continue;
        ok = (json_member(choices, key) &&
              json_equal(json_object_get(before, key), json_object_get(after, key))) ||
             refuse_fixed(key, map->fixed_by[choice], err);
        json_object_del(choices, key);
    }
    json_decref(before);
    json_decref(after);
    return ok;
}

static bool check_land_stays_open(const struct map_settings *map, text_list *patterns,
                                  struct fault *err)
{
    size_t count = patterns->count;
    map_add_land(map, patterns);
    return patterns->count == count ||
           fail(err, FAULT_CONFLICT,
                "\"public_layers\" must keep \"%s\", which --public opens; start without that flag "
                "to close it here",
                patterns->items[count]);
}

bool choices_check(json_t *choices, const struct settings *settings, const struct map_settings *map,
                   struct fault *err)
{
    if (json_array_size(json_object_get(choices, "public_layers")) > PUBLIC_PATTERNS_MAX)
        return fail(err, FAULT_PAST_LIMIT, "\"public_layers\" takes at most %d names; use a *",
                    PUBLIC_PATTERNS_MAX);
    struct map_settings wanted = {0};
    bool ok = choices_read(&wanted, choices, err) && check_fixed(choices, map, &wanted, err) &&
              (!is_kept_open(settings, map) || !json_member(choices, "public_layers") ||
               check_land_stays_open(map, &wanted.public_layers, err));
    text_list_clear(&wanted.public_layers);
    free(wanted.name);
    return ok;
}

static void merge_and_save(struct db *db, enum stored_setting setting, const char *map,
                           const json_t *patch)
{
    json_t *stored = stored_setting_load(db, setting, map), *merged = json_object(), *value;
    const char *key;
    json_object_update(merged, stored);
    json_object_foreach ((json_t *)patch, key, value)
        if (json_is_null(value))
            json_object_del(merged, key);
        else
            json_object_set_new(merged, key, json_deep_copy(value));
    stored_setting_save(db, setting, map, merged);
    json_decref(merged);
    json_decref(stored);
}

void choices_save(struct db *db, const char *map, const json_t *choices)
{
    merge_and_save(db, STORED_CHOICES, map, choices);
}

struct awaiting {
    struct update_waiter waiter;
    struct call *call;
};

static void resume(struct update_waiter *waiter, const struct fault *fault)
{
    struct awaiting *awaiting = CONTAINER(waiter, struct awaiting, waiter);
    struct call *call = awaiting->call;
    if (fault)
        call->fault = *fault;
    free(awaiting);
    call_return(call);
}

bool call_await_settings(struct call *call, call_step *next, struct fault *err)
{
    struct awaiting *awaiting = NEW(struct awaiting);
    *awaiting = (struct awaiting){.waiter.done = resume, .call = call};
    call_wait(call, next);
    if (updater_refresh(call->service->updater, &awaiting->waiter, err))
        return true;
    free(awaiting);
    return false;
}

void call_take_new_settings(struct call *call, const char *id)
{
    struct settings *former = call->settings;
    call->settings = settings_retain(call->service->settings);
    const struct map_settings *map = settings_find_map(call->settings, id);
    call->map = map ? map : service_default_map(call->service);
    settings_release(former);
}

struct settings_patch {
    json_t *choices;
    json_t *history; /* NULL leaves it as it is. */
    struct branding_patch branding;
};

static void clear_patch(void *state)
{
    json_decref(((struct settings_patch *)state)->choices);
    json_decref(((struct settings_patch *)state)->history);
    branding_patch_clear(&((struct settings_patch *)state)->branding);
}

static bool check_history(struct settings_patch *patch, const struct settings *settings,
                          struct fault *err)
{
    struct history_rules wanted = settings->history;
    wanted.is_on = true;
    if (!json_is_null(patch->history) && !history_rules_read(&wanted, patch->history, err))
        return false;
    if (!settings->history_fixed_by)
        return true;
    json_t *before = json_history(&settings->history), *after = json_history(&wanted);
    bool is_same = !json_is_null(patch->history) && json_equal(before, after);
    json_decref(before);
    json_decref(after);
    json_decref(patch->history);
    patch->history = NULL;
    return is_same || refuse_fixed("history", settings->history_fixed_by, err);
}

static void save_patch(struct call *call, struct txn *txn)
{
    const struct settings_patch *patch = call->state;
    choices_save(txn->db, call->map->id.text, patch->choices);
    if (patch->branding.fields)
        branding_update(txn->db, call->map->game.text, &patch->branding);
    if (json_is_object(patch->history) || json_is_true(patch->history))
        merge_and_save(txn->db, STORED_HISTORY, "", patch->history);
    else if (patch->history)
        stored_setting_save(txn->db, STORED_HISTORY, "",
                            json_is_null(patch->history) ? NULL : patch->history);
}

static bool send_settings(struct call *call, struct fault *err)
{
    call_take_new_settings(call, call->map->id.text);
    return get_settings(call, err);
}

static bool await_patch(struct call *call, struct fault *err)
{
    return call_await_settings(call, send_settings, err);
}

bool patch_settings(struct call *call, struct fault *err)
{
    /* The last two are only told, and are let through so that a reply can be sent back. */
    static const char *const keys[] = {
        "name",    "public_layers", "public_history", "show_players", "explore_radius",
        "history", "branding",      "fixed",          "found",        NULL};
    if (!json_check_keys(call->json, keys, err))
        return false;
    struct settings_patch *patch = CALL_STATE(call, struct settings_patch, clear_patch);
    patch->history = json_incref(json_object_get(call->json, "history"));
    patch->choices = json_object();
    for (const struct field *field = choice_fields; field->name; field++)
        json_object_set(patch->choices, field->name, json_object_get(call->json, field->name));
    const json_t *branding = json_object_get(call->json, "branding");
    if (branding && !branding_parse(branding, &patch->branding, err))
        return fail_at(err, "\"branding\"");
    call->write.frees_space = true; /* A map can be closed on a full disk too. */
    return choices_check(patch->choices, call->settings, call->map, err) &&
           (!patch->history || check_history(patch, call->settings, err)) &&
           call_write(call, save_patch, await_patch);
}
