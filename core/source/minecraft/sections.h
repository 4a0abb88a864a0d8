/* This module finds the blocks in a chunk's NBT, in the layout of 1.13 to 1.17 or that of 1.18
 * on. */
#pragma once

#include "core/base/fault.h"
#include "core/source/minecraft/nbt.h"

enum {
    SECTION_SIDE = 16,
    SECTION_CELLS = 4096,
    SECTION_Y_MIN = -128,
    SECTION_Y_MAX = 127
};

/* A section is 16x16x16 blocks. It points into the NBT, and is unpacked only if a scan reaches
 * it. */
struct section {
    struct nbt palette; /* at its first entry */
    enum nbt_tag entry_tag;
    size_t palette_size; /* 0 for a section of air */
    const unsigned char *longs;
    size_t long_count;
};

struct sections {
    bool is_finished;
    bool is_too_old;    /* from before 1.13 */
    bool crosses_longs; /* before 1.16, indices are packed without padding */
    int bottom, top;    /* bottom > top without any */
    struct section
        by_y[SECTION_Y_MAX - SECTION_Y_MIN + 1]; /* only those from bottom to top are set */
};

bool sections_find(struct sections *sections, const void *nbt, size_t size, struct fault *err);
bool sections_have_blocks(const struct sections *sections);
