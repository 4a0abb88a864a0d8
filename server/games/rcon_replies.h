/* These functions parse what a Minecraft server answers by RCON. A reply about all players is their
 * entries with nothing between them, and each entry starts with a display name. A plugin may let a
 * player choose that name, so it may look like more entries, or like another's name. */
#pragma once

#include "server/games/sighting.h"

enum {
    RCON_HEAD_BYTES = 12,
    RCON_TAIL_BYTES = 2
};

struct rcon_packet {
    size_t size; /* This is the whole packet's, or 0 if it has not all come. */
    int32_t id, type;
    const char *text; /* It points into the bytes that were parsed. */
    size_t text_size;
};

/* Gives false if the bytes cannot be the start of a packet. */
bool rcon_parse_packet(const void *bytes, size_t size, struct rcon_packet *packet);

/* Each is asked for with `data get entity`. */
enum rcon_field {
    RCON_POSITION,
    RCON_UUID,
    RCON_DIMENSION,
    RCON_ROTATION,
    RCON_FIELDS
};

/* `names` has each player's display name as the game wrote it. */
struct rcon_roster {
    sighting_list players;
    text_list names;
    enum rcon_field strange; /* Its reply is not understood; RCON_FIELDS if all are. */
};

/* Tells whether a reply to `data get entity` has any entry. */
bool rcon_has_entries(const char *reply);
/* Leaves out a player who is not in all of the replies. */
struct rcon_roster rcon_join_replies(char *const replies[RCON_FIELDS]);
void rcon_roster_clear(struct rcon_roster *roster);
/* Gives the id in a reply with UUIDs that has exactly one entry, or else "". */
struct name rcon_only_uuid(const char *reply);

struct rcon_score {
    char *name;
    int32_t value;
};

typedef LIST(struct rcon_score) score_list;

/* Parses the reply to `scoreboard players get`. */
score_list rcon_parse_scores(const char *reply);
void score_list_clear(score_list *scores);
