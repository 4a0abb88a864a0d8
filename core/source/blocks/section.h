/* A section is 16x16x16 blocks, in one form for every game: a palette, and an index into it for
 * each block. */
#pragma once

#include "core/source/blocks/bodies.h"
#include "core/source/natural/terrain.h"

enum {
    SECTION_SIDE = 16,
    SECTION_CELLS = 4096
};

enum facing {
    FACING_WEST = SIDE_WEST,
    FACING_EAST = SIDE_EAST,
    FACING_SOUTH = SIDE_SOUTH,
    FACING_NORTH = SIDE_NORTH
};

/* A state is what a game's files tell of an entry of a palette. */
struct block_state {
    const char *name; /* It has no NUL, and must last until the next section is loaded. */
    size_t length;
    bool is_air, is_waterlogged;
    bool is_submerged;        /* It is waterlogged, and has no solid top. */
    bool is_ungenerated;      /* The game has not decided yet what is here. */
    bool is_upper, is_double; /* These tell the half of a slab, stairs or a trapdoor. */
    bool is_open;
    enum facing facing; /* Stairs rise towards it, and a door or a ladder lies opposite. */
};

struct block_type {
    struct block_state state;
    struct material material; /* as the rules' style sees it */
    struct body body;         /* if the rules have geometry */
    uint8_t ends;             /* It has a bit for each stage of a column that the block ends. */
};

struct section_blocks {
    LIST(struct block_type) types; /* It is empty if the game lacks the section. */
    /* The order is 256 * y + 16 * z + x, where z grows south. A game fills them only if it has
     * added several types, with numbers up to SECTION_CELLS. One beyond the palette is damage. */
    uint16_t cells[SECTION_CELLS];
};

/* Appends to the palette, which may hold up to SECTION_CELLS types. */
void section_add(struct section_blocks *section, const struct block_rules *rules,
                 const struct block_state *state);
