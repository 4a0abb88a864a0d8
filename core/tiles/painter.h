/* The one way to draw: layers and a window give pixels.
 * A painter holds a read-only connection and reusable buffers, and belongs to one thread. */
#pragma once

#include "core/image/png_encoder.h"
#include "core/store/catalog.h"
#include "core/store/pages/pages.h"

struct painter {
    struct db *db;
    struct page_codec *codec;
    struct png_encoder *encoder;
    struct buffer canvas, overlay, png;
};

/* What to draw, wherever the window lies. */
struct scene {
    struct name map;
    bool soft_fog;
    struct layer_list layers; /* the first is on top */
};

struct painter *painter_new(const char *store_path, struct fault *err);
void painter_free(struct painter *painter);

/* Call it inside a read transaction of painter->db. The image holds until the next call. */
struct image paint(struct painter *painter, int64_t world, const struct scene *scene,
                   struct window window);
/* Gives back the buffers that a large picture has stretched. */
void painter_trim(struct painter *painter);
