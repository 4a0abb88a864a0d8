/* A region file, r.<x>.<z>.mca, has a table of 32x32 slots, then each chunk's compressed NBT. */
#pragma once

#include "core/base/fault.h"
#include "core/base/memory.h"

#include <stdint.h>
#include <time.h>

enum {
    ANVIL_SHIFT = 5,
    ANVIL_SIDE = 1 << ANVIL_SHIFT,
    ANVIL_SLOTS = ANVIL_SIDE * ANVIL_SIDE
};

/* A region's id is in the game's own coordinates, where z grows south. */
struct region_id {
    int32_t x, z;
};

/* Returns false unless the name is that of a region within our coordinate limits. */
bool anvil_parse_name(const char *name, struct region_id *id);
/* Parses the name of a large chunk's own file, c.<x>.<z>.mcc, and gives its region. */
bool anvil_parse_chunk_name(const char *name, struct region_id *id);
/* Returns when the game last saved a chunk of the region, which copying does not change, or 0. */
time_t anvil_last_save(const char *path);

/* A file of no bytes is a region without chunks. */
struct anvil *anvil_open(const char *path, struct region_id id, struct fault *err);
/* The anvil may be NULL. */
void anvil_close(struct anvil *anvil);
bool anvil_is_blank(const struct anvil *anvil);

/* A packed chunk is as the file stores it. */
struct packed_chunk {
    struct buffer file_bytes;
    const unsigned char *bytes; /* NULL for an empty slot */
    size_t size;
    int compression;
};

/* x and z count from the region's corner. */
bool anvil_read(struct anvil *anvil, int x, int z, struct packed_chunk *chunk, struct fault *err);
/* Replaces the content of `nbt`. The chunk may be of another region. */
bool anvil_unpack(struct anvil *anvil, const struct packed_chunk *chunk, struct buffer *nbt,
                  struct fault *err);
