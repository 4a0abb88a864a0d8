/* Before 1.13, a block was a number with four bits of data. This module rewrites a section of those
 * with a palette of names, so that nothing else has to know the older form. */
#pragma once

#include "core/source/minecraft/sections.h"

/* Each array is NULL if the section lacks it. */
struct legacy_section {
    const unsigned char *ids;
    const unsigned char *high_ids, *data; /* These hold a nibble for each block. */
    /* Mods get past 4,096 ids with a further nibble, with two bytes for each id, or with a palette
     * of ints, into which the id and the data are then an index. */
    const unsigned char *highest_ids, *wide_ids, *states;
    size_t state_count;
};

/* Returns false if `converted` has no room left. A mod's block gets the name legacy:<id>. */
bool legacy_convert(const struct legacy_section *legacy, struct converted_sections *converted,
                    struct section *section);
