/* What each caller holds of something that is limited, such as event streams. At the limit,
 * whoever holds most gives way to those who hold less. Only the loop uses this. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct holdings {
    struct holder *holders;
    size_t total;
};

/* This is one request's part. It is zeroed while it holds nothing. */
struct holding {
    struct holder *holder;
    size_t amount;
    struct holding *prev, *next;
};

/* Replaces what it has held. */
void holding_set(struct holdings *holdings, struct holding *holding, uint64_t caller,
                 size_t amount);
void holding_end(struct holdings *holdings, struct holding *holding);

size_t holdings_of(const struct holdings *holdings, uint64_t caller);
/* Gives the newest holding of whoever holds most, if they would still hold `wanted` without it. */
struct holding *holdings_find_excess(const struct holdings *holdings, size_t wanted);
