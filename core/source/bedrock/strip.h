/* A strip is some rows of a line, in one dimension. It is read in the order of the keys, which
 * inflates each block of a table once, and it keeps its memory from one line to the next. */
#pragma once

#include "core/source/bedrock/bedrock_stack.h"
#include "core/source/bedrock/tracker.h"

/* A row below 0 stands for the one LINE_ROWS higher. */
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
    const struct block_rules *rules;
    int32_t band; /* Blocks without a colour are counted only in its own chunks. */
    /* If every chunk will be drawn and none needs its blocks again, each is scanned as it is
     * loaded, and only its block entities are kept. That is quicker, and takes far less memory. */
    bool scans_at_once;
    struct saved_chunk passing;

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
/* Loads rows that are not loaded yet, and gives the empty ones after the last of them from 0 on.
 * The cursor tells of a failure. */
struct rows strip_load(struct strip *strip, struct rows rows);
/* Counts the rows as loaded and empty. */
void strip_skip(struct strip *strip, struct rows rows);
/* Gives the chunk if it is to be drawn, or NULL. It loads its row if need be. */
struct strip_chunk *strip_find(struct strip *strip, int32_t z);
/* Scans the chunk, unless that is done. */
void strip_scan(const struct strip *strip, struct strip_chunk *chunk);
void strip_clear(struct strip *strip);
