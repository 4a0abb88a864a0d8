/* The rows of layers: creating, describing and deleting them. catalog.h looks them up. */
#pragma once

#include "core/store/txn.h"

/* A layer's `rebuild_after` has this value until its first coarse page is rebuilt. */
enum {
    REBUILD_ALL = 1
};

/* The functions below work on rows alone, so a layer that is open in the pyramid does not see them.
 */
/* Gives the layer's id, whether it had to be created or not. */
int64_t layer_insert(struct db *db, const struct season *season, const char *name);
void layer_save_extent(struct db *db, const struct layer *layer);
void layer_save_reduce(struct db *db, int64_t layer, enum reduce_rule rule, bool needs_rebuild);
/* A layer whose rule is REDUCE_PICK becomes one whose rule was never chosen. */
void layer_forget_reduce(struct db *db, int64_t layer);
void layer_save_rebuild(struct db *db, const struct layer *layer);
void layer_save_source_title(struct db *db, int64_t layer, const char *title);
/* Notes that the season's present differs from its last moment. */
void season_mark_changed(struct db *db, const struct season *season);

/* Finds any layer whose coarse levels are being rebuilt, in the season of that id, or in any for 0.
 */
bool layer_find_rebuilding(struct db *db, int64_t season_id, struct season *season,
                           struct name *layer);
/* Records the season's layers as they are now for a new moment. */
void layers_keep(struct db *db, int64_t season, int64_t moment);
/* Drops the rows of deleted layers that no moment shows any more. */
void layers_purge(struct db *db, int64_t season);

/* An update holds the properties that a client may set. */
struct layer_update {
    bool sets_title, sets_reduce, sets_floor;
    char title[TITLE_MAX + 1]; /* An empty title goes back to the source's. */
    enum reduce_rule reduce;
    struct floor floor;
};

/* Creates the layer if need be, and returns whether anything changed. After a change of rule,
 * coarse_levels_rebuild() has work to do. */
bool layer_update(struct txn *txn, const struct season *season, const char *name,
                  const struct layer_update *update);
/* Takes away the name and properties of a layer without chunks. WORLD_LAYER keeps its name. Returns
 * whether there was such a layer. */
bool layer_delete(struct txn *txn, const struct season *season, const char *name);
