#pragma once

#include "core/base/json.h"
#include "core/store/catalog.h"

/* Describes what is stored of a layer. /info adds what it works out. */
json_t *json_layer(const struct layer *layer, double scale);
