/* This module reads the table of blocks in PostgreSQL. Its lines are those of one x. No column says
 * when a row changed, but the database's own does: xmin, the transaction that wrote it. */
#pragma once

#include "core/source/leveldb/slice.h"
#include "core/source/luanti/map_db.h"
#include "core/source/luanti/postgres.h"

/* A census sums up the table without reading any block. */
struct table_census {
    int64_t table;              /* It changes when the table is made anew. */
    int64_t stamps[BLOCK_SPAN]; /* Each changes with its line, and is 0 for one without blocks. */
    unsigned dimensions;        /* It has a bit for each of MineClone's that has blocks. */
};

/* Gives the last census if nothing was committed since, or if it was taken so lately that another
 * would burden the database. */
bool table_census_take(struct postgres *postgres, struct table_census *census, struct fault *err);

/* A reader belongs to one thread. It fetches blocks with their neighbours, to save round trips. */
struct postgres_map *postgres_map_new(struct postgres *postgres);
void postgres_map_free(struct postgres_map *map);
/* Replaces `entries` with the blocks between two levels. Their rowids are their xmins. */
bool postgres_map_list_line(struct postgres_map *map, int line, int bottom, int top,
                            block_entries *entries, struct fault *err);
/* Gives a block that lasts until the next call. It is left as it is if there is none. */
bool postgres_map_find(struct postgres_map *map, struct column_id column, int y,
                       struct slice *block, struct fault *err);
