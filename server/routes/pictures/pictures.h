/* The routes that answer with a PNG share these functions. */
#pragma once

#include "server/routes/dispatch/parameters.h"

/* Takes the map, the layers and `fog` from the call. */
bool scene_of_call(const struct call *call, struct scene *scene, struct fault *err);
/* Replies from the pool, or once the picture has been drawn. */
bool call_picture(struct call *call, struct framing framing, struct fault *err);
void reply_picture_take(struct call *call, struct picture *picture);
