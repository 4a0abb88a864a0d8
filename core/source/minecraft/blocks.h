/* This module tells what a map needs to know of a block. */
#pragma once

#include "core/source/colours.h"
#include "core/source/minecraft/nbt.h"

#define WATER_COLOUR pixel_rgb(0x40, 0x40, 0xff)

struct block {
    pixel colour; /* 0 if it is looked through */
    bool is_air;
    bool is_water; /* it is shaded by depth */
    bool is_wet;   /* it counts towards the depth of water */
    bool is_unknown;
    struct nbt_text name;
};

/* Reads a palette's entry, and returns false if it has a shape that we do not know. */
bool block_read(struct nbt *palette, enum nbt_tag tag, const struct colours *colours,
                struct block *block);
