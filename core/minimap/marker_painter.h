/* This draws a minimap's markers, the followed one's arrow and the compass letters, as the page
 * does. */
#pragma once

#include "core/marker/marker_layout.h"
#include "core/marker/marker_style.h"
#include "core/tiles/painter.h"

struct minimap_markers {
    struct view view;
    bool is_round;
    double scale;            /* This enlarges all that is drawn. */
    const char *icon_folder; /* This may be NULL. */
    pin_list pins;
    struct pin followed; /* Its fields are NULL if there is none. */
    bool has_omissions;  /* A limit has left out a marker, a shape or an icon. */
};

/* The image is the one that paint_minimap() has just given for the same view. */
void paint_markers(struct painter *painter, struct image image, struct minimap_markers *markers);
/* Draws a built-in icon's badge in a square, which lasts until the painter's next use. */
struct image paint_icon(struct painter *painter, const struct icon *icon, const char *color,
                        int side);
void minimap_markers_clear(struct minimap_markers *markers);
