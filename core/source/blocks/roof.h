/* A roof hides a dimension's land from above. Mods put roofs on dimensions of any name and at any
 * height, and take the Nether's away, so each chunk's own blocks decide. */
#pragma once

#include "core/source/blocks/stack.h"

enum {
    NETHER_ROOF = 127,
    LOWEST_ROOF = 96 /* Bedrock that is lower is a floor, or somebody's building. */
};

/* These two are called before the scan. They pass over damage, which the scan reports. */
/* Tells whether most of the layer at this height is not air. */
bool stack_is_solid_at(struct stack *stack, int height);
/* Gives the section's highest layer that is mostly bedrock and lies on rock, or NO_HEIGHT. */
int stack_find_bedrock_roof(struct stack *stack, int section_y);

/* Has columns start under the roof, unless heights were chosen that reach above it. */
void rules_put_under_roof(struct block_rules *rules, int roof);
