/* Square cells are merged into polygons with holes. */
#pragma once

#include "core/base/json.h"

/* A cell's index counts east and north. */
struct grid_cell {
    int32_t x, y;
};

struct outline {
    json_t *polygons; /* closed rings, anticlockwise and with clockwise holes, as in GeoJSON */
    size_t points;
    double x, y; /* a place for a name, as far inside as can be */
};

/* Sorts the cells into rows and drops repeated ones. Gives how many are left. */
size_t cells_sort(struct grid_cell *cells, size_t count);
/* The cells have been sorted, and there is at least one. Those that only touch at a corner belong
 * to different polygons, and no ring touches itself. */
struct outline outline_of_cells(const struct grid_cell *cells, size_t count, int side);
