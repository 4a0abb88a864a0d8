/* What routes need for layers that come from a generator. */
#pragma once

#include "server/maps/generated_layers.h"
#include "server/routes/dispatch/call.h"

json_t *json_layer_if_generated(const struct call *call, const struct layer *layer);

/* Fails if the call names a generated layer, whose chunks cannot be written. */
bool call_check_stored(const struct call *call, struct fault *err);
