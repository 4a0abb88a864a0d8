/* What each player who is online sees: a circle on one floor. Only the writer has these. */
#pragma once

#include "core/store/pages/sweep.h"

enum {
    SIGHT_RADIUS_DEFAULT = 128,
    SIGHT_RADIUS_MAX = 1024
};

/* Lengths are pixels. A zeroed sight sees nothing. */
struct sight {
    double x, y, radius;
    struct name source; /* the layer that they look at */
    struct name layer;  /* their copy of it */
    bool copies_land;   /* Otherwise the game's files bring it, and they only notice markers. */
    bool has_default_radius;
};

typedef LIST(struct sight) sight_list;

/* Sets up the writing connection. */
void sights_prepare(struct db *db);

struct sight sight_find(struct db *db, const struct season *season, const char *player);
/* Saving one without a radius deletes. */
void sight_save(struct db *db, const struct season *season, const char *player,
                const struct sight *sight);
/* Appends the sights that may reach into the area. */
void sights_list(struct db *db, const struct season *season, struct area area, sight_list *sights);

/* A chunk is in sight if its middle is. */
bool sight_covers_chunk(const struct sight *sight, struct area place);
/* Lists the chunks of `within` that are in one sight and not in the other, which may be NULL. */
page_parts sight_list_chunks(const struct sight *sight, const struct sight *except,
                             struct area within);

/* Appends the stored layers that have a floor. */
void floors_list_stored(struct db *db, const struct season *season, layer_rows *floors);
/* Gives the layer whose land is seen from a height, which is NAN if it is not known. That is "" for
 * one who is deep under all of them. */
struct name layer_seen_from(struct db *db, const struct season *season, double height);
