/* What a game's files say of its players, and what the kinds of a season's sources mean for them.
 */
#pragma once

#include "core/source/source.h"
#include "core/store/txn.h"

/* Tells whether a source records what each player has seen, so that walking must not. */
bool files_record_sight(struct db *db, const struct season *season);
/* Appends the layers in which such sources gather all that their players have explored. */
void files_list_explored_layers(struct db *db, const struct season *season, text_list *layers);
/* Tells whether the layer shows a world as it was made. No player has built its places. */
bool files_hold_landmarks(struct db *db, const struct season *season, const char *layer);

/* Saves the players of a part, who come with these markers. Those whom the part no longer has lose
 * the allies that it gave them. */
void files_save_players(struct txn *txn, const struct season *season, int64_t part,
                        const known_players *players, const marker_list *markers);
/* Tells whether the layer is a forgotten player's, which files must not fill. */
bool files_skip_layer(struct db *db, const struct season *season, const char *layer);
/* Makes these the part's markers, but for those of forgotten players. A waypoint that has the id of
 * one of them gets another. With `gone`, they are only those that have changed. */
void files_save_markers(struct txn *txn, const struct season *season, int64_t part,
                        const marker_list *markers, const marker_list *gone);
/* Tells whether these markers show that a forgotten player has played again. */
bool files_bring_back_player(struct db *db, const struct season *season,
                             const marker_list *markers);
/* The part's file is gone. */
void files_retire_part(struct txn *txn, int64_t part);
