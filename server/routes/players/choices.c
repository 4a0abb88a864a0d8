/* PATCH /players/<id> sets what a player chooses: to hide, whom they name, and to share their land.
 */
#include "core/players/alliances.h"
#include "core/players/sharing.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/players/caller.h"

struct flag {
    bool is_given, value;
};

struct player_patch {
    struct game game;
    struct flag hidden, share_land;
    bool has_allies;
    text_list allies; /* ids or names */
};

static void clear_patch(void *context)
{
    struct player_patch *patch = context;
    free(patch->game.maps.items);
    text_list_clear(&patch->allies);
}

static bool parse_flag(const json_t *body, const char *name, struct flag *flag, struct fault *err)
{
    const json_t *value = json_object_get(body, name);
    *flag = (struct flag){value, json_is_true(value)};
    return !value || json_is_boolean(value) || json_is_null(value) ||
           fail(err, FAULT_INVALID, "\"%s\" must be true or false", name);
}

static bool parse_allies(const json_t *allies, struct player_patch *patch, struct fault *err)
{
    patch->has_allies = allies;
    if (json_array_size(allies) > ALLIES_MAX)
        return fail(err, FAULT_PAST_LIMIT, "the limit is %d allies", ALLIES_MAX);
    bool is_sound = !allies || json_is_null(allies) || json_is_array(allies);
    for (size_t i = 0; is_sound && i < json_array_size(allies); i++) {
        const char *text = json_string_value(json_array_get(allies, i));
        is_sound = text;
        if (text)
            *list_add(&patch->allies) = text_trim(text);
    }
    return is_sound || fail(err, FAULT_INVALID, "\"allies\" must be a list of ids or names");
}

/* An id wins over a name, which anyone could take. An id that is not known yet may join later. */
static bool find_id(struct db *db, const char *game, const char *text, struct name *id)
{
    struct fault ignored;
    bool is_id = player_id_parse(id, text, &ignored);
    if (is_id && player_find(db, game, text).is_known)
        return true;
    int count = players_named(db, game, text, id);
    if (count > 1)
        return db_fail(db, FAULT_CONFLICT, "several players are called \"%.200s\"; give the id",
                       text);
    return count || is_id ||
           db_fail(db, FAULT_INVALID, "\"allies\": no player is called \"%.200s\"", text);
}

/* Their open pages then read /info again. */
static void notify(struct txn *txn, const struct game *game, const char *id)
{
    struct season season;
    list_each (map, &game->maps)
        if (game_map_season(txn->db, map, &season))
            txn_record(txn,
                       (struct change){CHANGE_LAYER, season, .layer = player_private_layer(id)});
}

static void notify_left_out(struct txn *txn, const struct game *game, const text_list *ids,
                            const text_list *others)
{
    list_each (id, ids)
        if (!text_list_has(others, *id))
            notify(txn, game, *id);
}

static void name_allies(struct txn *txn, const struct player_patch *patch, const char *player)
{
    const struct game *game = &patch->game;
    struct season season;
    if (!game_season(txn->db, game, &season))
        return;
    text_list before = {0}, ids = {0};
    struct name id;
    list_each (text, &patch->allies)
        if (find_id(txn->db, game->id.text, *text, &id) && !name_is(&id, player))
            *list_add(&ids) = text_copy(id.text);
    allies_list_named(txn->db, season.id, player, OWNED_BY_PLAYER, &before);
    allies_name(txn, season.id, player, (struct ally_list){OWNED_BY_PLAYER, .ids = &ids});
    notify_left_out(txn, game, &ids, &before);
    notify_left_out(txn, game, &before, &ids);
    text_list_clear(&before);
    text_list_clear(&ids);
}

/* Showing a player also overrules the game, until that hides them again. */
static unsigned hiders_of(const struct call *call, bool is_hidden)
{
    if (call->write.sender->role == ROLE_GAME)
        return HIDDEN_BY_GAME;
    return is_hidden ? HIDDEN_BY_CHOICE : HIDDEN_BY_CHOICE | HIDDEN_BY_GAME;
}

static void write_patch(struct call *call, struct txn *txn)
{
    const struct player_patch *patch = call->state;
    const struct game *game = &patch->game;
    const char *id = call->captures[0];
    player_save(txn, game->id.text, id, NULL);
    if (patch->hidden.is_given)
        presence_hide(txn, game, id, hiders_of(call, patch->hidden.value), patch->hidden.value);
    if (patch->share_land.is_given)
        sharing_set(txn, game, id, patch->share_land.value);
    if (patch->has_allies)
        name_allies(txn, patch, id);
    notify(txn, game, id);
}

/* A game is told nothing of the choices. */
static void send_player(struct call *call, struct reader *reader)
{
    const char *id = call->captures[0];
    reply_json_take(&call->request, MHD_HTTP_OK,
                    access_role(call) == ROLE_GAME ? json_pack("{s:s}", "player", id)
                                                   : json_player_self(call, reader->db, id));
}

static bool read_player(struct call *call, struct fault *err)
{
    return call_read_urgently(call, send_player, NULL, err);
}

bool patch_player(struct call *call, struct fault *err)
{
    static const char *const keys[] = {"hidden", "allies", "share_land", NULL};
    struct player_patch *patch = CALL_STATE(call, struct player_patch, clear_patch);
    struct name id;
    patch->game = settings_game(call->settings, call->map);
    if (!player_id_parse(&id, call->captures[0], err) || !json_check_keys(call->json, keys, err) ||
        !parse_flag(call->json, "hidden", &patch->hidden, err) ||
        !parse_flag(call->json, "share_land", &patch->share_land, err) ||
        !parse_allies(json_object_get(call->json, "allies"), patch, err))
        return false;
    if (patch->has_allies && access_role(call) == ROLE_GAME)
        return fail(err, FAULT_FORBIDDEN,
                    "these \"allies\" are the player's own; a game pushes its list with PUT");
    call->write.estimate = patch->share_land.is_given ? WRITER_GROUP_TIME / 2 : 0;
    return call_write(call, write_patch, read_player);
}
