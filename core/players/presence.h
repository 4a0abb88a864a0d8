/* Where players are now. A position is a marker with a ttl in the shared layer, on one map of the
 * game at a time, and it uncovers the private layer. */
#pragma once

#include "core/players/players.h"

/* One of the maps that share players. */
struct game_map {
    struct name id;
    double explore_radius; /* in world units; 0 uncovers nothing, and less than 0 is the default */
    bool has_sources;      /* so its players are in the season that those fill */
};

struct game {
    struct name id;
    LIST(struct game_map) maps;
};

/* What a game says of a player. */
struct player_report {
    struct name id;
    const char *name;            /* NULL keeps theirs */
    const text_list *allies;     /* NULL keeps theirs */
    bool sets_hidden, is_hidden; /* The game hides them from others, until it says otherwise. */
    bool has_position, has_height, has_heading;
    double x, y, height, heading;
    double ttl; /* in seconds; 0 is the default */
};

/* `map` is the one of the game that they are on. */
void presence_report(struct txn *txn, const struct game *game, const char *map,
                     const struct player_report *report);
void presence_end(struct txn *txn, const struct game *game, const char *id);
