/* These routes give out, list and revoke tokens. */
#include "core/store/tokens/tokens.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/players/sign_in.h"

enum {
    TOKEN_NAME_MAX = 256
};

#define LIFETIME_MAX (100 * 366 * 86400.0)

struct issue {
    char *secret;
    struct token *token;
    text_list missing; /* These are the layers that it names outright and the season lacks. */
    text_list revoked; /* These tokens have made room for it. */
};

static void clear_issue(void *state)
{
    struct issue *issue = state;
    free(issue->secret);
    token_release(issue->token);
    text_list_clear(&issue->missing);
    text_list_clear(&issue->revoked);
}

static json_t *describe(const struct token *token)
{
    json_t *layers = json_array();
    list_each (pattern, &token->layers)
        json_append_take(&layers, json_string(*pattern));
    return json_pack("{s:s, s:s, s:o, s:s?, s:s, s:o, s:o?, s:s*}", "id", token->id, "role",
                     role_name(token->role), "layers", layers, "name", token->name, "map",
                     token->map.text, "created", json_time(token->created / SECOND), "expires",
                     token->expires == NEVER ? NULL : json_time(token->expires / SECOND), "player",
                     token->player.text[0] ? token->player.text : NULL);
}

static bool take_role(struct token *token, const json_t *value, struct fault *err)
{
    token->role = role_named(json_is_string(value) ? json_string_value(value) : "");
    return token->role ||
           fail(err, FAULT_INVALID, "\"role\" must be \"read\", \"write\", \"player\" or \"game\"");
}

static bool is_for_game(const struct token *token)
{
    return token->role == ROLE_PLAYER || token->role == ROLE_GAME;
}

static bool take_player(struct token *token, const json_t *value, struct fault *err)
{
    struct name id;
    if (token->role != ROLE_PLAYER)
        return !value || fail(err, FAULT_INVALID, "\"player\" goes with the role \"player\"");
    if (!player_id_parse(&id, json_is_string(value) ? json_string_value(value) : "", err))
        return fail_at(err, "\"player\"");
    token_give_to_player(token, id.text);
    return true;
}

static bool take_layers(struct token *token, const json_t *layers, struct fault *err)
{
    bool has_none = !layers || (json_is_array(layers) && !json_array_size(layers));
    if (token->role == ROLE_PLAYER)
        return has_none ||
               fail(err, FAULT_INVALID, "a token of the role \"player\" takes no \"layers\"");
    text_list_clear(&token->layers);
    if (token->role == ROLE_GAME && has_none)
        return true;
    if (json_array_size(layers) > LAYERS_MAX)
        return fail(err, FAULT_PAST_LIMIT, "the limit is %d layers or patterns in one token",
                    LAYERS_MAX);
    size_t index;
    json_t *layer;
    json_array_foreach (layers, index, layer) {
        if (!json_is_string(layer))
            break;
        if (!name_pattern_check(json_string_value(layer), err))
            return fail_at(err, "\"layers\"");
        *list_add(&token->layers) = text_copy(json_string_value(layer));
    }
    return (index && index == json_array_size(layers)) ||
           fail(err, FAULT_INVALID, "\"layers\" must be a list like [\"player.7\", \"team.*\"]");
}

static bool take_name(struct token *token, const json_t *name, struct fault *err)
{
    if (name && !json_is_string(name))
        return fail(err, FAULT_INVALID, "\"name\" must be a string");
    text_replace(&token->name, json_string_value(name));
    return json_string_length(name) <= TOKEN_NAME_MAX ||
           fail(err, FAULT_PAST_LIMIT, "the limit for \"name\" is %d bytes", TOKEN_NAME_MAX);
}

static bool take_lifetime(struct token *token, const json_t *value, struct fault *err)
{
    token->expires = NEVER;
    if (!value)
        return true;
    double seconds = json_number_value(value);
    if (seconds <= 0)
        return fail(err, FAULT_INVALID, "\"expires_in\" must be a number of seconds above 0");
    if (seconds > LIFETIME_MAX)
        return fail(err, FAULT_PAST_LIMIT, "the limit for \"expires_in\" is 100 years");
    token->expires = clock_calendar() + (micros)(seconds * SECOND);
    return true;
}

static bool take_map(struct token *token, const struct call *call, struct fault *err)
{
    const json_t *named = json_member(call->json, "map");
    bool is_clear = true;
    list_each (map, &call->settings->maps)
        is_clear &=
            map == call->map || (is_for_game(token) && name_is(&map->game, call->map->game.text));
    if (!named && !call->names_map && !is_clear && access_is_admin(call))
        return fail(err, FAULT_INVALID, "there are several maps, so a token must name its \"map\"");
    const char *id = named ? json_string_value(named) : call->map->id.text;
    if (!id || (call->names_map && !name_is(&call->map->id, id)))
        return fail(err, FAULT_INVALID, "\"map\" must be a map's id, the same as any in the URL");
    const struct map_settings *map = settings_find_map(call->settings, id);
    if (!map)
        return fail(err, FAULT_NOT_FOUND, "there is no map \"%.80s\"", id);
    token->map = is_for_game(token) ? map->game : map->id;
    return true;
}

/* The link is relative to the request. It opens the viewer on the layers that the token names
 * outright. */
static json_t *share_link(const struct call *call, const struct issue *issue)
{
    struct buffer link = {0};
    if (call->names_map)
        buffer_printf(&link, "./?token=%s", issue->secret);
    else
        buffer_printf(&link, "maps/%s/?token=%s", issue->token->map.text, issue->secret);
    const char *separator = "&layers=";
    list_each (layer, &issue->token->layers)
        if (!strchr(*layer, '*')) {
            buffer_printf(&link, "%s%s", separator, *layer);
            separator = ",";
        }
    json_t *text = json_stringn((const char *)link.bytes, link.size);
    buffer_clear(&link);
    return text;
}

static void save_token(struct call *call, struct txn *txn)
{
    struct issue *issue = call->state;
    struct season season;
    token_save(txn->db, issue->token);
    text_list_clear(&issue->missing);
    text_list_clear(&issue->revoked);
    if (!access_is_admin(call))
        token_rows_trim_player(txn->db, issue->token->map.text, issue->token->player.text,
                               TOKENS_PER_PLAYER, &issue->revoked);
    if (is_for_game(issue->token) || !season_current(txn->db, issue->token->map.text, &season))
        return;
    list_each (layer, &issue->token->layers)
        if (!strchr(*layer, '*') && !layer_find(txn->db, &season, *layer).id)
            *list_add(&issue->missing) = text_copy(*layer);
}

/* A mistyped id would otherwise give its holder an empty map, with no word of why. */
static json_t *describe_with_warning(const struct issue *issue)
{
    json_t *reply = describe(issue->token);
    if (!issue->missing.count)
        return reply;
    char *names = text_list_join(&issue->missing, ", ");
    json_set_take(&reply, "warning",
                  json_sprintf("the map has no layer %s yet; GET /info lists those that it has, "
                               "and PATCH /tokens/%s corrects this token",
                               names, issue->token->id));
    free(names);
    return reply;
}

static bool send_issued(struct call *call, struct fault *err)
{
    (void)err;
    const struct issue *issue = call->state;
    keyring_add(call->service->keyring, issue->token);
    revoke_tokens(call, &issue->revoked);
    json_t *reply = describe_with_warning(issue);
    json_set_take(&reply, "token", json_string(issue->secret));
    json_set_take(&reply, "link",
                  issue->token->role == ROLE_READ ? share_link(call, issue) : json_null());
    reply_json_take(&call->request, MHD_HTTP_CREATED, reply);
    return true;
}

static bool check_issuer(const struct call *call, const struct token *token, struct fault *err)
{
    return access_is_admin(call) ||
           (token->role == ROLE_PLAYER && name_is(&token->map, call->token->map.text)) ||
           fail(err, FAULT_FORBIDDEN,
                "a game token makes only tokens of the role \"player\", for its own game");
}

bool post_token(struct call *call, struct fault *err)
{
    static const char *const keys[] = {"role", "layers",     "player", "name",
                                       "map",  "expires_in", NULL};
    struct issue *issue = CALL_STATE(call, struct issue, clear_issue);
    issue->secret = secret_new();
    struct token *token = issue->token = token_new(ROLE_READ, issue->secret);
    return (json_check_keys(call->json, keys, err) || fail_at(err, "the body")) &&
           take_role(token, json_member(call->json, "role"), err) &&
           take_layers(token, json_member(call->json, "layers"), err) &&
           take_player(token, json_member(call->json, "player"), err) &&
           take_name(token, json_member(call->json, "name"), err) &&
           take_lifetime(token, json_member(call->json, "expires_in"), err) &&
           take_map(token, call, err) && check_issuer(call, token, err) &&
           call_write(call, save_token, send_issued);
}

static void update_token(struct call *call, struct txn *txn)
{
    if (token_row_delete(txn->db, call->captures[0]))
        save_token(call, txn);
    else
        (void)db_fail(txn->db, FAULT_NOT_FOUND, "there is no token with that id");
}

static bool send_updated(struct call *call, struct fault *err)
{
    (void)err;
    const struct issue *issue = call->state;
    keyring_add(call->service->keyring, issue->token);
    streams_review(call->service->streams);
    reply_json_take(&call->request, MHD_HTTP_OK, describe_with_warning(issue));
    return true;
}

/* Null takes a name or an expiry away. */
bool patch_token(struct call *call, struct fault *err)
{
    const struct token *old = keyring_find_id(call->service->keyring, call->captures[0]);
    if (!old)
        return fail(err, FAULT_NOT_FOUND, "there is no token with that id");
    struct token *token = CALL_STATE(call, struct issue, clear_issue)->token = token_copy(old);
    const json_t *body = call->json;
    return (json_check_keys(body, (const char *[]){"layers", "name", "expires_in", NULL}, err) ||
            fail_at(err, "the body")) &&
           (!json_object_get(body, "layers") ||
            take_layers(token, json_member(body, "layers"), err)) &&
           (!json_object_get(body, "name") || take_name(token, json_member(body, "name"), err)) &&
           (!json_object_get(body, "expires_in") ||
            take_lifetime(token, json_member(body, "expires_in"), err)) &&
           call_write(call, update_token, send_updated);
}

static void read_tokens(struct call *call, struct reader *reader)
{
    token_list tokens = {0};
    tokens_load(reader->db, &tokens);
    json_t *described = json_array();
    list_each (token, &tokens) {
        if (!call->names_map || name_is(&call->map->id, (*token)->map.text))
            json_append_take(&described, describe(*token));
        token_release(*token);
    }
    free(tokens.items);
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:o}", "tokens", described));
}

bool get_tokens(struct call *call, struct fault *err)
{
    return call_read(call, read_tokens, err);
}

static void erase_token(struct call *call, struct txn *txn)
{
    if (!token_row_delete(txn->db, call->captures[0]))
        (void)db_fail(txn->db, FAULT_NOT_FOUND, "there is no token with that id");
}

static bool send_revoked(struct call *call, struct fault *err)
{
    (void)err;
    keyring_remove(call->service->keyring, call->captures[0]);
    streams_review(call->service->streams);
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

bool delete_token(struct call *call, struct fault *err)
{
    (void)err;
    return call_write(call, erase_token, send_revoked);
}
