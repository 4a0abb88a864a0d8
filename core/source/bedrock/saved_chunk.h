/* A chunk is saved as several records, whose keys are its x, z and dimension, and their type.
 * Keys sort as bytes, lowest byte first. So a line, which is the chunks of one x, lies together,
 * and within it a row, which is those whose z has the same lowest byte. */
#pragma once

#include "core/source/blocks/dimension.h"
#include "core/source/leveldb/cursor.h"

enum {
    LINE_ROWS = 256,
    LINE_KEY_BYTES = 4
};

enum record_type {
    RECORD_BIOME_LAYERS = 43,
    RECORD_VERSION = 44,
    RECORD_FLAT_BIOMES = 45,
    RECORD_SECTION = 47,
    RECORD_ANCIENT_CHUNK = 48,
    RECORD_BLOCK_ENTITIES = 49,
    RECORD_GENERATION = 54,
    RECORD_OLD_VERSION = 118
};

struct chunk_place {
    int32_t x, z;
    int32_t dimension; /* Add-ons may have others than those of enum dimension_id. */
};

struct record_key {
    struct chunk_place place;
    enum record_type type;
    int y; /* of a section */
};

struct saved_record {
    enum record_type type;
    int y;
    size_t offset, size;
};

/* It keeps its memory when it is begun again. */
struct saved_chunk {
    struct chunk_place place;
    struct buffer bytes;
    LIST(struct saved_record) records;
    uint64_t hash;
    bool has_blocks, is_unfinished;
};

static inline int row_of(int32_t z)
{
    return z & (LINE_ROWS - 1);
}

bool chunk_coordinate_is_valid(int32_t coordinate);
/* Returns false for any key but those of the types above. */
bool record_key_parse(struct slice key, struct record_key *parsed);
bool record_has_blocks(const struct record_key *key);
/* Gives the first entry at or after the row of the line. */
const struct entry *cursor_seek_row(struct cursor *cursor, int32_t x, int row);
/* Tells whether the entry is in the line, and in a row before `end`. */
bool entry_is_before_row(const struct entry *entry, int32_t x, int end);

void saved_chunk_begin(struct saved_chunk *chunk, struct chunk_place place);
void saved_chunk_add(struct saved_chunk *chunk, const struct record_key *key, struct slice value);
void saved_chunk_clear(struct saved_chunk *chunk);
/* Gives nothing if the chunk lacks the record. */
struct slice saved_chunk_find(const struct saved_chunk *chunk, enum record_type type, int y);
