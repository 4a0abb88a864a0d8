/* A player is two layers: player.<id> is theirs alone, and shared.<id> is for their allies too.
 * Their land on a floor other than WORLD_LAYER lies in player-<floor>.<id> and shared-<floor>.<id>,
 * which whoever reads the first two reads as well. */
#pragma once

#include "core/layer/name.h"

#define PRIVATE_PREFIX "player."
#define SHARED_PREFIX "shared."
/* These are the ids of a player's live marker, in the shared layer, and of their last seen
 * position, which a source puts in the private one. */
#define LIVE_MARKER "live"
#define LAST_SEEN_MARKER "position"
#define PLAYERS_GROUP "players"
#define PLAYER_ICON "player"
/* Every signed-in player reads this layer. */
#define ALL_PLAYERS_LAYER "all-players"
/* These are conditions in SQL on the name of a layer. */
#define IS_PRIVATE_LAYER "name GLOB 'player[.-]*' AND instr(name, '.')"
#define IS_SHARED_LAYER "name GLOB 'shared[.-]*' AND instr(name, '.')"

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

/* Gives the private layer for the player's copy of a floor, or "" if the id leaves no room. */
struct name player_copy_of(const char *id, const char *floor);

/* Gives the id in the name of any of a player's layers, or NULL. */
const char *layer_owner(const char *layer);
bool layer_is_private(const char *layer);
bool layer_is_shared(const char *layer);
/* The rest are for a player's layer. The first two give it or its twin on the same floor. */
struct name layer_as_private(const char *layer);
struct name layer_as_shared(const char *layer);
/* Gives player.<id> or shared.<id>. */
struct name layer_without_floor(const char *layer);
bool layer_is_copy_of(const char *layer, const char *floor);

static inline bool is_players_layer(const char *layer)
{
    return layer_owner(layer);
}
