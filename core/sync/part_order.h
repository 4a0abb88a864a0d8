/* A long import shows first what people look at first: the land around the spawn and the players.
 */
#pragma once

#include "core/sync/run.h"

typedef LIST(const struct part *) part_list;

/* A focus is a place in world units, and the earlier the more important. */
struct focus {
    double x, y;
    bool is_spawn;
};

typedef LIST(struct focus) focus_list;

/* Tells whether there is enough land for its order to matter, and it may be changed. */
bool part_order_is_free(const struct run *run, const part_list *parts);
/* Moves the parts that tell of those places to the front, and returns their count. */
size_t part_order_lead_with_markers(part_list *parts);
void part_order_note_markers(const marker_list *markers, focus_list *foci);
/* Moves the land that is near a focus to `first`. Parts with the same area keep their order. */
void part_order_lead_with_foci(const struct run *run, part_list *parts, size_t first,
                               focus_list *foci);
