/* When moments are taken by themselves, and which of them stay. */
#pragma once

#include "core/store/history/moments.h"

struct history_rules {
    bool is_on;
    double every_minutes;
    /* Moments younger than the first all stay. Then the last of each day does, and beyond the
     * second the last of each week. */
    double keep_all_days, keep_daily_days;
    size_t size_max; /* of the whole store's history, in bytes; 0 for no limit */
};

#define HISTORY_RULES_DEFAULT ((struct history_rules){true, 60, 2, 90, 0})

/* These take `now` in seconds since 1970. */
/* Takes a moment of each season of the map that has changed and is due, and thins out the old ones.
 */
void history_tend(struct txn *txn, const char *map, const struct history_rules *rules, int64_t now);
/* Deletes the store's oldest moment that is not permanent. Returns whether there was one. */
bool history_drop_oldest(struct txn *txn);
