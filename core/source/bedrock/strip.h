/* A strip is some rows of a line, in one dimension. It is read in the order of the keys, which
 * inflates each block of a table once, and it keeps its memory from one line to the next. */
#pragma once

#include "core/source/bedrock/bedrock_stack.h"

struct rows {
    int first, end;
};

struct strip_chunk {
    struct saved_chunk saved;
    enum {
        CHUNK_SAVED,
        CHUNK_SCANNED,
        CHUNK_DAMAGED
    } state;
    struct bedrock_stack blocks;
    struct fault fault;
};

struct strip {
    struct cursor *cursor;
    enum dimension_id dimension;
    bool shows_unfinished;

    int32_t x;
    LIST(struct strip_chunk *) chunks; /* Those from `used` on are spare. */
    size_t used;
    struct {
        bool is_loaded;
        size_t first, count;
    } rows[LINE_ROWS];

    /* These sum up all that it has loaded. The first has a bit for each dimension with blocks. */
    unsigned dimensions;
    bool has_added_dimension;
};

/* Empties the strip, and moves it to a line. */
void strip_begin(struct strip *strip, int32_t x);
/* Loads rows that are not loaded yet, and gives the empty ones after the last key that it read. The
 * cursor tells of a failure. */
struct rows strip_load(struct strip *strip, struct rows rows);
/* Counts the rows as loaded and empty. */
void strip_skip(struct strip *strip, struct rows rows);
/* Gives the chunk if it is to be drawn, or NULL. It loads its row if need be. */
struct strip_chunk *strip_find(struct strip *strip, int32_t z);
void strip_clear(struct strip *strip);
