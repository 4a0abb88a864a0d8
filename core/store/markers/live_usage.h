/* This counts the memory that live markers take: in each world, and of each token in a world.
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

/* Adds to the world's usage, and to the token's unless its id is "". The change may be negative. */
void live_usages_add(struct live_usages *usages, const struct name *map, int64_t world,
                     const char *token, struct live_usage change);
/* With "" for the token, this gives the usage of the whole world. */
struct live_usage live_usages_get(struct live_usages *usages, int64_t world, const char *token);
/* Sums over the map's worlds. */
struct live_usage live_usages_of_map(struct live_usages *usages, const char *map);
