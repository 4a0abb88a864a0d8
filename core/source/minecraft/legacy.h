/* Before 1.13, a block was a number with four bits of data. This module rewrites a section of those
 * with a palette of names, so that nothing else has to know the older form. */
#pragma once

#include "core/source/minecraft/sections.h"

/* Each array is NULL if the section lacks it. The last two hold a nibble for each block. */
struct legacy_section {
    const unsigned char *ids, *high_ids, *data;
};

/* Returns false if `converted` has no room left. A mod's block gets the name legacy:<id>. */
bool legacy_convert(const struct legacy_section *legacy, struct converted_sections *converted,
                    struct section *section);
