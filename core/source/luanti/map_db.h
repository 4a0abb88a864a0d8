/* This module reads the table of blocks in map.sqlite, in either schema. The game cannot save while
 * anyone reads, and gives up after a few seconds. So every call here copies a few rows in a
 * transaction of its own, and the work on them is done afterwards. */
#pragma once

#include "core/source/source.h"

enum {
    BLOCK_LIMIT = 2048, /* block positions run over [-BLOCK_LIMIT, BLOCK_LIMIT) */
    BLOCK_SPAN = 2 * BLOCK_LIMIT,
    COPIES_MAX = 10,
};

/* The table's index keeps the blocks of a line together: those of one z in the old schema, of one x
 * in the new. Lines, and the steps along them, are counted from 0 at the north or the west. */
struct column_id {
    int line, step;
};

struct map_form {
    bool has_xyz;
    bool numbers_saves; /* a block that the game saves gets a rowid above all others */
    bool has_log;
    bool stamps_lines; /* A band is read only when one of its lines has changed. */
};

struct block_entry {
    struct column_id column;
    int y;
    int64_t rowid;
};

typedef LIST(struct block_entry) block_entries;

/* A block that has gone is left out. */
struct block_copies {
    int count;
    int ys[COPIES_MAX];
    struct buffer data[COPIES_MAX];
};

bool map_db_recognise(const char *path);
struct map_db *map_db_open(const char *path, struct fault *err);
void map_db_close(struct map_db *map);
struct map_form map_db_form(const struct map_db *map);

/* Returns the area, in pixels, of the columns from `first` to `last`. */
struct area columns_area(struct map_form form, struct column_id first, struct column_id last);

/* Gives the file's stamp and its highest rowid, taken in one transaction. */
bool map_db_stamp(struct map_db *map, int64_t *stamp, int64_t *newest, struct fault *err);
/* Replaces `entries` with some of the blocks up to this rowid, the highest first. */
bool map_db_list_saves(struct map_db *map, int64_t rowid, block_entries *entries,
                       struct fault *err);
bool map_db_has_lines(struct map_db *map, int first, int last, bool *has, struct fault *err);
/* Replaces `entries` with the line's next few, from the index alone. `progress` starts at 0, and is
 * -1 after the last. */
bool map_db_list_line(struct map_db *map, int line, int *progress, block_entries *entries,
                      struct fault *err);
/* Copies the blocks at the heights that `copies` lists. */
bool map_db_copy(struct map_db *map, struct column_id column, struct block_copies *copies,
                 struct fault *err);
