/* These functions read and write the rows of the table of tokens. */
#pragma once

#include "core/base/clock.h"
#include "core/base/db.h"
#include "core/layer/name.h"

/* A row borrows everything that it points to. Its times are clock_calendar()'s. */
struct token_row {
    const char *id;
    const void *hash;
    size_t hash_size;
    const char *role;
    struct name map, player; /* The player is "" unless the role is theirs. */
    text_list layers;
    const char *name; /* The name may be NULL. */
    micros created, expires;
};

/* Visits the rows that expire after `time`, oldest first. */
void token_rows_visit(struct db *db, micros time,
                      void (*visit)(void *context, const struct token_row *row), void *context);
/* Replaces any row with that id. */
void token_row_insert(struct db *db, const struct token_row *row);
/* Returns whether the row was there. */
bool token_row_delete(struct db *db, const char *id);
/* Deletes all but the newest `kept` rows of a player, and appends their ids. */
void token_rows_trim_player(struct db *db, const char *map, const char *player, int kept,
                            text_list *ids);
void token_rows_delete_expired(struct db *db, micros time);
