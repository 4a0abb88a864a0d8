/* A body is what the shell makes of a type of block. */
#pragma once

#include "core/image/geometry.h"
#include "core/source/blocks/rules.h"

/* Each trait is a bit. A block with none is rock that is never drawn. */
enum body_trait {
    TRAIT_AIRY,    /* Air spreads through it. */
    TRAIT_WATERY,  /* With TRAIT_AIRY, it stands for a cell that the game has not filled yet. */
    TRAIT_PARTIAL, /* It leaves gaps in its cell. */
    TRAIT_DRAWN,
    TRAIT_COUNT
};

struct body {
    block_look look; /* It has no tint yet, and joins nothing. */
    uint8_t tint, traits;
    uint8_t gaps; /* It has a bit for each side of the cell that it does not cover. */
};

struct block_state;

struct body body_of(const struct block_rules *rules, const struct block_state *state);
