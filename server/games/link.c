#include "core/base/log.h"
#include "core/base/thread.h"
#include "server/games/protocol.h"

#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#define FIRST_PAUSE (500 * MILLISECOND)
#define LONGEST_PAUSE (15 * SECOND)
/* The password may be mended on the game's side, but a game bans those who keep guessing. */
#define PAUSE_AFTER_REFUSAL (900 * SECOND)
/* A game whose physics have gone wrong can put a player anywhere. */
#define COORDINATE_MAX 1e9

enum {
    POSITION_TTL = 30,
    WARNINGS_MAX = 32
};

const char *const link_state_names[] = {"connecting", "connected", "waiting", "refused"};

static protocol_follow *const protocols[] = {
    [LINK_TELNET] = telnet_follow, [LINK_RCON] = rcon_follow, [LINK_LUANTI] = luanti_follow};

struct dimension_map {
    struct name map;
    char *dimension;
};

struct link {
    /* These are constant. */
    struct name game;
    struct link_settings settings;
    char *place, *plan;
    LIST(struct dimension_map) maps;
    struct link_listener listener; /* It is zeroed for link_try(). */

    pthread_t thread;
    bool has_begun;

    /* These belong to the thread. */
    struct connection connection;
    text_list present; /* These are the sorted ids of those who are online. */
    text_list warnings;

    atomic_bool bars_sign_ins;

    pthread_mutex_t lock; /* guards the status */
    struct link_status status;
};

/* Gives all that a link depends on as one text, for comparing. */
static char *describe_plan(const struct settings *settings, const struct map_settings *map)
{
    struct buffer plan = {0};
    char *place = link_place(&map->link);
    buffer_printf(&plan, "%s\n%s\n%s", map->id.text, place,
                  map->link.password ? map->link.password : "");
    list_each (other, &settings->maps)
        if (other->dimension && name_is(&other->game, map->id.text))
            buffer_printf(&plan, "\n%s %s", other->id.text, other->dimension);
    buffer_append(&plan, "", 1);
    free(place);
    return (char *)plan.bytes;
}

struct link *link_new(const struct settings *settings, const struct map_settings *map,
                      struct link_listener listener, struct fault *err)
{
    int stop = eventfd(0, EFD_CLOEXEC);
    if (stop < 0) {
        fault_set_errno(err, "make", "an eventfd");
        return NULL;
    }
    struct link *link = NEW(struct link);
    *link = (struct link){.game = map->id,
                          .settings = {map->link.protocol, map->link.address,
                                       .password = text_copy(map->link.password),
                                       .world = text_copy(map->link.world)},
                          .place = link_place(&map->link),
                          .plan = describe_plan(settings, map),
                          .listener = listener,
                          .connection = {stop, .socket = -1}};
    list_each (other, &settings->maps)
        if (other->dimension && name_is(&other->game, map->id.text))
            *list_add(&link->maps) = (struct dimension_map){other->id, text_copy(other->dimension)};
    pthread_mutex_init(&link->lock, NULL);
    return link;
}

void link_stop(struct link *link)
{
    eventfd_write(link->connection.stop, 1);
}

void link_free(struct link *link)
{
    link_stop(link);
    if (link->has_begun)
        pthread_join(link->thread, NULL);
    connection_close(&link->connection);
    close(link->connection.stop);
    list_each (map, &link->maps)
        free(map->dimension);
    free(link->maps.items);
    text_list_clear(&link->present);
    text_list_clear(&link->warnings);
    link_settings_clear(&link->settings);
    free(link->place);
    free(link->plan);
    free(link);
}

bool link_follows(const struct link *link, const struct settings *settings,
                  const struct map_settings *map)
{
    char *plan = describe_plan(settings, map);
    bool is_same = text_equal(plan, link->plan);
    free(plan);
    return is_same;
}

const char *link_game(const struct link *link)
{
    return link->game.text;
}

const struct link_settings *link_settings_of(const struct link *link)
{
    return &link->settings;
}

struct link_status link_status(struct link *link)
{
    pthread_mutex_lock(&link->lock);
    struct link_status status = link->status;
    pthread_mutex_unlock(&link->lock);
    return status;
}

static bool is_trial(const struct link *link)
{
    return !link->listener.report;
}

/* Only a change is logged. A trial ends with the first status. */
static void set_status(struct link *link, const struct link_status *status)
{
    struct link_status before = link_status(link);
    bool is_news = before.state != status->state ||
                   !text_equal(before.problem.message, status->problem.message);
    if (is_trial(link))
        link_stop(link);
    else if (is_news && !status->problem.kind)
        log_info("game %s: connected", link->place);
    else if (is_news && status->problem.kind == FAULT_NOT_FOUND)
        log_info("game %s: %s", link->place, status->problem.message);
    else if (is_news)
        log_line(status->state == LINK_REFUSED ? LOG_LEVEL_ERROR : LOG_LEVEL_WARNING, "game %s: %s",
                 link->place, status->problem.message);
    pthread_mutex_lock(&link->lock);
    link->status = *status;
    pthread_mutex_unlock(&link->lock);
}

void link_note_waiting(struct link *link, const char *format, ...)
{
    struct link_status status = {.state = LINK_WAITING, .problem.kind = FAULT_BUSY};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status.problem.message, sizeof status.problem.message, format, arguments);
    va_end(arguments);
    set_status(link, &status);
}

void link_warn_once(struct link *link, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (link->warnings.count == WARNINGS_MAX || text_list_has(&link->warnings, message))
        return;
    *list_add(&link->warnings) = text_copy(message);
    log_warning("game %s: %s", link->place, message);
}

/* Gives NULL for a player who is on no map. */
static const char *map_of(struct link *link, const struct sighting *player)
{
    if (!(fabs(player->x) + fabs(player->y) + fabs(player->height) < COORDINATE_MAX))
        return NULL;
    if (!player->dimension[0])
        return link->game.text;
    list_each (map, &link->maps)
        if (text_equal(map->dimension, player->dimension))
            return map->map.text;
    link_warn_once(
        link,
        "no map shows %s, so players there are online but on no map. Once the game has saved the "
        "Nether or the End, a restart finds it; give any other a map in the config",
        player->dimension);
    return NULL;
}

static void report_on(struct link *link, const char *map, const sighting_list *players,
                      text_list *present, struct fault *err)
{
    LIST(struct player_report) reports = {0};
    list_each (player, players) {
        const char *own = map_of(link, player);
        if ((own ? own : link->game.text) != map)
            continue;
        *list_add(present) = text_copy(player->id.text);
        *list_add(&reports) = (struct player_report){
            .id = player->id,
            .name = player->name[0] ? player->name : NULL,
            .sets_hidden = link->settings.protocol != LINK_TELNET,
            .is_hidden = player->visibility != VISIBILITY_SHOWN,
            .has_position = own,
            .is_unmapped = !own,
            .is_blind = player->visibility == VISIBILITY_SPECTATOR,
            .has_height = true,
            .has_heading = isfinite(player->heading),
            .x = player->x,
            .y = player->y,
            .height = player->height,
            .heading = fmod(player->heading, 360),
            .ttl = POSITION_TTL,
        };
    }
    if (reports.count &&
        !link->listener.report(link->listener.context, map, reports.items, reports.count, err))
        fault_prefix(err, "cannot store the players");
    free(reports.items);
}

/* A position that cannot be removed now ends with its ttl. */
static void replace_present_take(struct link *link, text_list present)
{
    struct fault ignored;
    text_list_sort(&present);
    list_each (id, &link->present)
        if (!text_list_has_sorted(&present, *id))
            link->listener.leave(link->listener.context, link->game.text, *id, &ignored);
    text_list_clear(&link->present);
    link->present = present;
}

void link_see(struct link *link, const sighting_list *players)
{
    struct link_status status = {LINK_CONNECTED, .players = players->count};
    if (!is_trial(link)) {
        text_list present = {0};
        report_on(link, link->game.text, players, &present, &status.problem);
        list_each (map, &link->maps)
            report_on(link, map->map.text, players, &present, &status.problem);
        replace_present_take(link, present);
    }
    set_status(link, &status);
}

void link_bar_sign_ins(struct link *link, const char *reason)
{
    if (reason && !is_trial(link))
        link_warn_once(link, "nobody can sign in, as %s", reason);
    link->bars_sign_ins = reason;
}

bool link_bars_sign_ins(const struct link *link)
{
    return link->bars_sign_ins;
}

void link_vouch(struct link *link, const struct sighting *player, const char *code)
{
    struct fault err;
    if (is_trial(link) || !link->listener.awaits_codes(link->listener.context))
        return;
    if (link->listener.vouch(link->listener.context, link->game.text, code, player->id.text,
                             player->name, &err))
        log_info("game %s: %s has signed in", link->place, player->id.text);
    else
        log_debug("game %s: %s has not signed in: %s", link->place, player->id.text, err.message);
}

static struct link_status follow(struct link *link)
{
    struct link_status end = {0};
    protocols[link->settings.protocol](link, &link->connection, &end.problem);
    connection_close(&link->connection);
    end.state = end.problem.kind == FAULT_FORBIDDEN ? LINK_REFUSED : LINK_WAITING;
    return end;
}

static void *run(void *argument)
{
    struct link *link = argument;
    struct fault ignored;
    for (micros pause = FIRST_PAUSE;; pause = MIN(2 * pause, LONGEST_PAUSE)) {
        struct link_status end = follow(link);
        replace_present_take(link, (text_list){0});
        if (!connection_pause(&link->connection, 0, &ignored))
            return NULL;
        /* Looking for a file bothers nobody. */
        if (link_status(link).state == LINK_CONNECTED || link->settings.protocol == LINK_LUANTI)
            pause = FIRST_PAUSE;
        set_status(link, &end);
        if (!connection_pause(
                &link->connection,
                clock_now() + (end.state == LINK_REFUSED ? PAUSE_AFTER_REFUSAL : pause), &ignored))
            return NULL;
    }
}

void link_begin(struct link *link)
{
    struct link_status failure = {.state = LINK_WAITING};
    if (link->has_begun)
        return;
    link->has_begun = thread_start(&link->thread, "game link", run, link, &failure.problem);
    if (!link->has_begun)
        set_status(link, &failure);
}

struct link_status link_try(const struct settings *settings, const struct map_settings *map)
{
    struct link_status status = {.state = LINK_WAITING};
    struct link *link = link_new(settings, map, (struct link_listener){0}, &status.problem);
    if (!link)
        return status;
    status = follow(link);
    if (link->status.state != LINK_CONNECTING)
        status = link->status;
    link_free(link);
    return status;
}
