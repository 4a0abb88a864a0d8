/* This module tells what a map needs to know of a block. */
#pragma once

#include "core/source/colors.h"
#include "core/source/minecraft/nbt.h"

#define WATER_COLOR pixel_rgb(0x40, 0x40, 0xff)

struct block_state {
    struct nbt_text name;
    bool is_air, is_waterlogged;
    bool is_submerged; /* It is waterlogged, and has no solid top. */
};

/* A block is a state as the classic style sees it. */
struct block {
    pixel color; /* 0 if it is looked through */
    bool is_air;
    bool is_water; /* it is shaded by depth */
    bool is_wet;   /* it counts towards the depth of water */
    bool is_unknown;
    struct nbt_text name;
};

/* These read a palette's entry, and return false if it has a shape that we do not know. */
bool block_state_read(struct nbt *palette, enum nbt_tag tag, struct block_state *state);
bool block_read(struct nbt *palette, enum nbt_tag tag, const struct colors *colors,
                struct block *block);
