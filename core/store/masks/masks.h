/* A mask makes an area of a season absent for every reader, at all its times, and deletes nothing.
 * Writes go on beneath it.
 *
 * Whatever shows a season passes one of these places, and they alone apply masks: the painters,
 * markers_query() and marker_find(), difference_find(), the functions of masked_land.h, and the
 * writer, which publishes only what masks_cut_changes() leaves. */
#pragma once

#include "core/geo/masking.h"
#include "core/store/txn.h"

enum {
    MASKS_MAX = 256 /* in a season */
};

struct mask {
    struct name id;
    bool is_crop; /* It hides what lies outside the extent. */
    struct extent extent;
};

typedef LIST(struct mask) mask_list;

/* The list is sorted by id. */
void masks_list(struct db *db, int64_t season, mask_list *masks);
/* The caller clears the result. */
struct masking masks_load(struct db *db, const struct season *season);
/* This one is quicker, and right only within the area. */
struct masking masks_load_near(struct db *db, const struct season *season, struct area area);
bool masks_hide_marker(struct db *db, const struct season *season, const struct marker *marker);

/* These two return whether there was such a mask before. */
bool mask_put(struct txn *txn, const struct season *season, const struct mask *mask);
bool mask_delete(struct txn *txn, const struct season *season, const char *id);
/* A new season has other bases to hide, but mostly the same border. */
void masks_carry_crops(struct db *db, int64_t from, int64_t into);
/* Gives each of two seasons that held the same world what the other hides. One that has a crop
 * keeps its own. */
void masks_unite(struct txn *txn, int64_t first, int64_t second);

/* Announces a marker as removed if its new version has gone under a mask. */
void masks_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                         const struct marker *new);
/* Takes all that masks hide out of the transaction's changes. */
void masks_cut_changes(struct txn *txn);
