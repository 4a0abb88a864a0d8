/* The routes that answer with a PNG share these functions. */
#pragma once

#include "core/geo/view.h"
#include "server/routes/dispatch/parameters.h"

/* Takes the map, the layers and `fog` from the call. */
bool scene_of_call(const struct call *call, struct scene *scene, struct fault *err);
/* Replies from the pool, or once the picture has been drawn. */
bool call_picture(struct call *call, struct framing framing, struct fault *err);
/* Tells whether call->ask is answered at once. If not, the call waits, and `next` follows. */
bool call_ask_picture(struct call *call, const struct picture_spec *spec, call_step *next);
bool tile_of_place(int64_t level, int64_t x, int64_t y, struct tile_id *tile, struct fault *err);
/* Reads `x`, `y`, `span`, `width` and `height`. The first three are 0 if they are not given. */
bool parse_view(const struct call *call, int side_max, struct view *view, struct fault *err);
void reply_picture_take(struct call *call, struct picture *picture);
