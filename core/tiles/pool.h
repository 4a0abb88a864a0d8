/* The pool holds encoded pictures up to a budget in bytes, and evicts the least recently used.
 * One overview can be as large as a thousand tiles, so overviews may take room from tiles only up
 * to a third of the budget. Beyond that they use free room, and give it back first.
 *
 * A picture that a change has touched stays as a fallback, marked old. The owner does the locking.
 */
#pragma once

#include "core/tiles/picture_key.h"

struct pool {
    size_t budget, used, count;
    size_t used_by_overviews;
    uint64_t evictions;
    struct pool_entry *table;
    struct pool_entry *by_use;  /* The least recently used is first. */
    struct place_index *places; /* It holds the current pictures, and is made for the first. */
};

/* A picture is charged its bytes and its bookkeeping. */
size_t pool_cost(const struct picture_key *key, const struct picture *picture);

/* Gives a borrowed picture, or NULL, and counts as a use. */
struct picture *pool_find(struct pool *pool, const struct picture_key *key, bool *is_old);
/* An old picture never replaces a current one. */
void pool_put(struct pool *pool, const struct picture_key *key, struct picture *picture,
              bool is_old);
/* These two take changes of pixels, and concern the current pictures that those touch. */
void pool_mark_old(struct pool *pool, const struct change *const *changes, size_t count);
size_t pool_count_touched(struct pool *pool, const struct change *const *changes, size_t count);
/* NULL drops those of every map. */
void pool_drop_map(struct pool *pool, const char *map);
