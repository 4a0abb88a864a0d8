/* This stand-in plays the telnet console of 7 Days to Die. */
#include "core/base/clock.h"
#include "tests/support/games/stand_in.h"

#include <sys/socket.h>

static void add_log_line(struct buffer *out, const char *line)
{
    buffer_printf(out, "2026-11-19T10:00:00 %.3f INF %s\r\n", 50000 + (double)clock_now() / SECOND,
                  line);
}

static void send_take(struct stand_in *game, struct buffer *out)
{
    stand_in_send(game, out->bytes, out->size);
    buffer_clear(out);
}

void stand_in_log(struct stand_in *game, const char *line)
{
    struct buffer out = {0};
    pthread_mutex_lock(&game->lock);
    expect(game->is_logged_in, "nobody hears the log");
    add_log_line(&out, line);
    /* The game writes a line at once, so a loaded machine must not put a silence inside it. */
    send(game->client, out.bytes, out.size, MSG_NOSIGNAL);
    pthread_mutex_unlock(&game->lock);
    buffer_clear(&out);
}

static void list_players(struct stand_in *game, struct buffer *out)
{
    game->polls++;
    if (game->is_booting) {
        buffer_append_text(
            out, "*** ERROR: Command 'lp' can only be executed when a game is started.\r\n");
        return;
    }
    add_log_line(out, "Executing command 'lp' by Telnet from 127.0.0.1:50000");
    list_each (it, &game->actors) {
        char *ids = it->is_local ? text_format("Local_%s, crossid=<unknown>", it->name)
                                 : text_format("Steam_%d, crossid=EOS_%d", it->number, it->number);
        buffer_printf(
            out,
            "%td. id=%d, %s, pos=(%.1f, %.1f, %.1f), rot=(-11.2, %.1f, 0.0), remote=True, "
            "health=92, deaths=4, zombies=4, players=1, score=2, level=1, "
            "pltfmid=%s, ip=" PLAYER_ADDRESS ", ping=0\r\n",
            it - game->actors.items, it->number, it->name, it->x, it->height, it->z, it->yaw, ids);
        free(ids);
        if (game->failures) {
            game->failures--;
            buffer_append_text(out, "*** ERROR: Executing command 'lp' failed: Object reference "
                                    "not set to an instance of an object\r\n");
            return;
        }
        add_log_line(out, "Time: 8.50m FPS: 35.12 Heap: 1100.0MB Max: 1200.0MB Chunks: 441");
    }
    buffer_printf(out, "Total of %zu in the game\r\n", game->actors.count);
}

static void welcome(struct stand_in *game, struct buffer *out)
{
    game->is_logged_in = true;
    buffer_append_text(out, "\r\n\r\n*** Connected with 7DTD server.\r\n\r\nPress 'help' to get a "
                            "list of all commands. Press 'exit' to end session.\r\n\r\n");
}

static void answer(struct stand_in *game, const char *line, struct buffer *out)
{
    if (game->is_logged_in) {
        expect(text_equal(line, "lp") || text_equal(line, "exit"), "the daemon sent: %s", line);
        if (text_equal(line, "lp"))
            list_players(game, out);
    } else if (text_equal(line, game->password)) {
        buffer_append(out, "\0Logon successful.\r\n", 20);
        welcome(game, out);
    } else {
        game->wrong_passwords++;
        buffer_append_text(out, "Password incorrect, please enter password:\r\n");
    }
}

static void converse(struct stand_in *game)
{
    struct buffer out = {0};
    pthread_mutex_lock(&game->lock);
    if (game->password)
        buffer_append(&out, "\0\0Please enter password:\r\n\0", 27);
    else
        welcome(game, &out);
    if (game->is_mute)
        out.size = 0;
    send_take(game, &out);
    pthread_mutex_unlock(&game->lock);
    char line[200];
    for (size_t size = 0; size < sizeof line && recv(game->client, line + size, 1, 0) == 1;) {
        if (line[size++] != '\n')
            continue;
        line[strcspn(line, "\r\n")] = '\0';
        pthread_mutex_lock(&game->lock);
        answer(game, line, &out);
        send_take(game, &out);
        pthread_mutex_unlock(&game->lock);
        size = 0;
    }
}

struct stand_in *stand_in_telnet(void)
{
    return stand_in_start("telnet", converse);
}
