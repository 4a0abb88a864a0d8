/* This counts the memory that live markers take: in each season, and of each token in a season.
 * Any thread may use it. */
#pragma once

#include "core/layer/name.h"

enum {
    TOKEN_ID_MAX = 16
};

struct live_usage {
    int64_t markers, bytes;
};

struct live_usages *live_usages_new(void);
void live_usages_free(struct live_usages *usages);

/* Adds to the season's usage, and to the token's unless its id is "". The change may be negative.
 */
void live_usages_add(struct live_usages *usages, const struct name *map, int64_t season,
                     const char *token, struct live_usage change);
/* With "" for the token, this gives the usage of the whole season. */
struct live_usage live_usages_get(struct live_usages *usages, int64_t season, const char *token);
/* Sums over the map's seasons. */
struct live_usage live_usages_of_map(struct live_usages *usages, const char *map);
