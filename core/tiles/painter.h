/* The one way to draw: layers and a window give pixels.
 * A painter holds reusable buffers, and belongs to the thread of its reader. */
#pragma once

#include "core/image/png_encoder.h"
#include "core/store/history/moments.h"
#include "core/store/pages/pages.h"
#include "core/store/reader.h"

struct painter {
    struct reader *reader; /* The pointer is borrowed. */
    struct supply *supply; /* The supply is lent while generated layers are drawn, or is NULL. */
    struct png_encoder *encoder;
    struct buffer canvas, overlay, png;
};

/* A scene says what to draw, wherever the window lies. */
struct scene {
    struct name map;
    struct season_choice choice;
    bool soft_fog;
    struct layer_list layers; /* The first layer is on top. */
};

struct painter *painter_new(struct reader *reader);
void painter_free(struct painter *painter);

/* Call it inside a read transaction of the reader. The image holds until the next call. */
struct image paint(struct painter *painter, const struct season *season, const struct scene *scene,
                   struct window window);
/* Gives the area that the layers can show, which is AREA_EVERYWHERE if one is endless. */
struct area paint_bounds(struct painter *painter, const struct season *season,
                         const struct layer_list *layers);
/* Gives back the buffers that a large picture has stretched. */
void painter_trim(struct painter *painter);
