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

struct rcon_entry {
    char *name;
    enum rcon_field field; /* This is what the value looks like, or RCON_FIELDS. */
    double numbers[4];
    char dimension[DIMENSION_MAX + 1];
};

typedef LIST(struct rcon_entry) rcon_entries;

/* Replaces `entries`. Gives false if the reply is neither about that field nor about nobody. */
bool rcon_parse_entries(const char *reply, enum rcon_field field, rcon_entries *entries);
void rcon_entries_clear(rcon_entries *entries);
bool rcon_names_equal(const rcon_entries *a, const rcon_entries *b);
/* The game has one buffer for the replies to all clients, so another's may precede the first name.
 * This removes it by comparing two replies that were given one after the other. */
void rcon_mend_first_names(rcon_entries *a, rcon_entries *b);
/* Joins replies about the same selection. It leaves out a player who has no UUID, and gives one
 * without a rotation a heading of NAN. */
sighting_list rcon_join(const rcon_entries *positions, const rcon_entries *uuids,
                        const rcon_entries *rotations);
/* Gives the id in a reply with UUIDs that has exactly one entry, or else "". */
struct name rcon_only_uuid(const char *reply);

/* Parses the reply to `execute if entity`. Gives less than 0 if it is not understood. */
long rcon_parse_count(const char *reply);

typedef LIST(int32_t) score_list;

/* Gives the scores above 0 in a reply to `scoreboard players get`. */
score_list rcon_parse_scores(const char *reply);
