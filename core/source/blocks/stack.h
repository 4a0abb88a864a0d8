/* A stack is a chunk's sections, which are loaded from the top, and only as deep as is needed.
 * A game embeds one in what it knows of the chunk, and fills in the first four fields. It scans
 * each stack once, and then draws each with those around it. */
#pragma once

#include "core/source/blocks/section.h"

#define SOLID_ROCK COLOR_OF_HEX(0x2e171a)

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
    struct loaded_section *spare;  /* The next section is loaded into it. */
};

/* A game's section gains a last type, which stands for every index beyond its palette. */
struct loaded_section {
    struct section_blocks blocks;
    unsigned ends;    /* of any of its real types */
    bool is_missing;  /* It then counts as air. */
    uint64_t *traits; /* The volume fills them in when it needs them. */
};

/* Gives a section, or NULL if it is damaged. One with a single type has no cells. It lasts
 * until the next call, or until the stack is cleared if the rules have geometry. */
struct loaded_section *stack_section(struct stack *stack, int y, struct fault *err);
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
