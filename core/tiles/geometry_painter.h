/* Drawing the heights and blocks of layers, as paint() draws their colours. Of several layers, the
 * first that has a height or a chunk's blocks shows. Call these inside a read transaction. */
#pragma once

#include "core/image/geometry.h"
#include "core/tiles/painter.h"

enum {
    SQUARE_SHIFT = 7, /* The viewer gets blocks in squares of this side. */
    SQUARE_SIDE = 1 << SQUARE_SHIFT
};

/* The image holds until the painter's next call. */
struct image paint_heights(struct painter *painter, const struct season *season,
                           const struct layer_list *layers, struct window window);
/* Gives a reference to the shell of the chunk at x, y, or NULL. */
struct shell *paint_shell(struct painter *painter, const struct season *season,
                          const struct layer_list *layers, int32_t x, int32_t y);
/* Appends the blocks of a square that lie within `shown`, in the format that docs/3d.md gives for
 * /shell. */
void paint_square(struct painter *painter, const struct season *season,
                  const struct layer_list *layers, struct area area, struct area shown,
                  struct buffer *out);
