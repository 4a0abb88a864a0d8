/* This protocol follows Minecraft by RCON. That carries no chat, so a player puts their code into a
 * scoreboard objective with /trigger. */
#include "server/games/protocol.h"
#include "server/games/rcon_roster.h"

#include <stdio.h>

#define ADD_OBJECTIVE "scoreboard objectives add " TRIGGER_OBJECTIVE " trigger"
#define ENABLE_TRIGGER "scoreboard players enable @a " TRIGGER_OBJECTIVE
#define GET_SCORES "execute as @a run scoreboard players get @s " TRIGGER_OBJECTIVE
#define WITH_SCORE "@a[scores={" TRIGGER_OBJECTIVE "=%d}] "

enum {
    CODES_PER_POLL = 10
};

struct follower {
    struct link *link;
    struct rcon_console console;
    struct rcon_roster roster;
    bool has_objective, has_missed_players;
    score_list heard; /* These scores have been dealt with, and were there at the latest poll. */
};

static bool tell(struct follower *follower, const char *command, struct fault *err)
{
    char *reply = rcon_ask(&follower->console, command, err);
    bool ok = reply;
    free(reply);
    return ok;
}

/* A trigger works once, and is then enabled anew. */
static bool enable_trigger(struct follower *follower, struct fault *err)
{
    char *reply = follower->has_objective || tell(follower, ADD_OBJECTIVE, err)
                      ? rcon_ask(&follower->console, ENABLE_TRIGGER, err)
                      : NULL;
    if (!reply)
        return false;
    follower->has_objective = !strstr(reply, "Unknown scoreboard objective");
    link_bar_sign_ins(follower->link, strstr(reply, "Enable only works on trigger")
                                          ? "the scoreboard has an objective \"" TRIGGER_OBJECTIVE
                                            "\" that is no trigger; remove it"
                                          : NULL);
    free(reply);
    return true;
}

/* Names prove nothing, so the game is asked who has the score. That is then reset, or it would
 * count as typed again whenever its player joins. */
static bool hear_code(struct follower *follower, int32_t score, struct fault *err)
{
    char *question = text_format("execute as " WITH_SCORE GET_DATA "UUID", score);
    char *reset = text_format("scoreboard players set " WITH_SCORE TRIGGER_OBJECTIVE " 0", score);
    char *reply = rcon_ask(&follower->console, question, err);
    struct name id = rcon_only_uuid(reply ? reply : "");
    struct sighting typist = {.id = id};
    list_each (player, &follower->roster.players)
        if (name_is(&player->id, id.text))
            typist = *player;
    char code[CODE_DIGITS_MAX + 1];
    snprintf(code, sizeof code, "%d", score);
    if (id.text[0])
        link_vouch(follower->link, &typist, code);
    bool ok = reply && tell(follower, reset, err);
    free(reply);
    free(reset);
    free(question);
    return ok;
}

static bool has_score(const score_list *scores, int32_t wanted)
{
    list_each (score, scores)
        if (*score == wanted)
            return true;
    return false;
}

static bool hear_codes(struct follower *follower, struct fault *err)
{
    char *reply = rcon_ask(&follower->console, GET_SCORES, err);
    if (!reply)
        return false;
    score_list scores = rcon_parse_scores(reply), heard = {0};
    bool ok = true;
    int codes = 0;
    list_each (score, &scores) {
        bool is_new = !has_score(&follower->heard, *score);
        if (is_new && codes++ >= CODES_PER_POLL)
            continue;
        ok = ok && (!is_new || hear_code(follower, *score, err));
        *list_add(&heard) = *score;
    }
    free(follower->heard.items);
    follower->heard = heard;
    free(scores.items);
    free(reply);
    return ok;
}

static bool poll_game(struct follower *follower, struct fault *err)
{
    const struct rcon_roster *roster = &follower->roster;
    if (!rcon_roster_poll(&follower->roster, &follower->console, err))
        return false;
    if (roster->strange) {
        link_bar_sign_ins(follower->link, "the game's replies are not understood");
        link_note_waiting(follower->link,
                          "its reply to `%s` is not understood; the link needs Minecraft 1.16 or "
                          "later, and Folia lacks the commands",
                          roster->strange);
        return true;
    }
    /* One who slips between two commands has not left, so the next poll decides. */
    if (!roster->misses_players || follower->has_missed_players)
        link_see(follower->link, &roster->players);
    follower->has_missed_players = roster->misses_players;
    if (roster->players.count)
        return enable_trigger(follower, err) && hear_codes(follower, err);
    link_bar_sign_ins(follower->link, NULL);
    return true;
}

void rcon_follow(struct link *link, struct connection *connection, struct fault *err)
{
    const struct link_settings *settings = link_settings_of(link);
    struct follower follower = {link, .console = {.connection = connection}};
    bool ok = connection_open(connection, &settings->address, err) &&
              rcon_log_in(&follower.console, settings->password, err);
    while (ok) {
        micros next = clock_now() + POLL_INTERVAL;
        ok = poll_game(&follower, err) && connection_pause(connection, next, err);
    }
    rcon_roster_clear(&follower.roster);
    free(follower.heard.items);
}
