/* A finished view: zoomed, turned and masked. */
#pragma once

#include "core/geo/view.h"
#include "core/tiles/painter.h"

/* A minimap is drawn as by paint(), but its image has the view's size, and no place in the world.
 */
struct image paint_minimap(struct painter *painter, const struct season *season,
                           const struct scene *scene, struct view view);
/* Erases what lies outside the largest circle. */
void minimap_mask_round(struct image screen);
