/* This stand-in plays the RCON port of Minecraft. */
#include "tests/support/games/stand_in.h"

#include <endian.h>
#include <math.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#define IN "execute in "
#define WITH_SCORE "scores={map="
#define GET_DATA "data get entity @s "

enum {
    HEAD = 12,
    PIECE = 4096
};

static void send_packet(struct stand_in *game, int32_t id, int32_t type, const void *body,
                        size_t size)
{
    struct buffer out = {0};
    buffer_append(&out, (uint32_t[]){htole32(size + 10), htole32(id), htole32(type)}, HEAD);
    buffer_append(&out, body, size);
    buffer_append(&out, "\0", 2);
    stand_in_send(game, out.bytes, out.size);
    buffer_clear(&out);
}

/* Java writes large numbers with an exponent. */
static void add_double(struct buffer *out, double value, const char *after)
{
    if (fabs(value) >= 100)
        buffer_printf(out, "%.6gE2d%s", value / 100, after);
    else
        buffer_printf(out, "%.2fd%s", value, after);
}

static const char *dimension_of(const struct actor *actor)
{
    return actor->dimension ? actor->dimension : "minecraft:overworld";
}

static void describe(struct stand_in *game, const struct actor *it, const char *command,
                     struct buffer *out)
{
    if (text_equal(command, "scoreboard players get @s map")) {
        buffer_printf(out, "%s has %d [%s]", it->name, it->score, game->objective_title);
        return;
    }
    game->serialisations++;
    buffer_printf(out, "%s has the following entity data: ", it->name);
    if (text_equal(command, GET_DATA "Pos")) {
        buffer_append_text(out, "[");
        add_double(out, it->x, ", ");
        add_double(out, it->height, ", ");
        add_double(out, it->z, "]");
    } else if (text_equal(command, GET_DATA "UUID"))
        buffer_printf(out, "[I; -1, 1, -2147483648, %d]", it->number);
    else if (text_equal(command, GET_DATA "Dimension"))
        buffer_printf(out, "\"%s\"", dimension_of(it));
    else {
        expect(text_equal(command, GET_DATA "Rotation"), "the daemon sent: %s", command);
        buffer_printf(out, "[%.2ff, 37.499916f]", it->yaw);
    }
}

static bool passes(const struct actor *actor, const char *command, const char *filter)
{
    if (text_equal(filter, "distance=0..")) {
        const char *named = command + strlen(IN), *own = dimension_of(actor);
        return text_starts_with(named, own) && named[strlen(own)] == ' ';
    }
    if (text_starts_with(filter, WITH_SCORE))
        return actor->score == strtol(filter + strlen(WITH_SCORE), NULL, 10);
    bool is_wanted = !strstr(filter, "=!");
    if (text_starts_with(filter, "gamemode=") && text_has_ending(filter, "spectator"))
        return actor->is_spectator == is_wanted;
    expect(text_starts_with(filter, "tag=") && text_has_ending(filter, "chunkmap_hidden"),
           "the daemon sent: %s", command);
    return actor->has_hidden_tag == is_wanted;
}

static bool is_selected(const struct actor *actor, const char *command)
{
    const char *start = strstr(command, "@a[");
    char *inside = start ? must(strndup(start + 3, strcspn(start + 3, "]"))) : text_copy("");
    text_list filters = text_split(inside);
    bool is = true;
    list_each (filter, &filters)
        is &= passes(actor, command, *filter);
    text_list_clear(&filters);
    free(inside);
    return is;
}

static void execute(struct stand_in *game, const char *command, struct buffer *out)
{
    const char *action = strstr(command, " run ");
    expect(text_starts_with(command, "execute ") && action, "the daemon sent: %s", command);
    if (text_has_ending(command, "Pos"))
        buffer_append_text(out, game->stray_reply);
    list_each (actor, &game->actors)
        if (is_selected(actor, command)) {
            buffer_append_text(out, out->size ? game->separator : "");
            describe(game, actor, action + strlen(" run "), out);
        }
    if (!out->size && *game->separator)
        buffer_append_text(out, "No entity was found");
}

static void run(struct stand_in *game, int32_t id, const char *command)
{
    struct buffer out = {0};
    buffer_reserve(&out, 1);
    if (text_equal(command, "execute if entity @a")) {
        game->polls++;
        buffer_printf(&out, game->actors.count ? "Test passed, count: %zu" : "Test failed",
                      game->actors.count);
    } else if (game->is_folia)
        buffer_printf(&out, "Incorrect argument for command\n%s<--[HERE]", command);
    else if (text_equal(command, "scoreboard objectives add map trigger"))
        game->has_objective = true;
    else if (text_starts_with(command, "scoreboard players set ")) {
        expect(text_has_ending(command, "] map 0"), "the daemon sent: %s", command);
        list_each (actor, &game->actors)
            if (is_selected(actor, command))
                actor->score = 0;
    } else if (!text_equal(command, "scoreboard players enable @a map"))
        execute(game, command, &out);
    else if (!game->has_objective)
        buffer_append_text(&out, "Unknown scoreboard objective 'map'");
    else
        list_each (actor, &game->actors)
            actor->may_trigger = true;
    if (game->after_command)
        game->after_command(game, command);
    size_t sent = 0;
    do
        send_packet(game, id, 0, out.bytes + sent, MIN(PIECE, out.size - sent));
    while ((sent += PIECE) < out.size);
    buffer_clear(&out);
}

static void answer(struct stand_in *game, int32_t id, int32_t type, const char *body)
{
    if (type == 3) {
        game->is_logged_in = text_equal(body, game->password);
        game->wrong_passwords += !game->is_logged_in;
        send_packet(game, game->is_logged_in ? id : -1, 2, "", 0);
        return;
    }
    expect(game->is_logged_in, "the daemon sent a command before its login");
    if (type == 2)
        run(game, id, body);
    else
        send_packet(game, id, 0, "Unknown request 64", strlen("Unknown request 64"));
}

/* The pause lets a second packet arrive, if the daemon has wrongly sent one. */
static void converse(struct stand_in *game)
{
    char packet[1460];
    while (recv(game->client, packet, 1, MSG_PEEK) == 1) {
        usleep(POLL_MICROSECONDS);
        ssize_t size = recv(game->client, packet, sizeof packet, 0);
        uint32_t head[3];
        if (size < 0)
            return;
        memcpy(head, packet, HEAD);
        expect(size >= HEAD + 2 && le32toh(head[0]) + 4 == size && !packet[size - 2],
               "one read gave %zd bytes, which are not one packet", size);
        pthread_mutex_lock(&game->lock);
        if (!game->is_mute)
            answer(game, (int32_t)le32toh(head[1]), (int32_t)le32toh(head[2]), packet + HEAD);
        pthread_mutex_unlock(&game->lock);
    }
}

struct stand_in *stand_in_rcon(void)
{
    return stand_in_start("rcon", converse);
}

void stand_in_trigger(struct stand_in *game, int number, const char *code)
{
    for (bool is_done = false; !is_done; usleep(POLL_MICROSECONDS)) {
        pthread_mutex_lock(&game->lock);
        list_each (actor, &game->actors)
            if (actor->number == number && actor->may_trigger) {
                actor->score = (int)strtol(code, NULL, 10);
                actor->may_trigger = false;
                is_done = true;
            }
        pthread_mutex_unlock(&game->lock);
    }
}
