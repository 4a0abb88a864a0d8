/* Making the next coarser level, in which a pixel stands for four children. */
#pragma once

#include "core/image/image.h"

enum reduce_rule {
    /* The visible child that is nearest their mean. It avoids the speckle of decimation, keeps a
     * thin trail in the fog, and invents no colours, but it can lose thin lines on opaque ground.
     */
    REDUCE_PICK,
    /* Their mean, weighted by alpha. Alpha rounds up, so nothing fades away entirely. */
    REDUCE_MEAN,
};

enum {
    REDUCE_RUN = 32
};

const char *reduce_rule_name(enum reduce_rule rule);
bool reduce_rule_parse(enum reduce_rule *rule, const char *name);

/* Fills `coarse` from `fine`, which is twice as wide and high. The width of `coarse` is a multiple
 * of REDUCE_RUN. Returns whether any pixel changed. */
bool image_reduce(enum reduce_rule rule, struct image coarse, struct image fine);
/* Does the same as a processor without wide vectors would. */
bool image_reduce_portably(enum reduce_rule rule, struct image coarse, struct image fine);
