/* Minecraft region files of our own making. */
#pragma once

#include "tests/support/files.h"

/* DataVersions. */
enum {
    V1_12 = 1343,
    V1_13 = 1631,
    V1_16 = 2586,
    V1_18 = 2865,
    V26_3 = 5006
};
enum {
    GZIP = 1,
    ZLIB = 2,
    PLAIN = 3,
    LZ4 = 4,
    OWN_FILE = 128
};

/* The block at a place in the game's coordinates, like "stone" or "oak_slab,type=top", or for 1.12
 * an id and its data, like "35,14". NULL is air. */
typedef const char *terrain(int x, int y, int z);

struct mc_biome {
    const char *name; /* from 1.18 on */
    int number;
};

typedef struct mc_biome biome_rule(int x, int y, int z);

struct mc_chunk {
    int x, z;
    terrain *blocks;           /* asked for heights 0 to 127, and from -16 for 1.18 */
    int version;               /* 0 for V1_18 */
    int compression;           /* 0 for ZLIB */
    const char *status;        /* NULL for finished */
    const char *former_status; /* of one that was upgraded to 1.18, and is not deepened yet */
    struct bytes nbt;          /* instead of all that */
    biome_rule *biomes;        /* NULL for a chunk without any */
};

struct bytes mc_chunk_nbt(struct mc_chunk chunk);
/* Writes r.<x>.<z>.mca for the region of the first chunk, in which all lie. Returns its path. */
const char *write_mca(const char *folder, const struct mc_chunk *chunks, size_t count);
#define WRITE_MCA(folder, ...)                                                                     \
    write_mca(folder, (const struct mc_chunk[]){__VA_ARGS__},                                      \
              sizeof((const struct mc_chunk[]){__VA_ARGS__}) / sizeof(struct mc_chunk))
