/* Bedrock worlds of our own making. */
#pragma once

#include "tests/support/games/leveldb.h"
#include "tests/support/games/minecraft.h"

enum {
    BEDROCK_BIOMES = 43,
    BEDROCK_SECTION = 47,
    BEDROCK_BLOCK_ENTITIES = 49,
    BEDROCK_GENERATION = 54,
    NO_SECTION = 1000
};

struct bedrock_chunk {
    int x, z, dimension;
    /* A name may have one state of text, as in "wool,color=red", and a leading ~ if the block is
     * waterlogged. It is asked for the heights from 0 to 16 * sections - 1. */
    terrain *blocks;
    int sections; /* 0 for 1 */
    int biome;
};

/* Writes level.dat, and gives the world's empty database. */
struct leveldb *bedrock_create(const char *folder, int seed);
/* `y` is a section's, or NO_SECTION. */
struct bytes bedrock_key(struct bedrock_chunk chunk, int type, int y);
struct bytes bedrock_section(struct bedrock_chunk chunk, int y);
/* These two add to the batch. */
void bedrock_put(struct leveldb *db, struct bedrock_chunk chunk);
void bedrock_delete(struct leveldb *db, struct bedrock_chunk chunk);
