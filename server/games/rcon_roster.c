#include "server/games/rcon_roster.h"

#include <stdio.h>

#define HIDDEN_TAG "chunkmap_hidden"

/* The intervals count polls. */
enum {
    ROTATION_INTERVAL = 2,
    UUID_INTERVAL = 30, /* One player may take another's name between two polls. */
    SEARCH_INTERVAL = 10,
    DIMENSIONS_MAX = 200
};

static const char *const field_names[] = {[RCON_POSITION] = "Pos",
                                          [RCON_UUID] = "UUID",
                                          [RCON_DIMENSION] = "Dimension",
                                          [RCON_ROTATION] = "Rotation"};

static const char *const filters[VISIBILITIES] = {
    [VISIBILITY_SHOWN] = "gamemode=!spectator,tag=!" HIDDEN_TAG,
    [VISIBILITY_HIDDEN] = "gamemode=!spectator,tag=" HIDDEN_TAG,
    [VISIBILITY_SPECTATOR] = "gamemode=spectator"};

struct poll {
    struct rcon_roster *roster;
    struct rcon_console *console;
    long count; /* of all players, or less than 0 if the game does not say */
    struct fault *err;
};

/* No selection stands for all players. A distance confines a selector to one dimension. */
static bool ask_field(struct poll *poll, const struct rcon_selection *selection,
                      enum rcon_field field, rcon_entries *entries)
{
    char *command = selection ? text_format("execute in %s as @a[distance=0..,%s] " GET_DATA "%s",
                                            selection->dimension, filters[selection->visibility],
                                            field_names[field])
                              : text_format("execute as @a " GET_DATA "%s", field_names[field]);
    char *reply = rcon_ask(poll->console, command, poll->err);
    bool ok = reply;
    if (ok && !rcon_parse_entries(reply, field, entries) && !poll->roster->strange)
        poll->roster->strange = text_copy(command);
    free(reply);
    free(command);
    return ok;
}

/* A poll asks for one field at most besides the position. */
static bool ask_details(struct poll *poll, struct rcon_selection *selection,
                        rcon_entries *positions)
{
    unsigned now = poll->roster->poll;
    if (!rcon_names_equal(positions, &selection->uuids) ||
        now - selection->uuids_poll >= UUID_INTERVAL) {
        selection->uuids_poll = now;
        bool ok = ask_field(poll, selection, RCON_UUID, &selection->uuids);
        rcon_mend_first_names(positions, &selection->uuids);
        return ok;
    }
    if (now - selection->rotations_poll < ROTATION_INTERVAL)
        return true;
    selection->rotations_poll = now;
    bool ok = ask_field(poll, selection, RCON_ROTATION, &selection->rotations);
    rcon_mend_first_names(positions, &selection->rotations);
    return ok;
}

/* One who changes selections during a poll may be in two, and the later is right. */
static void add_player(sighting_list *players, const struct sighting *player)
{
    struct sighting *slot = NULL;
    list_each (other, players)
        if (name_is(&other->id, player->id.text))
            slot = other;
    *(slot ? slot : list_add(players)) = *player;
}

static void forget_members(struct rcon_selection *selection)
{
    rcon_entries_clear(&selection->uuids);
    rcon_entries_clear(&selection->rotations);
}

static bool ask_selection(struct poll *poll, struct rcon_selection *selection)
{
    rcon_entries positions = {0};
    bool ok = ask_field(poll, selection, RCON_POSITION, &positions) &&
              (!positions.count || ask_details(poll, selection, &positions));
    if (!positions.count)
        forget_members(selection);
    sighting_list players = rcon_join(&positions, &selection->uuids, &selection->rotations);
    list_each (player, &players) {
        memcpy(player->dimension, selection->dimension, sizeof player->dimension);
        player->visibility = selection->visibility;
        add_player(&poll->roster->players, player);
    }
    free(players.items);
    rcon_entries_clear(&positions);
    return ok;
}

static bool may_miss_players(const struct poll *poll)
{
    return poll->count < 0 || poll->roster->players.count < (size_t)poll->count;
}

/* Those that were empty are asked only while someone is missing. The very first is always asked,
 * which shows up a server without the command even while nobody is on. */
static bool ask_selections(struct poll *poll, size_t first)
{
    struct rcon_roster *roster = poll->roster;
    LIST(struct rcon_selection *) empty = {0};
    bool ok = true;
    list_each (selection, &roster->selections) {
        size_t i = selection - roster->selections.items;
        if (!ok || i < first)
            continue;
        if (i == 0 || selection->uuids.count)
            ok = ask_selection(poll, selection);
        else
            *list_add(&empty) = selection;
    }
    list_each (selection, &empty)
        if (ok && !roster->strange && may_miss_players(poll))
            ok = ask_selection(poll, *selection);
    free(empty.items);
    return ok;
}

static void add_dimension(struct rcon_roster *roster, const char *dimension)
{
    list_each (selection, &roster->selections)
        if (text_equal(selection->dimension, dimension))
            return;
    if (roster->selections.count == (size_t)DIMENSIONS_MAX * VISIBILITIES)
        return;
    for (enum visibility visibility = 0; visibility < VISIBILITIES; visibility++) {
        struct rcon_selection *selection = list_add(&roster->selections);
        *selection = (struct rcon_selection){.visibility = visibility};
        snprintf(selection->dimension, sizeof selection->dimension, "%s", dimension);
    }
}

/* Looks for the missing in dimensions where nobody has been so far. */
static bool search_dimensions(struct poll *poll)
{
    struct rcon_roster *roster = poll->roster;
    size_t known = roster->selections.count;
    rcon_entries entries = {0};
    bool ok = ask_field(poll, NULL, RCON_DIMENSION, &entries);
    list_each (entry, &entries)
        if (entry->field == RCON_DIMENSION)
            add_dimension(roster, entry->dimension);
    rcon_entries_clear(&entries);
    if (roster->selections.count == known && !roster->strange)
        roster->next_search = roster->poll + SEARCH_INTERVAL;
    return ok && ask_selections(poll, known);
}

bool rcon_roster_poll(struct rcon_roster *roster, struct rcon_console *console, struct fault *err)
{
    char *reply = rcon_ask(console, "execute if entity @a", err);
    if (!reply)
        return false;
    struct poll poll = {roster, console, rcon_parse_count(reply), err};
    free(reply);
    if (!roster->poll++) {
        add_dimension(roster, "minecraft:overworld");
        add_dimension(roster, "minecraft:the_nether");
        add_dimension(roster, "minecraft:the_end");
    }
    roster->players.count = 0;
    text_replace(&roster->strange, NULL);
    bool ok = ask_selections(&poll, 0);
    if (ok && !roster->strange && may_miss_players(&poll) && roster->poll >= roster->next_search)
        ok = search_dimensions(&poll);
    roster->misses_players = poll.count >= 0 && may_miss_players(&poll);
    return ok;
}

void rcon_roster_clear(struct rcon_roster *roster)
{
    list_each (selection, &roster->selections)
        forget_members(selection);
    free(roster->selections.items);
    free(roster->players.items);
    free(roster->strange);
}
