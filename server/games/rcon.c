/* This protocol follows Minecraft by RCON. That carries no chat, so a player puts their code into a
 * scoreboard objective with /trigger. */
#include "server/games/protocol.h"
#include "server/games/rcon_replies.h"

#include <endian.h>
#include <stdio.h>

#define GET_DATA "run data get entity @s "
#define ADD_OBJECTIVE "scoreboard objectives add " TRIGGER_OBJECTIVE " trigger"
#define ENABLE_TRIGGER "scoreboard players enable @a " TRIGGER_OBJECTIVE
#define GET_SCORES "execute as @a run scoreboard players get @s " TRIGGER_OBJECTIVE
#define REPLY_MAX MIB

enum {
    TYPE_REPLY = 0,
    TYPE_COMMAND = 2,
    TYPE_LOGIN = 3,
    TYPE_UNKNOWN = 100,
    PIECE_CHARACTERS = 4096,
    LOOKUPS_PER_POLL = 10
};

static const char *const commands[] = {
    [RCON_POSITION] = "execute as @a " GET_DATA "Pos",
    [RCON_UUID] = "execute as @a " GET_DATA "UUID",
    [RCON_DIMENSION] = "execute as @a " GET_DATA "Dimension",
    [RCON_ROTATION] = "execute as @a " GET_DATA "Rotation",
};

struct console {
    struct link *link;
    struct connection *connection;
    int32_t last_id;
    bool has_objective;
    score_list scores; /* These have been dealt with. A score stays until its player types anew. */
};

/* The game hangs up unless one read gives it exactly one packet. */
static bool send_packet(struct console *console, int32_t type, const char *text, struct fault *err)
{
    console->last_id = console->last_id % INT32_MAX + 1;
    size_t size = RCON_HEAD_BYTES + strlen(text) + RCON_TAIL_BYTES;
    uint32_t head[] = {htole32(size - sizeof head[0]), htole32(console->last_id), htole32(type)};
    struct buffer packet = {0};
    buffer_append(&packet, head, sizeof head);
    buffer_append_text(&packet, text);
    buffer_append(&packet, "\0", RCON_TAIL_BYTES);
    bool ok = connection_send(console->connection, packet.bytes, packet.size, err);
    buffer_clear(&packet);
    return ok;
}

/* The packet lasts until it is consumed. */
static bool receive_packet(struct console *console, micros deadline, struct rcon_packet *packet,
                           struct fault *err)
{
    const struct buffer *received = &console->connection->received;
    while (rcon_parse_packet(received->bytes, received->size, packet)) {
        if (clock_now() >= deadline)
            return fail(err, FAULT_BUSY, "the game does not answer");
        if (packet->size)
            return true;
        if (!connection_receive(console->connection, deadline, err))
            return false;
    }
    return fail(err, FAULT_BUSY,
                "what answers is not RCON; is this the rcon.port of server.properties?");
}

static bool log_in(struct console *console, struct fault *err)
{
    micros deadline = clock_now() + GAME_PATIENCE;
    struct rcon_packet packet = {.type = TYPE_REPLY};
    if (!send_packet(console, TYPE_LOGIN, link_settings_of(console->link)->password, err))
        return false;
    while (packet.type == TYPE_REPLY && packet.id != -1) {
        if (!receive_packet(console, deadline, &packet, err))
            return fail_at(err, "cannot log in to the rcon.port");
        connection_consume(console->connection, packet.size);
    }
    return packet.id == console->last_id ||
           fail(err, FAULT_FORBIDDEN,
                "it refuses the password; give the rcon.password of server.properties, and restart "
                "or reload chunkmap");
}

/* A long reply comes in pieces with no end mark. The answer to one more packet makes one. */
static bool receive_reply(struct console *console, struct buffer *reply, struct fault *err)
{
    micros deadline = clock_now() + GAME_PATIENCE;
    int32_t id = console->last_id;
    for (struct rcon_packet packet; receive_packet(console, deadline, &packet, err);) {
        bool has_asked_for_end = console->last_id != id;
        if (packet.id == id)
            buffer_append(reply, packet.text, packet.text_size);
        connection_consume(console->connection, packet.size);
        if (has_asked_for_end ? packet.id != id : packet.text_size < PIECE_CHARACTERS)
            return true;
        if (reply->size > REPLY_MAX)
            return fail(err, FAULT_BUSY, "a reply of the game has no end");
        if (!has_asked_for_end && !send_packet(console, TYPE_UNKNOWN, "", err))
            return false;
    }
    return false;
}

/* Gives the reply, which the caller frees, or NULL. */
static char *ask(struct console *console, const char *command, struct fault *err)
{
    struct buffer reply = {0};
    if (!send_packet(console, TYPE_COMMAND, command, err) || !receive_reply(console, &reply, err)) {
        buffer_clear(&reply);
        return NULL;
    }
    buffer_append(&reply, "", 1);
    return (char *)reply.bytes;
}

/* A trigger works once, and is then enabled anew. */
static bool enable_trigger(struct console *console, struct fault *err)
{
    char *added = console->has_objective ? text_copy("") : ask(console, ADD_OBJECTIVE, err);
    char *reply = added ? ask(console, ENABLE_TRIGGER, err) : NULL;
    free(added);
    if (!reply)
        return false;
    console->has_objective = !text_starts_with(reply, "Unknown scoreboard objective");
    if (text_starts_with(reply, "Enable only works on trigger"))
        link_warn_once(console->link,
                       "nobody can sign in, as the scoreboard has an objective \"" TRIGGER_OBJECTIVE
                       "\" that is no trigger; remove it");
    free(reply);
    return true;
}

static bool has_score(const score_list *scores, const struct rcon_score *wanted)
{
    list_each (score, scores)
        if (score->value == wanted->value && text_equal(score->name, wanted->name))
            return true;
    return false;
}

/* Gives NULL if names cannot tell who it is: two share one, or one imitates a score. */
static const struct sighting *find_by_name(const struct rcon_roster *roster, const char *uuids,
                                           const score_list *scores, const char *name)
{
    const struct sighting *found = NULL;
    size_t players = 0, entries = 0;
    for (size_t i = 0; i < roster->names.count; i++)
        if (text_equal(roster->names.items[i], name)) {
            found = &roster->players.items[i];
            players++;
        }
    list_each (score, scores)
        entries += text_equal(score->name, name);
    return players == 1 && entries == 1 && !strstr(uuids, " [" TRIGGER_OBJECTIVE "]") ? found
                                                                                      : NULL;
}

static bool find_by_score(struct console *console, const struct rcon_roster *roster, int32_t score,
                          const struct sighting **found, struct fault *err)
{
    char *command =
        text_format("execute as @a[scores={" TRIGGER_OBJECTIVE "=%d}] " GET_DATA "UUID", score);
    char *reply = ask(console, command, err);
    bool ok = reply;
    struct name id = rcon_only_uuid(reply ? reply : "");
    list_each (player, &roster->players)
        if (name_is(&player->id, id.text))
            *found = player;
    free(reply);
    free(command);
    return ok;
}

static bool hear_codes(struct console *console, const struct rcon_roster *roster, const char *uuids,
                       struct fault *err)
{
    char *reply = ask(console, GET_SCORES, err);
    if (!reply)
        return false;
    score_list scores = rcon_parse_scores(reply);
    bool ok = true;
    int lookups = 0;
    list_each (score, &scores) {
        if (!ok || score->value <= 0 || has_score(&console->scores, score))
            continue;
        const struct sighting *player = find_by_name(roster, uuids, &scores, score->name);
        if (!player && lookups++ < LOOKUPS_PER_POLL)
            ok = find_by_score(console, roster, score->value, &player, err);
        else if (!player)
            score->value = 0; /* It is then new to the next poll. */
        char code[CODE_DIGITS_MAX + 1];
        snprintf(code, sizeof code, "%d", score->value);
        if (player)
            link_vouch(console->link, player, code);
    }
    score_list_clear(&console->scores);
    console->scores = scores;
    free(reply);
    return ok;
}

/* An empty game takes one command. */
static bool ask_for_players(struct console *console, char *replies[RCON_FIELDS], struct fault *err)
{
    for (enum rcon_field field = 0; field < RCON_FIELDS; field++) {
        bool is_empty = field != RCON_POSITION && !rcon_has_entries(replies[RCON_POSITION]);
        if (!(replies[field] = is_empty ? text_copy("") : ask(console, commands[field], err)))
            return false;
    }
    return true;
}

static bool take_players(struct console *console, char *const replies[RCON_FIELDS],
                         struct fault *err)
{
    struct rcon_roster roster = rcon_join_replies(replies);
    if (roster.strange == RCON_FIELDS)
        link_see(console->link, &roster.players);
    else
        link_note_waiting(
            console->link,
            "its reply to `%s` is not understood; the link needs Minecraft 1.16 or later",
            commands[roster.strange]);
    bool ok = !roster.players.count || (enable_trigger(console, err) &&
                                        (!link_awaits_codes(console->link) ||
                                         hear_codes(console, &roster, replies[RCON_UUID], err)));
    rcon_roster_clear(&roster);
    return ok;
}

static bool poll_game(struct console *console, struct fault *err)
{
    micros next = clock_now() + POLL_INTERVAL;
    char *replies[RCON_FIELDS] = {0};
    bool ok = ask_for_players(console, replies, err) && take_players(console, replies, err);
    for (enum rcon_field field = 0; field < RCON_FIELDS; field++)
        free(replies[field]);
    return ok && connection_pause(console->connection, next, err);
}

void rcon_follow(struct link *link, struct connection *connection, struct fault *err)
{
    struct console console = {link, .connection = connection};
    if (connection_open(connection, &link_settings_of(link)->address, err) && log_in(&console, err))
        while (poll_game(&console, err))
            continue;
    score_list_clear(&console.scores);
}
