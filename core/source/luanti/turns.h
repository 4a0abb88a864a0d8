/* Luanti keeps which way a node faces beside the node, as its param2, and not in the palette. */
#pragma once

#include "core/source/blocks/section.h"

/* Gives stairs, slabs, doors and ladders a type for each way that they are turned. `params` has a
 * byte for each node, in the game's order. */
void turn_nodes(struct section_blocks *section, const struct block_rules *rules,
                const uint8_t *params);
