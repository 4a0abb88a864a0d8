/* This module finds the blocks and biomes in a chunk's NBT, in the layout of any version. */
#pragma once

#include "core/source/blocks/section.h"
#include "core/source/minecraft/nbt.h"

enum {
    SECTION_Y_MIN = -128,
    SECTION_Y_MAX = 127,
    CONVERTED_BYTES_MAX = 192 * 1024
};

/* From 1.18 on, each section has a biome for each cell of 4x4x4 blocks. */
struct paletted_biomes {
    struct nbt palette; /* at its first name */
    size_t palette_size;
    const unsigned char *longs;
    size_t long_count;
};

/* Before that, the chunk has a number for each such cell, or before 1.15 for each column. */
struct numbered_biomes {
    const unsigned char *numbers;
    size_t count, size; /* A number has `size` bytes. */
};

/* The sections of a chunk from before 1.13 point into this, rather than into the NBT. */
struct converted_sections {
    size_t size;
    unsigned char bytes[CONVERTED_BYTES_MAX];
};

/* A section is 16x16x16 blocks. It points into the NBT, and is unpacked only if a scan reaches
 * it. */
struct section {
    struct nbt palette; /* at its first entry */
    enum nbt_tag entry_tag;
    size_t palette_size; /* 0 for a section of air */
    bool is_numbered;    /* Each entry is followed by the block's number, in two bytes. */
    const unsigned char *longs;
    size_t long_count;
    struct paletted_biomes biomes;
};

struct sections {
    bool is_finished;
    bool crosses_longs;        /* before 1.16, indices are packed without padding */
    int bottom, top;           /* bottom > top without any */
    bool is_unvisited;         /* No player has ever been near. */
    struct nbt block_entities; /* at their list, or zeroed */
    struct section
        by_y[SECTION_Y_MAX - SECTION_Y_MIN + 1]; /* only those from bottom to top are set */
    struct numbered_biomes biomes;
    struct converted_sections converted;
};

bool sections_find(struct sections *sections, const void *nbt, size_t size, struct fault *err);
bool sections_have_blocks(const struct sections *sections);
