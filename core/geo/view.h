/* The view rules are pure functions. server/viewer/map/view.js has the same ones, and both are held
 * to tests/view-vectors.json. On a screen or a picture, x grows to the right and y downwards. */
#pragma once

#include "core/base/memory.h"
#include "core/geo/geo.h"

struct point {
    double x, y;
};

struct view {
    struct point centre;
    double span;     /* world units across the shorter side */
    double rotation; /* the compass heading that points up, in degrees */
    int width, height;
};

double view_units_per_pixel(struct view view);
struct point view_to_screen(struct view view, struct point world);
struct point view_to_world(struct view view, struct point screen);
/* Returns degrees clockwise from the top of the screen, in [0, 360). */
double view_icon_angle(struct view view, double heading);
/* Returns the smallest extent around all that the view shows. */
struct extent view_extent(struct view view);

/* A `farthest` of 0 is the whole map. `bounds` is NULL for a map without any. */
double view_clamp_span(struct view view, double nearest, double farthest,
                       const struct extent *bounds);
struct point clamp_point(struct point point, const struct extent *bounds);
/* Pulls a screen position towards the middle until it is `inset` inside. Returns whether it moved.
 */
bool view_clamp_to_edge(struct view view, struct point *screen, bool is_round, double inset);

struct cover_rules {
    double scale;
    int max_tiles;   /* of the wanted level; the coarser ones come on top */
    bool is_turning; /* otherwise north is up */
};

typedef LIST(struct tile_id) tile_list;

/* Returns the finest level whose pixels are no smaller than the screen's, and whose tiles are few
 * enough wherever the view lies. So the level holds during a drag. */
int view_level(struct view view, struct cover_rules rules);
/* Lists the tiles to fetch, in order: stand-ins two levels coarser, then those of view_level(). */
void view_cover(struct view view, struct cover_rules rules, tile_list *tiles);
