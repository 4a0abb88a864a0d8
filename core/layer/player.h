/* A player is two layers: player.<id> is theirs alone, and shared.<id> is for their allies too. */
#pragma once

#include "core/layer/name.h"

#define PRIVATE_PREFIX "player."
#define SHARED_PREFIX "shared."
/* These are the ids of a player's live marker, in the shared layer, and of their last seen
 * position, which a source puts in the private one. */
#define LIVE_MARKER "live"
#define LAST_SEEN_MARKER "position"

enum {
    PLAYER_ID_MAX = NAME_LENGTH_MAX - (sizeof PRIVATE_PREFIX - 1),
    PLAYER_TITLE_MAX = 200,
    ALLIES_MAX = 256
};

bool player_id_parse(struct name *id, const char *text, struct fault *err);
struct name player_private_layer(const char *id);
struct name player_shared_layer(const char *id);
/* Gives the id in a layer's name if that has the prefix, or NULL. */
const char *player_of_layer(const char *layer, const char *prefix);

static inline bool is_players_layer(const char *layer)
{
    return player_of_layer(layer, PRIVATE_PREFIX) || player_of_layer(layer, SHARED_PREFIX);
}
