/* These functions make the markers that every world of blocks has: its spawn, signs and players.
 * A position is Minecraft's x, height and z, which grows south. */
#pragma once

#include "core/source/source.h"

extern const struct source_option markers_option;

struct place_rules {
    bool is_on;
    struct name layer;
    int lowest, highest; /* Places outside these heights belong to another floor. */
};

struct marker_look {
    const char *group, *icon, *color;
};

struct place_rules place_rules_of(const struct source *source);
int64_t place_rules_stamp(const struct place_rules *rules);

/* These give a marker's fields, with the second in the middle of a block. */
json_t *fields_at_position(const struct marker_look *look, const double position[3]);
json_t *fields_at_block(const struct marker_look *look, const double position[3]);
/* Takes the fields, and cuts the name to a marker's limit. */
void sink_add_marker(struct sink *sink, const struct part *part, json_t *fields, const char *layer,
                     const char *id, const char *name);

/* These add a marker that anyone who has uncovered its ground may see, if it is within the heights.
 */
void places_add(const struct place_rules *rules, struct sink *sink, const struct part *part,
                json_t *fields, const char *id, const char *name);
void places_add_spawn(const struct place_rules *rules, struct sink *sink, const struct part *part,
                      const double position[3]);
void places_add_sign(const struct place_rules *rules, struct sink *sink, const struct part *part,
                     const double position[3], const char *name);
void places_add_banner(const struct place_rules *rules, struct sink *sink, const struct part *part,
                       const double position[3], const char *name);

/* Gives a sign's lines after the first, joined, if that one opts in, or else NULL. */
char *sign_name_of(const char *lines);
/* Tells quickly whether the words that opt in are anywhere in the bytes. */
bool bytes_may_hold_sign(const void *bytes, size_t size);

/* This is what a game has saved of a player, as far as it lies in one dimension. */
struct saved_player {
    const char *id, *name; /* The name may be NULL. */
    bool has_position, has_heading, has_bed, has_death;
    double position[3], bed[3], death[3];
    double heading; /* in degrees clockwise from north, in any range */
};

/* Adds the player, with markers in their private layer. */
void sink_add_player(struct sink *sink, const struct part *part, const struct saved_player *player);
