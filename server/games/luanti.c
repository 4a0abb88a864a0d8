/* This protocol follows Luanti by a file that our mod keeps in the world's folder. So the operator
 * gives neither side an address or a token. See deploy/luanti/chunkmap/players.lua. */
#include "core/base/json.h"
#include "core/source/luanti/mineclone.h"
#include "core/source/luanti/world.h"
#include "server/games/protocol.h"

#include <stdio.h>
#include <sys/stat.h>

#define PLAYERS_FILE "chunkmap/players.json"
#define LOOK_INTERVAL (250 * MILLISECOND)

enum {
    FILE_SECONDS_MAX = 20 /* The mod writes more often than this, even if nothing happens. */
};

/* Gives the code that a player has typed lately, or "". */
static const char *code_of(const json_t *players, const char *id)
{
    const char *code = json_string_value(json_object_get(json_object_get(players, id), "code"));
    return code ? code : "";
}

static void take_players(struct link *link, json_t *now, const json_t *before, bool has_dimensions)
{
    sighting_list players = {0};
    const char *id;
    json_t *fields;
    json_object_foreach (now, id, fields) {
        struct sighting player = {0};
        struct fault ignored;
        if (player_id_parse(&player.id, id, &ignored) &&
            json_unpack(fields, "{s:F, s:F, s:F, s:F}", "x", &player.x, "y", &player.y, "height",
                        &player.height, "heading", &player.heading) == 0) {
            sighting_set_name(&player, id, strlen(id));
            if (json_is_true(json_object_get(fields, "hidden")))
                player.visibility = VISIBILITY_HIDDEN;
            if (has_dimensions)
                snprintf(player.dimension, sizeof player.dimension, "%s",
                         dimension_name(mineclone_dimension_at(player.height)));
            *list_add(&players) = player;
        } else
            link_warn_once(link, PLAYERS_FILE " has a player without an id or a position");
    }
    link_see(link, &players);
    list_each (player, &players) {
        const char *code = code_of(now, player->id.text);
        if (*code && !text_equal(code, code_of(before, player->id.text)))
            link_vouch(link, player, code);
    }
    free(players.items);
}

/* The mod removes its file when the game stops, and leaves the folder. */
static bool has_mod_run(const char *path)
{
    char *folder = path_parent(path);
    bool has = folder_exists(folder);
    free(folder);
    return has;
}

static json_t *read_news(const char *path, struct fault *err)
{
    struct stat status;
    struct buffer content = {0};
    json_t *news = NULL;
    bool exists = stat(path, &status) == 0;
    if (!exists && !has_mod_run(path))
        fault_set(
            err, FAULT_NOT_FOUND,
            "the chunkmap mod does not report here. For live players, copy it into the world's "
            "worldmods and restart the game; it is installed in share/chunkmap/luanti");
    else if (!exists || status.st_mtime + FILE_SECONDS_MAX < clock_calendar() / SECOND)
        fault_set(err, FAULT_NOT_FOUND,
                  "no live players, as the game or its chunkmap mod has stopped");
    else if (file_read(path, MIB, &content, err) &&
             !(news = json_parse(content.bytes, content.size, err)))
        fault_prefix(err, PLAYERS_FILE);
    buffer_clear(&content);
    /* A file that we may not read is no refused password. */
    if (!news && err->kind == FAULT_FORBIDDEN)
        err->kind = FAULT_SYSTEM;
    return news;
}

void luanti_follow(struct link *link, struct connection *connection, struct fault *err)
{
    char *path = path_join(link_settings_of(link)->world, PLAYERS_FILE);
    bool has_dimensions = luanti_has_dimensions(link_settings_of(link)->world);
    json_t *before = NULL;
    for (json_t *now; (now = read_news(path, err));) {
        if (!json_equal(now, before))
            take_players(link, json_object_get(now, "players"), json_object_get(before, "players"),
                         has_dimensions);
        json_decref(before);
        before = now;
        if (!connection_pause(connection, clock_now() + LOOK_INTERVAL, err))
            break;
    }
    json_decref(before);
    free(path);
}
