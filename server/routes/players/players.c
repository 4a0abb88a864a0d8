/* With these routes a game says where its players are. */
#include "server/routes/dispatch/parameters.h"
#include "server/routes/players/forget.h"

enum {
    PLAYERS_PER_BATCH = 500
};

/* A first position uncovers a whole circle, and a step only a few chunks. */
#define WRITE_TIME_PER_PLAYER MILLISECOND

struct pushed_player {
    struct player_report report;
    char *name;
    bool has_allies;
    text_list allies;
    json_t *look;
};

struct players_call {
    struct game game;
    LIST(struct pushed_player) players;
};

static void clear_players_call(void *context)
{
    struct players_call *state = context;
    list_each (player, &state->players) {
        free(player->name);
        text_list_clear(&player->allies);
        json_decref(player->look);
    }
    free(state->players.items);
    free(state->game.maps.items);
}

static struct players_call *begin(struct call *call)
{
    struct players_call *state = CALL_STATE(call, struct players_call, clear_players_call);
    state->game = settings_game(call->settings, call->map);
    return state;
}

static bool parse_number(const json_t *fields, const char *name, bool *is_given, double *value,
                         struct fault *err)
{
    const json_t *field = json_member(fields, name);
    *is_given = field;
    *value = json_number_value(field);
    return !field || json_is_number(field) ||
           fail(err, FAULT_INVALID, "\"%s\" must be a number", name);
}

static bool parse_position(const json_t *fields, struct player_report *report, struct fault *err)
{
    bool has_y, has_ttl;
    if (!parse_number(fields, "x", &report->has_position, &report->x, err) ||
        !parse_number(fields, "y", &has_y, &report->y, err) ||
        !parse_number(fields, "height", &report->has_height, &report->height, err) ||
        !parse_number(fields, "heading", &report->has_heading, &report->heading, err) ||
        !parse_number(fields, "ttl", &has_ttl, &report->ttl, err))
        return false;
    if (has_ttl && report->ttl <= 0)
        return fail(err, FAULT_INVALID, "\"ttl\" must be above 0");
    return report->has_position == has_y || fail(err, FAULT_INVALID, "\"x\" and \"y\" go together");
}

static bool parse_allies(const json_t *allies, struct pushed_player *player, struct fault *err)
{
    player->has_allies = allies;
    if (allies && !json_is_array(allies))
        return fail(err, FAULT_INVALID, "\"allies\" must be a list of ids");
    if (json_array_size(allies) > ALLIES_MAX)
        return fail(err, FAULT_PAST_LIMIT, "the limit is %d allies", ALLIES_MAX);
    for (size_t i = 0; i < json_array_size(allies); i++) {
        const char *text = json_string_value(json_array_get(allies, i));
        struct name id;
        if (!player_id_parse(&id, text ? text : "", err))
            return fail_at(err, "\"allies\"");
        *list_add(&player->allies) = text_copy(text);
    }
    return true;
}

/* The marker checks the fields of its look, once there is a position for it. */
static bool parse_look(const json_t *fields, struct pushed_player *player, struct fault *err)
{
    const json_t *hidden = json_member(fields, "hidden");
    player->report.sets_hidden = hidden;
    player->report.is_hidden = json_is_true(hidden);
    player->look = json_pack("{s:O*, s:O*, s:O*}", "color", json_member(fields, "color"), "icon",
                             json_member(fields, "icon"), "data", json_member(fields, "data"));
    player->report.look = player->look;
    if (json_object_size(player->look) && !player->report.has_position)
        return fail(err, FAULT_INVALID, "\"color\", \"icon\" and \"data\" go with a position");
    return !hidden || json_is_boolean(hidden) ||
           fail(err, FAULT_INVALID, "\"hidden\" must be true or false");
}

/* `id` is the one in the path, or NULL. */
static bool parse_player(struct players_call *state, const json_t *fields, const char *id,
                         struct fault *err)
{
    static const char *const keys[] = {"id",      "name",   "x",   "y",      "height",
                                       "heading", "allies", "ttl", "hidden", "color",
                                       "icon",    "data",   NULL};
    struct pushed_player *player = list_add(&state->players);
    *player = (struct pushed_player){0};
    if (!json_check_keys(fields, keys, err))
        return false;
    const json_t *name = json_member(fields, "name"), *own_id = json_member(fields, "id");
    const char *text = json_is_string(own_id) ? json_string_value(own_id) : "";
    if (id && own_id && !text_equal(id, text))
        return fail(err, FAULT_INVALID, "the player's \"id\" differs from the one in the URL");
    if (name && !json_is_string(name))
        return fail(err, FAULT_INVALID, "\"name\" must be a string");
    /* A player chooses their name, so a long one must not fail the others' positions. */
    player->name =
        json_string_length(name) ? text_shorten(json_string_value(name), PLAYER_TITLE_MAX) : NULL;
    return player_id_parse(&player->report.id, id ? id : text, err) &&
           parse_position(fields, &player->report, err) && parse_look(fields, player, err) &&
           parse_allies(json_member(fields, "allies"), player, err);
}

static void write_players(struct call *call, struct txn *txn)
{
    struct players_call *state = call->state;
    list_each (player, &state->players) {
        player->report.name = player->name;
        player->report.allies = player->has_allies ? &player->allies : NULL;
        presence_report(txn, &state->game, call->map->id.text, &player->report);
    }
}

static bool send_written(struct call *call, struct fault *err)
{
    (void)err;
    const struct players_call *state = call->state;
    call->service->has_pushed_players = true;
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:I}", "written", (json_int_t)state->players.count));
    return true;
}

bool put_player(struct call *call, struct fault *err)
{
    return parse_player(begin(call), call->json, call->captures[0], err) &&
           call_write(call, write_players, send_written);
}

bool post_players(struct call *call, struct fault *err)
{
    struct players_call *state = begin(call);
    size_t count = json_array_size(call->json);
    if (!json_is_array(call->json))
        return fail(err, FAULT_INVALID, "the body must be an array of players");
    if (count > PLAYERS_PER_BATCH)
        return fail(err, FAULT_PAST_LIMIT, "the limit is %d players in one request; send several",
                    PLAYERS_PER_BATCH);
    for (size_t i = 0; i < count; i++)
        if (!parse_player(state, json_array_get(call->json, i), NULL, err))
            return fail_at(err, "player %zu", i);
    call->write.estimate = (micros)count * WRITE_TIME_PER_PLAYER;
    return call_write(call, write_players, send_written);
}

static void end_presence(struct call *call, struct txn *txn)
{
    presence_end(txn, &((struct players_call *)call->state)->game, call->captures[0]);
}

static bool send_left(struct call *call, struct fault *err)
{
    (void)err;
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

bool delete_player(struct call *call, struct fault *err)
{
    struct name id;
    bool forgets = false;
    if (!player_id_parse(&id, call->captures[0], err) ||
        !parameter_either(call, "forget", "0", "1", &forgets, err))
        return false;
    if (forgets)
        return forget_player(call, err);
    if (parameter(call, "dry_run"))
        return fail(err, FAULT_INVALID, "`dry_run` goes with forget=1");
    begin(call);
    return call_write(call, end_presence, send_left);
}
