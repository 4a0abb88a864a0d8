/* Undoing and renaming seasons, and looking at a map's sources now. */
#include "core/store/seasons.h"
#include "server/routes/admin/seasons.h"

#include <stdio.h>

struct season_edit {
    char key[CONTENT_KEY_MAX + 1], undone[CONTENT_KEY_MAX + 1];
    bool is_for_game;
    name_list maps; /* The write has changed these. */
};

static void clear_edit(void *edit)
{
    free(((struct season_edit *)edit)->maps.items);
}

static void undo_seasons(struct call *call, struct txn *txn)
{
    struct season_edit *edit = call->state;
    struct season own, season, previous;
    edit->maps.count = 0;
    if (!season_followed(txn->db, call->map->id.text, &own) ||
        !season_previous(txn->db, &own, &previous)) {
        (void)db_fail(txn->db, FAULT_CONFLICT,
                      "map %s has no season before its last one to go back to; to follow any "
                      "other, PUT /content-key with its key and \"follow\": true",
                      call->map->id.text);
        return;
    }
    memcpy(edit->undone, own.content_key, sizeof edit->undone);
    memcpy(edit->key, previous.content_key, sizeof edit->key);
    list_each (map, &call->settings->maps)
        if (call_concerns_map(call, map, true) && season_followed(txn->db, map->id.text, &season) &&
            text_equal(season.content_key, edit->undone) &&
            season_undo(txn, &season, call->settings->history.is_on, &previous))
            *list_add(&edit->maps) = map->id;
}

static bool send_edited(struct call *call, struct fault *err)
{
    (void)err;
    const struct season_edit *edit = call->state;
    json_t *maps = json_array();
    list_each (map, &edit->maps) {
        call_wake_sources(call, map->text, edit->undone[0]);
        json_append_take(&maps, json_string(map->text));
    }
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:s, s:s*, s:o}", "content_key", edit->key, "undone",
                              edit->undone[0] ? edit->undone : NULL, "maps", maps));
    return true;
}

bool post_season_undo(struct call *call, struct fault *err)
{
    (void)err;
    (void)CALL_STATE(call, struct season_edit, clear_edit);
    return call_write(call, undo_seasons, send_edited);
}

static void rename_seasons(struct call *call, struct txn *txn)
{
    struct season_edit *edit = call->state;
    const char *old = call->captures[0];
    struct season season, other;
    edit->maps.count = 0;
    if (!season_find(txn->db, call->map->id.text, old, &season))
        (void)db_fail(txn->db, FAULT_NOT_FOUND, "there is no season \"%.128s\"", old);
    list_each (map, &call->settings->maps) {
        if (!call_concerns_map(call, map, edit->is_for_game) ||
            !season_find(txn->db, map->id.text, old, &season))
            continue;
        if (season_find(txn->db, map->id.text, edit->key, &other) && other.id != season.id)
            (void)db_fail(txn->db, FAULT_CONFLICT, "map %s has a season \"%s\" already",
                          map->id.text, edit->key);
        season_rename(txn, &season, edit->key);
        if (season.is_current && season_with_id(txn->db, season.id, &season))
            txn_record(txn, (struct change){CHANGE_SEASON, .season = season});
        *list_add(&edit->maps) = map->id;
    }
}

bool patch_content_key(struct call *call, struct fault *err)
{
    const char *key = json_string_value(json_object_get(call->json, "key"));
    if (!key)
        return fail(err, FAULT_INVALID, "the body must be like {\"key\": \"Spring\"}");
    struct season_edit *edit = CALL_STATE(call, struct season_edit, clear_edit);
    snprintf(edit->key, sizeof edit->key, "%s", key);
    return json_check_keys(call->json, (const char *[]){"key", "whole_game", NULL}, err) &&
           content_key_check(key, err) &&
           season_flag_parse(call->json, "whole_game", &edit->is_for_game, err) &&
           call_write(call, rename_seasons, send_edited);
}

bool post_rescan(struct call *call, struct fault *err)
{
    if (!service_syncer(call->service, call->map->id.text))
        return fail(err, FAULT_CONFLICT, "map %s has no sources to look at", call->map->id.text);
    call_wake_sources(call, call->map->id.text, false);
    reply_empty(&call->request, MHD_HTTP_ACCEPTED);
    return true;
}
