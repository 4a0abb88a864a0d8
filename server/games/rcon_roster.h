/* The roster finds Minecraft's players at little cost to the game. Each `data get entity`
 * serialises a whole player on the game's main thread, but selecting players is cheap. So they are
 * asked for in selections, which tell their dimension and whether they are hidden in the same step
 * as their position. A selection's UUIDs are asked for only when its names change. */
#pragma once

#include "server/games/rcon_console.h"
#include "server/games/rcon_replies.h"

struct rcon_selection {
    char dimension[DIMENSION_MAX + 1];
    enum visibility visibility;
    rcon_entries uuids, rotations;
    unsigned uuids_poll, rotations_poll; /* These are the polls that last asked for them. */
};

/* It starts zeroed. */
struct rcon_roster {
    LIST(struct rcon_selection) selections;
    unsigned poll, next_search;
    /* The latest poll leaves the following. */
    sighting_list players;
    bool misses_players; /* The game has counted more, as when one passes through a portal. */
    char *strange;       /* The reply to this command is not understood. NULL if all are. */
};

bool rcon_roster_poll(struct rcon_roster *roster, struct rcon_console *console, struct fault *err);
void rcon_roster_clear(struct rcon_roster *roster);
