#pragma once

#include "core/base/json.h"
#include "core/store/catalog.h"

/* Describes a layer as /info does. */
json_t *json_layer(const struct layer *layer, double scale);
