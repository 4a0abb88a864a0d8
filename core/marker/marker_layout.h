/* These rules say which of a minimap's markers are drawn how, and where.
 * server/viewer/markers/marker-layout.js has the same ones, and both are held to
 * tests/view-vectors.json.
 */
#pragma once

#include "core/base/json.h"
#include "core/geo/view.h"

/* A pin is what drawing needs of a marker. It borrows from `fields`, which is a reference. */
struct pin {
    json_t *fields;
    const char *layer, *id, *group, *icon; /* These are "" where the marker has none. */
    const char *color;
    struct point place;
    double heading;
    bool has_heading, is_mover, is_on_edge;
    const json_t *shape; /* This may be NULL. */
};

typedef LIST(struct pin) pin_list;

struct pin pin_take(json_t *fields);

struct placed_pin {
    const struct pin *pin;
    struct point at; /* on the screen */
};

typedef LIST(struct placed_pin) placed_list;

/* Both lists are in painting order. */
struct layout {
    placed_list dots, badges;
};

/* `scale` enlarges the markers, as a dense screen does. */
struct layout layout_arrange(struct view view, const pin_list *pins, bool is_round, double scale);
void layout_clear(struct layout *layout);
