/* A moment is a season as it stood: every layer, and the markers without a ttl. */
#pragma once

#include "core/store/txn.h"

enum {
    MOMENT_NAME_MAX = 256
};

struct moment {
    int64_t id;
    int64_t time;                   /* seconds since 1970 */
    char name[MOMENT_NAME_MAX + 1]; /* "" without one */
    bool is_permanent;              /* thinning leaves it */
};

typedef LIST(struct moment) moment_list;

/* Lists them oldest first. */
void moments_list(struct db *db, int64_t season, moment_list *moments);
/* Returns whether the season has such a moment. */
bool moment_with_id(struct db *db, int64_t season, int64_t id, struct moment *moment);
/* Gives the id of the season's first moment after that id, or 0. */
int64_t moment_after(struct db *db, int64_t season, int64_t id);
int64_t moments_count(struct db *db);

/* Finds the moment that a client means by an id or a time. Fails the transaction if there is none.
 */
bool moment_find(struct db *db, const struct season *season, const char *id_or_time,
                 struct moment *moment);

/* A season of a map at a time. Zeroed, it is the present of whichever season is current. */
struct season_choice {
    int64_t season, moment;
};

/* Turns a client's `season` and `at` into a choice. Either may be NULL. */
bool season_choose(struct db *db, const char *map, const char *season_key, const char *at,
                   struct season_choice *choice);
/* Fails the transaction if the chosen season or moment is not there any more. */
bool season_load(struct db *db, const char *map, struct season_choice choice,
                 struct season *season);
/* Turns the present season into that of one of its moments. */
void season_go_to(struct db *db, struct season *season, int64_t moment);

/* Records the season's present, and fills in the id. A time before the last moment's is raised to
 * it. */
void moment_take(struct txn *txn, struct season *season, struct moment *moment);
/* A name makes the moment permanent, and "" lets it be thinned out again. */
void moment_rename(struct db *db, int64_t id, const char *name);
/* The moment is gone at once, and moments_purge() then frees its space. */
void moment_delete(struct txn *txn, const struct season *season, int64_t id);
void moments_delete_all(struct db *db, int64_t season);
/* Frees at most `limit` rows of what deleted moments held. Returns whether there may be more. */
bool moments_purge(struct txn *txn, int limit);
