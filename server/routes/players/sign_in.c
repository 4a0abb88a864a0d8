/* These routes sign a player in and out. */
#include "server/routes/players/sign_in.h"

#include "core/store/tokens/tokens.h"
#include "server/demo/landscape.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

#define PLAYER_TOKEN_LIFETIME (366 * 86400 * SECOND)

static bool is_demo(const struct call *call)
{
    return name_is(&call->settings->demo_map, call->map->id.text);
}

bool sign_in_is_possible(const struct call *call)
{
    const struct map_settings *first = settings_find_map(call->settings, call->map->game.text);
    struct link *link = links_find(&call->service->links, first->id.text);
    bool is_linked = first->has_link || (link && link_status(link).state == LINK_CONNECTED);
    return (is_linked && !(link && link_bars_sign_ins(link))) || is_demo(call) ||
           call->service->has_pushed_players ||
           keyring_has_game_token(call->service->keyring, first->id.text);
}

static json_t *describe_problem(const struct call *call, enum sign_in_problem problem)
{
    static const char *const names[] = {NULL, "link_down", "wrong_code", "locked_out"};
    struct link *link = links_find(&call->service->links, call->map->game.text);
    if (link && link_status(link).state != LINK_CONNECTED)
        problem = PROBLEM_LINK_DOWN;
    return problem ? json_string(names[problem]) : json_null();
}

static json_t *describe_explorers(void)
{
    json_t *explorers = json_array();
    for (size_t i = 0; i < landscape_trail_count; i++)
        json_append_take(&explorers, json_pack("{s:s, s:s}", "id", landscape_trails[i].id, "name",
                                               landscape_trails[i].name));
    return explorers;
}

bool post_sign_in(struct call *call, struct fault *err)
{
    (void)err;
    const struct map_settings *first = settings_find_map(call->settings, call->map->game.text);
    struct sign_in sign_in = sign_ins_begin(call->service->sign_ins, first->id.text);
    reply_json_take(&call->request, MHD_HTTP_CREATED,
                    json_pack("{s:s, s:s, s:s+, s:i, s:o, s:o*}", "code", sign_in.code, "secret",
                              sign_in.secret, "say", first->say, sign_in.code, "expires_in",
                              SIGN_IN_SECONDS, "problem", describe_problem(call, PROBLEM_NONE),
                              "explorers", is_demo(call) ? describe_explorers() : NULL));
    return true;
}

/* The demo has no game, so anyone may vouch for one of its explorers. */
static bool check_explorer(const struct call *call, const char *id, struct fault *err)
{
    for (size_t i = 0; i < landscape_trail_count; i++)
        if (text_equal(landscape_trails[i].id, id))
            return true;
    return access_role(call) == ROLE_GAME || access_is_admin(call) ||
           fail(err, FAULT_FORBIDDEN, "the demo has no such explorer");
}

bool post_sign_in_code(struct call *call, struct fault *err)
{
    const char *id = json_string_value(json_object_get(call->json, "player"));
    const json_t *name = json_member(call->json, "name");
    if (!id || (name && !json_is_string(name)))
        return fail(
            err, FAULT_INVALID,
            "the body must be like {\"player\": \"id\", \"name\": \"Name\"}; the name is optional");
    if (!json_check_keys(call->json, (const char *[]){"player", "name", NULL}, err) ||
        !check_explorer(call, id, err) ||
        !sign_ins_vouch(call->service->sign_ins, call->map->game.text, call->captures[0], id,
                        call->token ? json_string_value(name) : NULL, err))
        return false;
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:s}", "player", id));
    return true;
}

struct sign_in_call {
    struct call *call;
    char *sign_in_secret; /* This is set while the voucher is ours but its token is not stored. */
    struct voucher voucher;
    struct player player;
    char *secret;
    struct token *token;
    struct name leaver; /* who signs out on all devices, or "" */
    text_list revoked;
};

static void clear_sign_in_call(void *context)
{
    struct sign_in_call *state = context;
    if (state->sign_in_secret)
        sign_ins_give_back(state->call->service->sign_ins, state->call->map->game.text,
                           state->sign_in_secret);
    free(state->sign_in_secret);
    free(state->secret);
    token_release(state->token);
    text_list_clear(&state->revoked);
}

void revoke_tokens(struct call *call, const text_list *ids)
{
    list_each (id, ids)
        keyring_remove(call->service->keyring, *id);
    streams_review(call->service->streams);
}

static void save_token(struct call *call, struct txn *txn)
{
    struct sign_in_call *state = call->state;
    const struct voucher *voucher = &state->voucher;
    const char *game = call->map->game.text;
    player_save(txn, game, voucher->player.text, voucher->name[0] ? voucher->name : NULL);
    state->player = player_find(txn->db, game, voucher->player.text);
    text_replace(&state->token->name, state->player.name);
    token_save(txn->db, state->token);
    text_list_clear(&state->revoked);
    token_rows_trim_player(txn->db, game, voucher->player.text, TOKENS_PER_PLAYER, &state->revoked);
}

static bool send_token(struct call *call, struct fault *err)
{
    (void)err;
    struct sign_in_call *state = call->state;
    text_replace(&state->sign_in_secret, NULL);
    keyring_add(call->service->keyring, state->token);
    revoke_tokens(call, &state->revoked);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:s, s:s, s:s}", "token", state->secret, "player",
                              state->player.id.text, "name", state->player.name));
    return true;
}

bool get_sign_in(struct call *call, struct fault *err)
{
    const char *secret = access_bearer(call);
    call->caching = CACHE_NEVER;
    if (!secret)
        return fail(err, FAULT_UNIDENTIFIED,
                    "send the \"secret\" of POST /sign-in as `Authorization: Bearer`");
    struct sign_in_call *state = CALL_STATE(call, struct sign_in_call, clear_sign_in_call);
    state->call = call;
    bool takes = !request_is(&call->request, "HEAD"); /* The reply to HEAD would lose the token. */
    if (!sign_ins_collect(call->service->sign_ins, call->map->game.text, secret, takes,
                          &state->voucher, err))
        return false;
    bool is_waiting = !state->voucher.player.text[0];
    if (is_waiting || !takes) {
        reply_json_take(&call->request, is_waiting ? MHD_HTTP_ACCEPTED : MHD_HTTP_OK,
                        json_pack("{s:s, s:o}", "status", "waiting", "problem",
                                  describe_problem(call, state->voucher.problem)));
        return true;
    }
    state->sign_in_secret = text_copy(secret);
    state->secret = secret_new();
    state->token = token_new(ROLE_PLAYER, state->secret);
    state->token->map = call->map->game;
    state->token->expires = state->token->created + PLAYER_TOKEN_LIFETIME;
    token_give_to_player(state->token, state->voucher.player.text);
    return call_write(call, save_token, send_token);
}

static void delete_tokens(struct call *call, struct txn *txn)
{
    struct sign_in_call *state = call->state;
    const struct token *token = call->write.sender;
    const char *game = (token->role == ROLE_PLAYER ? token->map : call->map->game).text;
    text_list_clear(&state->revoked);
    if (state->leaver.text[0]) {
        sign_ins_cancel(call->service->sign_ins, game, state->leaver.text);
        token_rows_trim_player(txn->db, game, state->leaver.text, 0, &state->revoked);
    } else if (token_row_delete(txn->db, token->id))
        *list_add(&state->revoked) = text_copy(token->id);
}

static bool send_signed_out(struct call *call, struct fault *err)
{
    (void)err;
    revoke_tokens(call, &((struct sign_in_call *)call->state)->revoked);
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

bool delete_sign_in(struct call *call, struct fault *err)
{
    struct sign_in_call *state = CALL_STATE(call, struct sign_in_call, clear_sign_in_call);
    bool is_everywhere = false;
    if (!parameter_either(call, "everywhere", "0", "1", &is_everywhere, err))
        return false;
    if (is_everywhere)
        state->leaver = call->token->player;
    return call_write(call, delete_tokens, send_signed_out);
}

bool delete_player_tokens(struct call *call, struct fault *err)
{
    struct sign_in_call *state = CALL_STATE(call, struct sign_in_call, clear_sign_in_call);
    return player_id_parse(&state->leaver, call->captures[0], err) &&
           call_write(call, delete_tokens, send_signed_out);
}
