/* A map's seasons, by their content keys. */
#include "server/routes/admin/seasons.h"

#include "core/store/seasons.h"
#include "core/store/sources/records.h"
#include "core/sync/notices.h"
#include "server/routes/admin/deletion.h"

#include <stdio.h>

struct season_call {
    char key[CONTENT_KEY_MAX + 1];
    bool follows, restarts, is_for_game, names_markers;
    text_list keep_markers;
    bool has_sources, is_following; /* the latter if none of them is paused or waiting */
    /* What the write did. */
    bool is_new, follows_another;
    char kept_as[CONTENT_KEY_MAX + 1];
    int64_t markers;
    char *warning;
};

static void clear_season_call(void *context)
{
    struct season_call *state = context;
    text_list_clear(&state->keep_markers);
    free(state->warning);
}

bool call_concerns_map(const struct call *call, const struct map_settings *map, bool is_for_game)
{
    return map == call->map || (is_for_game && name_is(&map->game, call->map->game.text));
}

void call_wake_sources(const struct call *call, const char *map, bool follows_another_season)
{
    struct syncer *syncer = service_syncer(call->service, map);
    if (syncer)
        syncer_wake(syncer, follows_another_season);
}

/* The season under the key is kept under another. Its clients' markers were meant for this key. */
static void set_aside(struct call *call, struct txn *txn, struct season *season)
{
    struct season_call *state = call->state;
    char *stem = text_shorten(state->key, CONTENT_KEY_MAX - strlen("-replaced")),
         *wanted = text_format("%s-replaced", stem);
    season_free_key(txn->db, season->map.text, wanted, state->kept_as);
    season_show(txn, season);
    season_rename(txn, season, state->kept_as);
    free(wanted);
    free(stem);
}

static char *explain_early_key(const struct call *call)
{
    const struct season_call *state = call->state;
    return text_format(
        "the sources of map %s have not paused for a wipe, so they fill \"%s\" with what "
        "they hold now. If the game's wipe is still to come, PUT /maps/%s/content-key with "
        "{\"key\": \"%s\", \"restart\": true} after it",
        call->map->id.text, state->key, call->map->id.text, state->key);
}

/* A wipe takes the other dimensions along, but their maps have keys of their own. */
static void warn_of_dimensions(const struct call *call, struct db *db)
{
    struct season_call *state = call->state;
    const struct source *own = call->map->sources.items;
    text_list others = {0};
    struct season season;
    list_each (map, &call->settings->maps) {
        const struct source *source = map->sources.items;
        if (own && !own->companion.text[0] && source && source->companion.text[0] &&
            text_equal(source->named_path, own->named_path) &&
            (state->restarts || !season_find(db, map->id.text, state->key, &season)))
            *list_add(&others) = text_format("/maps/%s/content-key", map->id.text);
    }
    if (!others.count)
        return;
    char *routes = text_list_join(&others, " and "), *earlier = state->warning;
    state->warning = text_format("%s%sthe world's other dimensions have keys of their own; if they "
                                 "are new too, add \"whole_game\": true, or PUT the same to %s",
                                 earlier ? earlier : "", earlier ? ". Also, " : "", routes);
    free(earlier);
    free(routes);
    text_list_clear(&others);
}

/* Leaves in the call's state what it did. */
static void switch_map(struct call *call, struct txn *txn, const struct map_settings *settings)
{
    struct season_call *state = call->state;
    const char *map = settings->id.text;
    struct season_rules rules = settings_sync_plan(call->settings, settings).season_rules;
    if (state->names_markers)
        rules.keep_markers = state->keep_markers;
    struct season season;
    bool exists = season_find(txn->db, map, state->key, &season);
    state->is_new = !exists || state->restarts;
    state->follows_another = state->is_new || (state->follows && season.is_archived);
    state->kept_as[0] = '\0';
    text_replace(&state->warning, NULL);
    if (exists && state->restarts)
        set_aside(call, txn, &season);
    if (state->is_new) {
        state->markers = season_start(txn, map, state->key, &rules);
        state->warning = state->is_following && !exists ? explain_early_key(call) : NULL;
        return;
    }
    if (season.is_current && !season.is_archived)
        sources_carry_on(txn->db, season.id);
    if (state->follows)
        season_follow(txn, &season, rules.keeps_history);
    season_show(txn, &season);
    state->warning = state->has_sources ? season_explain_archive(txn->db, &season) : NULL;
}

/* Going back to a season creates none on a map that never had it. The call's own map comes last,
 * since the reply is about that. */
static void switch_season(struct call *call, struct txn *txn)
{
    const struct season_call *state = call->state;
    struct season season;
    bool is_new = state->restarts || !season_find(txn->db, call->map->id.text, state->key, &season);
    list_each (map, &call->settings->maps)
        if (map != call->map && call_concerns_map(call, map, state->is_for_game) &&
            (is_new || season_find(txn->db, map->id.text, state->key, &season)))
            switch_map(call, txn, map);
    switch_map(call, txn, call->map);
    if (is_new && !state->is_for_game)
        warn_of_dimensions(call, txn->db);
}

static bool send_switched(struct call *call, struct fault *err)
{
    (void)err;
    const struct season_call *state = call->state;
    if (state->warning && state->is_new) /* The syncer logs the other warning. */
        log_warning("%s", state->warning);
    list_each (map, &call->settings->maps)
        if (call_concerns_map(call, map, state->is_for_game))
            call_wake_sources(call, map->id.text, map == call->map && state->follows_another);
    json_t *markers =
        state->is_new && state->keep_markers.count ? json_integer(state->markers) : NULL;
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:s, s:b, s:s*, s:o*, s:s*}", "content_key", state->key, "created",
                              state->is_new, "kept_as", state->kept_as[0] ? state->kept_as : NULL,
                              "markers_kept", markers, "warning", state->warning));
    return true;
}

bool season_flag_parse(const json_t *body, const char *name, bool *value, struct fault *err)
{
    const json_t *field = json_object_get(body, name);
    *value = json_is_true(field);
    return !field || json_is_boolean(field) ||
           fail(err, FAULT_INVALID, "\"%s\" must be true or false", name);
}

static bool parse_kept_layers(const struct call *call, struct season_call *state, struct fault *err)
{
    const json_t *given = json_object_get(call->json, "keep_markers");
    state->names_markers = given || state->restarts;
    if (!given && state->restarts)
        *list_add(&state->keep_markers) = text_copy("*");
    else if (!given)
        state->keep_markers = text_list_copy(&call->map->keep_markers);
    bool is_list = !given || (json_is_array(given) && json_array_size(given) <= LAYERS_MAX);
    for (size_t i = 0; is_list && i < json_array_size(given); i++) {
        const char *pattern = json_string_value(json_array_get(given, i));
        is_list = pattern;
        if (pattern && !name_pattern_check(pattern, err))
            return fail_at(err, "\"keep_markers\"");
        *list_add(&state->keep_markers) = text_copy(pattern);
    }
    return is_list ||
           fail(
               err, FAULT_INVALID,
               "\"keep_markers\" must be a list of at most %d layers or patterns, like [\"world\"]",
               LAYERS_MAX);
}

static void note_sources(const struct call *call, struct season_call *state)
{
    struct syncer *syncer = service_syncer(call->service, call->map->id.text);
    status_list statuses = syncer ? syncer_statuses(syncer) : (status_list){0};
    bool is_game = false, has_stopped = false;
    list_each (status, &statuses) {
        is_game |= status->kind && status->kind->identify;
        has_stopped |= status->state == SOURCE_PAUSED || status->state == SOURCE_WAITING;
    }
    state->has_sources = syncer;
    state->is_following = is_game && !has_stopped;
    status_list_clear(&statuses);
}

bool put_content_key(struct call *call, struct fault *err)
{
    const char *key = json_string_value(json_object_get(call->json, "key"));
    if (!key)
        return fail(err, FAULT_INVALID, "the body must be like {\"key\": \"season-2\"}");
    struct season_call *state = CALL_STATE(call, struct season_call, clear_season_call);
    if (!json_check_keys(
            call->json,
            (const char *[]){"key", "follow", "restart", "keep_markers", "whole_game", NULL},
            err) ||
        !content_key_check(key, err) ||
        !season_flag_parse(call->json, "follow", &state->follows, err) ||
        !season_flag_parse(call->json, "restart", &state->restarts, err) ||
        !season_flag_parse(call->json, "whole_game", &state->is_for_game, err) ||
        !parse_kept_layers(call, state, err))
        return false;
    snprintf(state->key, sizeof state->key, "%s", key);
    note_sources(call, state);
    return call_write(call, switch_season, send_switched);
}

static void read_seasons(struct call *call, struct reader *reader)
{
    season_list seasons = {0};
    struct season previous;
    seasons_list(reader->db, call->map->id.text, &seasons);
    json_t *described = json_array();
    list_each (season, &seasons)
        json_append_take(
            &described,
            json_pack(
                "{s:s, s:b, s:b, s:o, s:o, s:I, s:s?}", "key", season->content_key, "current",
                season->is_current, "archived", season->is_archived, "created",
                json_time(season->created), "scale", json_plain_number(season->scale), "chunks",
                (json_int_t)layer_find(reader->db, season, WORLD_LAYER).chunks, "previous",
                season_previous(reader->db, season, &previous) ? previous.content_key : NULL));
    free(seasons.items);
    reply_json_take(
        &call->request, MHD_HTTP_OK,
        json_pack("{s:o, s:s}", "content_keys", described, "current", call->season.content_key));
}

bool get_content_keys(struct call *call, struct fault *err)
{
    return call_read(call, read_seasons, err);
}

static void discard_season(struct call *call, struct txn *txn)
{
    season_discard(txn, call->map->id.text, call->captures[0]);
}

static bool finish_discarding(struct call *call, struct fault *err)
{
    call_wake_sources(call, call->map->id.text, false);
    return finish_deletion(call, err);
}

bool delete_content_key(struct call *call, struct fault *err)
{
    (void)err;
    call->write.frees_space = true;
    return call_write(call, discard_season, finish_discarding);
}
