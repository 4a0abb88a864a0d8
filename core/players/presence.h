/* Where players are now. A position is a marker with a ttl, on one map of the game at a time, and
 * it uncovers the player's land. It lies in their shared layer, or in the private one while they
 * are hidden. Wherever they are online and have no marker in the shared layer, a stand-in that
 * nobody is shown takes its place. */
#pragma once

#include "core/players/players.h"
#include "core/players/sights.h"

/* What a game says of a player. */
struct player_report {
    struct name id;
    const char *name;            /* NULL keeps theirs */
    const text_list *allies;     /* NULL keeps theirs */
    bool sets_hidden, is_hidden; /* The game hides them from others, until it says otherwise. */
    bool has_position, has_height, has_heading;
    bool is_blind;    /* They uncover nothing, as a spectator must not. */
    bool is_unmapped; /* They are online, in a place that no map shows. */
    double x, y, height, heading;
    double ttl;         /* in seconds; 0 is the default */
    const json_t *look; /* fields for their marker, or NULL */
};

/* `map` is the one of the game that they are on. */
void presence_report(struct txn *txn, const struct game *game, const char *map,
                     const struct player_report *report);
void presence_end(struct txn *txn, const struct game *game, const char *id);
/* Hides or shows a known player at once. `hiders` are bits of enum hider. */
void presence_hide(struct txn *txn, const struct game *game, const char *id, unsigned hiders,
                   bool is_hidden);
/* Ends the sight of a player whose marker has gone. */
void presence_follow_marker(struct txn *txn, const struct season *season, const struct marker *old,
                            const struct marker *new);

/* Any thread may call these two. The first gives a reference to the player's marker from either
 * layer, or NULL. The second gives only the circle of their sight. */
struct marker *presence_find(struct live_markers *live, const struct season *season,
                             const char *id);
struct sight presence_sight(struct live_markers *live, const struct season *season, const char *id);
