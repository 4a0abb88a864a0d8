/* Where a scene's land is when its bounds do not tell, as after one stray chunk far from the rest.
 */
#pragma once

#include "core/tiles/painter.h"

enum {
    CLUSTERS_MAX = 16
};

struct clusters {
    int count;
    struct area areas[CLUSTERS_MAX]; /* The area with the most land comes first. */
};

/* Gives none unless the land fills very little of its bounds and lies in separate places.
 * `bounds` and `chunks` are those of the scene's layers. The cost is bounded whatever their size.
 * Call it inside a read transaction of the painter's reader. */
struct clusters clusters_find(struct painter *painter, const struct season *season,
                              const struct scene *scene, struct area bounds, int64_t chunks);
