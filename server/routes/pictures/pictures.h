/* The routes that answer with a PNG share these functions. */
#pragma once

#include "server/routes/dispatch/parameters.h"

/* Takes the map, the layers and `fog` from the call. */
bool scene_of_call(const struct call *call, struct scene *scene, struct fault *err);
/* Replies from the pool, or once the picture has been drawn. */
bool call_picture(struct call *call, struct framing framing, struct fault *err);
/* Fills call->ask at once, or else leaves the call waiting, and then `next` follows. */
bool call_ask_picture(struct call *call, struct framing framing, call_step *next,
                      struct fault *err);
bool tile_of_place(int64_t level, int64_t x, int64_t y, struct tile_id *tile, struct fault *err);
void reply_picture_take(struct call *call, struct picture *picture);
