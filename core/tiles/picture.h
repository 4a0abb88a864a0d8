/* Finished PNGs, and how each kind is made.
 * A picture never changes, so holders of a reference need no lock. */
#pragma once

#include "core/base/etag.h"
#include "core/tiles/painter.h"

#include <stdatomic.h>

enum {
    OVERVIEW_MARGIN = 2,
    OVERVIEW_SIDE_DEFAULT = 2304,
    OVERVIEW_SIDE_MAX = 4096
};

enum framing_kind {
    FRAME_WINDOW, /* The picture is exactly `window`. */
    FRAME_AREA,   /* The picture is an overview of `area`. */
    FRAME_BOUNDS, /* The picture is an overview of all that the layers hold. */
};

enum picture_subject {
    SUBJECT_COLORS,
    SUBJECT_HEIGHTS, /* These two are for a window. */
    SUBJECT_BLOCKS,  /* The picture is no PNG, but a square of the shell. */
};

/* Its bytes are part of a key, so it has no padding, and unused fields are 0. */
struct framing {
    struct extent area;
    struct window window;
    int max_side;
    enum framing_kind kind;
    enum picture_subject subject;
};

struct picture_spec {
    struct framing framing;
    struct scene scene;
};

struct picture {
    atomic_int references;
    struct etag etag;
    char content_key[CONTENT_KEY_MAX + 1];
    double scale;
    struct window window;
    size_t size;
    unsigned char bytes[];
};

/* Draws from the season that the scene chooses. */
struct picture *picture_render(struct painter *painter, const struct picture_spec *spec,
                               struct fault *err);
struct picture *picture_new(struct painter *painter, const struct season *season,
                            struct window window, struct image image);
struct picture *picture_retain(struct picture *picture);
void picture_release(struct picture *picture);
