/* A stack is a chunk's sections, which are loaded from the top, and only as deep as is needed.
 * A game embeds one in what it knows of the chunk, and fills in the first four fields. It scans
 * each stack once, and then draws each with those around it. */
#pragma once

#include "core/source/blocks/section.h"

#define SOLID_ROCK COLOR_OF_HEX(0x2e171a)

enum {
    FEW_TYPES = 64 /* Vector code looks cells up in a palette of up to so many. */
};

struct stack {
    const struct block_rules *rules;
    int bottom, top; /* These number the sections, and bottom > top without any. */
    /* Fills an empty section, or leaves it so. It may be called until the stack is cleared. */
    bool (*load)(struct stack *stack, int y, struct section_blocks *section, struct fault *err);

    struct terrain terrain;
    bool has_land; /* The scan met a block that shows. */
    bool starts_in_roof;
    uint16_t
        solid[SECTION_SIDE]; /* Each row has a bit for the columns that never leave the roof. */

    /* The shell needs the sections again. They count from the top, and are NULL until loaded. */
    LIST(struct loaded_section *) kept;
    struct loaded_section *air[2]; /* All sections of air share these: present, and missing. */
    struct loaded_section *spare;  /* The next section is loaded into the first of this list. */
};

/* For each trait, one layer of a section has a row of bits for each z. */
struct layer_traits {
    uint16_t of[TRAIT_COUNT][SECTION_SIDE];
    unsigned any; /* It has a bit for each trait that any cell has. */
};

static inline bool rows_have_any(const uint16_t *rows)
{
    uint64_t words[4];
    memcpy(words, rows, sizeof words);
    return words[0] | words[1] | words[2] | words[3];
}

/* A game's section gains a last type, which stands for every index beyond its palette. */
struct loaded_section {
    struct loaded_section *next_spare;
    unsigned ends;                   /* of any of its real types */
    bool is_missing;                 /* It then counts as air. */
    unsigned known_layers;           /* It has a bit for each layer whose traits have been found. */
    uint8_t first_traits[FEW_TYPES]; /* These are those of the first types. */
    struct section_blocks blocks;
    struct layer_traits traits[SECTION_SIDE];
};

/* Gives a section, or NULL if it is damaged. One with a single type has no cells. It lasts
 * until the next call, or until the stack is cleared if the rules have geometry. */
struct loaded_section *stack_section(struct stack *stack, int y, struct fault *err);
/* Forgets the sections, and keeps their memory for the next chunk. */
void stack_reset(struct stack *stack);
/* Frees the sections. The terrain stays. */
void stack_clear(struct stack *stack);

static inline bool section_is_uniform(const struct loaded_section *section)
{
    return section->blocks.types.count <= 2;
}

static inline bool section_is_air(const struct loaded_section *section)
{
    return section_is_uniform(section) && section->blocks.types.items->state.is_air;
}

/* Gives each cell the `ends` of its type. */
void section_find_ends(const struct loaded_section *section, uint8_t ends[SECTION_CELLS]);
void section_find_traits(struct loaded_section *section, int layer);

static inline const struct layer_traits *section_traits(struct loaded_section *section, int layer)
{
    layer = section_is_uniform(section) ? 0 : layer;
    if (!(section->known_layers >> layer & 1))
        section_find_traits(section, layer);
    return &section->traits[layer];
}

/* Fills the terrain, with the usual tints. Blocks without a colour are counted if `notes_unknown`.
 */
bool stack_scan(struct stack *stack, bool notes_unknown, struct fault *err);

/* A window is scanned stacks in rows from the north-west. One that is missing is NULL. */
struct stack_window {
    struct stack *at[3][3];
};

/* Adds the stack in the middle to the patch, as the chunk at x, y. Of the others it needs those
 * that rules_look_at() names. */
void window_draw(const struct stack_window *window, struct patch *patch, int32_t x, int32_t y);
