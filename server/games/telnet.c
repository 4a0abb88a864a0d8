/* This protocol follows 7 Days to Die by its telnet console. It asks for the list of players with
 * `lp`, and hears codes in the log that is mixed in with the replies. */
#include "server/games/protocol.h"
#include "server/games/telnet_lines.h"

#include <sys/param.h>

/* Each `lp` adds a line to the game's log, so an empty game is asked seldom. */
#define IDLE_INTERVAL (15 * SECOND)
/* What comes after this much silence is not the rest of an earlier line of the game's. */
#define SILENCE (250 * MILLISECOND)
#define UPTIME_TOLERANCE 1.5

enum {
    ROWS_MAX = 1000,
    CODES_MAX = 100
};

struct heard_code {
    struct speaker speaker;
    char code[CODE_DIGITS_MAX + 1];
    bool has_waited;
};

/* A modified client may put CRLF into its text, and so make up whole lines. It does not know the
 * game's uptime, though, which stands in each line of the log. */
struct log_clock {
    double uptime;
    micros time; /* 0 before the first line */
    bool follows_silence, is_broken;
};

struct console {
    struct link *link;
    struct connection *connection;
    struct telnet_splitter splitter;
    struct log_clock clock;
    bool has_sent_password, is_logged_in, awaits_list, follows_row;
    bool has_failed; /* The latest `lp` has, as it may while someone joins. */
    micros asked, busy_until;
    micros silence;                /* This is how long we have listened since the last byte. */
    LIST(struct telnet_line) rows; /* These are of the latest list. */
    bool rows_are_odd;             /* A name has broken the list, so it may pair ids wrongly. */
    LIST(struct heard_code) codes;
};

/* One line that is out of step spoils all until the next silence, so each guess costs a message. */
static bool is_in_step(struct log_clock *clock, double uptime, micros now)
{
    double step = uptime - clock->uptime, elapsed = (double)(now - clock->time) / SECOND;
    if (clock->follows_silence || !clock->time)
        clock->is_broken = false;
    else
        clock->is_broken |= step < -UPTIME_TOLERANCE || step > elapsed + UPTIME_TOLERANCE;
    clock->uptime = uptime;
    clock->time = now;
    return !clock->is_broken;
}

static bool send_line(struct console *console, const char *text, struct fault *err)
{
    char *line = text_format("%s\r\n", text);
    bool ok = connection_send(console->connection, line, strlen(line), err);
    free(line);
    return ok;
}

static bool log_in(struct console *console, const struct telnet_line *line, struct fault *err)
{
    const char *password = link_settings_of(console->link)->password;
    console->is_logged_in = line->kind == TELNET_WELCOME;
    if (line->kind != TELNET_PROMPT && line->kind != TELNET_REFUSAL)
        return true;
    if (!password)
        return fail(err, FAULT_FORBIDDEN,
                    "it wants the TelnetPassword of serverconfig.xml; set " GAME_PASSWORD_VARIABLE
                    ", or name a \"password_file\" in the config");
    if (line->kind == TELNET_REFUSAL || console->has_sent_password)
        return fail(err, FAULT_FORBIDDEN,
                    "it refuses the password; give the TelnetPassword of serverconfig.xml, and "
                    "restart or reload chunkmap");
    console->has_sent_password = true;
    return send_line(console, password, err);
}

static void finish_list(struct console *console, int64_t total)
{
    sighting_list players = {0};
    list_each (row, &console->rows)
        if (row->player.id.text[0])
            *list_add(&players) = row->player;
    console->awaits_list = console->has_failed = false;
    console->rows_are_odd |= (int64_t)console->rows.count > total;
    if (total)
        console->busy_until = clock_now() + IDLE_INTERVAL;
    if ((int64_t)players.count < total)
        link_warn_once(console->link,
                       "`lp` lists a player without an id or a position, who is left out");
    link_see(console->link, &players);
    free(players.items);
}

/* A doubtful line counts as a wrong code, of which only a few are allowed. */
static void keep_code(struct console *console, const struct telnet_line *line, bool is_doubtful)
{
    struct heard_code *heard = list_add(&console->codes);
    *heard = (struct heard_code){.speaker = line->speaker};
    if (is_doubtful)
        link_warn_once(console->link, "a sign-in is ignored, as its line does not fit the log's "
                                      "clock. A player may be forging chat");
    else
        memcpy(heard->code, line->code, sizeof heard->code);
}

static void take_line(struct console *console, const struct telnet_line *line)
{
    micros now = clock_now();
    bool is_doubtful = line->uptime >= 0 && !is_in_step(&console->clock, line->uptime, now);
    bool is_of_list = line->kind == TELNET_ROW || line->kind == TELNET_TOTAL;
    console->rows_are_odd |=
        is_doubtful || line->kind == TELNET_BROKEN_ROW || (is_of_list && !console->awaits_list);
    if (line->kind == TELNET_ARRIVAL || line->kind == TELNET_CODE)
        console->busy_until = now + IDLE_INTERVAL;
    if (line->kind == TELNET_CODE && console->codes.count < CODES_MAX)
        keep_code(console, line, is_doubtful);
    /* A whole row just before the end of one is the start of the same, made up by the name. */
    if (line->kind == TELNET_BROKEN_ROW && console->follows_row)
        console->rows.count--;
    console->follows_row = false;
    if (!console->awaits_list)
        return;
    if (line->kind == TELNET_ROW && console->rows.count < ROWS_MAX) {
        *list_add(&console->rows) = *line;
        console->follows_row = true;
    } else if (line->kind == TELNET_TOTAL)
        finish_list(console, line->total);
    else if (line->kind == TELNET_STARTING) {
        console->awaits_list = false;
        console->busy_until = now + IDLE_INTERVAL;
        link_note_waiting(console->link, "the game is still starting");
    } else if (line->kind == TELNET_FAILURE) {
        /* The rows may be only some, so nobody counts as gone. */
        console->awaits_list = false;
        console->busy_until = now + IDLE_INTERVAL;
        if (console->has_failed)
            link_note_waiting(console->link, "`lp` keeps failing; the game's log says why");
        console->has_failed = true;
    }
}

static bool take_received(struct console *console, struct fault *err)
{
    struct buffer *received = &console->connection->received;
    bool ok = true;
    for (size_t i = 0; ok && i < received->size; i++) {
        struct telnet_line line;
        if (!telnet_take_byte(&console->splitter, (char)received->bytes[i], &line))
            continue;
        if (console->is_logged_in)
            take_line(console, &line);
        else
            ok = log_in(console, &line, err);
        console->clock.follows_silence = false;
    }
    received->size = 0;
    return ok;
}

static const struct sighting *find_speaker(const struct console *console, struct speaker speaker)
{
    list_each (row, &console->rows)
        if (row->speaker.entity == speaker.entity && row->player.id.text[0] &&
            name_is(&row->speaker.platform_id, speaker.platform_id.text))
            return &row->player;
    return NULL;
}

/* One who has only just come is not on the list yet, so their code waits for one more. */
static void pass_codes_on(struct console *console)
{
    size_t kept = 0;
    if (console->codes.count && console->rows_are_odd)
        link_warn_once(console->link,
                       "sign-ins are ignored while a player's name or chat breaks the list "
                       "of players; the game's log shows who it is");
    list_each (code, &console->codes) {
        const struct sighting *player =
            console->rows_are_odd ? NULL : find_speaker(console, code->speaker);
        if (player)
            link_vouch(console->link, player, code->code);
        else if (!code->has_waited) {
            code->has_waited = true;
            console->codes.items[kept++] = *code;
        }
    }
    console->codes.count = kept;
}

static bool ask_for_list(struct console *console, struct fault *err)
{
    pass_codes_on(console);
    console->rows.count = 0;
    console->rows_are_odd = false;
    console->awaits_list = true;
    console->asked = clock_now();
    return send_line(console, "lp", err);
}

static bool receive(struct console *console, micros deadline, struct fault *err)
{
    micros start = clock_now();
    if (!connection_receive(console->connection, deadline, err))
        return false;
    console->silence += clock_now() - start;
    if (!console->connection->received.size)
        return true;
    console->clock.follows_silence |= console->silence >= SILENCE;
    console->silence = 0;
    return take_received(console, err);
}

static bool step(struct console *console, struct fault *err)
{
    bool is_reply_due = !console->is_logged_in || console->awaits_list;
    micros interval = console->asked < console->busy_until ? POLL_INTERVAL : IDLE_INTERVAL;
    micros deadline = console->asked + (is_reply_due ? GAME_PATIENCE : interval);
    if (!console->is_logged_in && clock_now() < deadline)
        return receive(console, deadline, err) &&
               (!console->is_logged_in || ask_for_list(console, err));
    if (clock_now() < deadline)
        return receive(console, deadline, err);
    if (!is_reply_due)
        return ask_for_list(console, err);
    return fail(err, FAULT_BUSY, "%s",
                console->is_logged_in
                    ? "the game does not answer"
                    : "no 7 Days to Die console answers; is this the TelnetPort of "
                      "serverconfig.xml?");
}

void telnet_follow(struct link *link, struct connection *connection, struct fault *err)
{
    if (!connection_open(connection, &link_settings_of(link)->address, err))
        return;
    struct console console = {link, connection, .asked = clock_now()};
    while (step(&console, err))
        continue;
    /* The game logs an exception for a client that just goes. */
    struct fault ignored;
    if (console.is_logged_in)
        send_line(&console, "exit", &ignored);
    buffer_clear(&console.splitter.text);
    free(console.rows.items);
    free(console.codes.items);
}
