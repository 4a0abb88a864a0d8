/* A finder gives a band its blocks, from whichever database the world keeps them in. */
#pragma once

#include "core/source/leveldb/slice.h"
#include "core/source/luanti/postgres_map.h"
#include "core/source/luanti/settings.h"

#include <limits.h>

/* These are the levels at which a column has blocks. */
struct column_levels {
    uint8_t bits[BLOCK_SPAN / CHAR_BIT];
    int top, bottom;
};

struct block_finder {
    struct postgres_map *postgres; /* Either this or the next is NULL. */
    struct map_db *sqlite;
    struct block_copies copies;
    struct column_id copied; /* The copies are all that this column has between two levels. */
    int copied_top, copied_bottom;
};

/* Every index gives a column from the bottom up. */
static inline void levels_add(struct column_levels *levels, int y)
{
    levels->bits[(y + BLOCK_LIMIT) / CHAR_BIT] |= 1 << (y + BLOCK_LIMIT) % CHAR_BIT;
    levels->top = y;
}

/* Fills a zeroed finder, which is closed even if this fails. The form is the survey's. */
bool block_finder_open(struct block_finder *finder, const struct world_settings *settings,
                       struct map_form form, struct fault *err);
void block_finder_close(struct block_finder *finder);

/* Does as map_db_list_line(), and may leave out the blocks that are not between the two levels. */
bool block_finder_list(struct block_finder *finder, int line, int bottom, int top, int *progress,
                       block_entries *entries, struct fault *err);
/* The block lasts until the next call. It starts at NULL if there is none. */
bool block_finder_find(struct block_finder *finder, struct column_id column,
                       const struct column_levels *levels, int y, struct slice *block,
                       struct fault *err);
