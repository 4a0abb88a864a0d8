/* These functions read and write markers, whether they lie in the database or, with a ttl, in
 * memory. */
#pragma once

#include "core/store/markers/live_markers.h"
#include "core/store/txn.h"

/* Parses the JSON in a row's first column. Gives a reference, or fails the transaction. */
struct marker *marker_of_row(struct db *db, sqlite3_stmt *row);

/* Both give a reference, or NULL. */
struct marker *marker_find(struct db *db, struct live_markers *live, const struct season *season,
                           const char *layer, const char *id);
struct marker *marker_find_for_writing(struct txn *txn, const struct season *season,
                                       const char *layer, const char *id);

/* Returns whether it is new. Writing an equal marker announces nothing. */
bool marker_put(struct txn *txn, const struct season *season, struct marker *marker);
/* This does the same for a client, and fails the transaction if a live marker is over budget. */
bool marker_put_within(struct txn *txn, const struct season *season, struct marker *marker,
                       const struct live_budget *budget);
/* Returns whether it was there. */
bool marker_remove(struct txn *txn, const struct season *season, const char *layer, const char *id);
/* Removes a marker that marker_find_for_writing() has just given. */
void marker_remove_found(struct txn *txn, const struct season *season, struct marker *marker);

/* Tells whether the present has a marker of that layer and id that a source has made. */
bool marker_is_sources(struct db *db, const struct season *season, const char *layer,
                       const char *id);
/* Counts the ids of the lasting markers that clients have written to either layer. */
int64_t markers_count_clients(struct db *db, const struct season *season, const char *layer,
                              const char *other_layer);

/* A difference holds references: to the given markers that are not stored so, and to the stored
 * ones that are not given. */
struct marker_difference {
    marker_list changed, gone;
};

/* These two are markers_replace_part() in steps, so that a reader can do the long one. */
struct marker_difference markers_compare_part(struct db *db, int64_t part,
                                              const marker_list *markers);
void markers_update_part(struct txn *txn, const struct season *season, int64_t part,
                         const marker_list *changed, const marker_list *gone);
/* Makes these the markers of a source's part. A marker that a client wrote is left alone. */
void markers_replace_part(struct txn *txn, const struct season *season, int64_t part,
                          const marker_list *markers);
/* Copies the lasting markers that clients wrote, in the layers that match a pattern, to an empty
 * season. Returns how many. */
int64_t markers_carry_over(struct txn *txn, const struct season *from, const struct season *into,
                           const text_list *patterns);
void markers_expire(struct txn *txn);

/* Removes the layer's live markers and a batch of its lasting ones, and announces each. Returns
 * whether any are left for a later transaction. */
bool markers_clear_layer(struct txn *txn, const struct season *season, const char *layer);
/* Frees the live markers of a season that is being deleted. Nobody listens to such a season. */
void markers_drop_live(struct txn *txn, int64_t season);

/* Adds a message for each stored marker that is damaged, past ones too. Returns how many it read.
 */
int64_t markers_check(struct db *db, text_list *errors);
