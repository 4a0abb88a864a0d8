/* Where WORLD_LAYER is generated, no save brings the chunks that walking players await. This thread
 * fetches them, and fetches again those in sight that are invalidated. */
#pragma once

#include "core/store/writer.h"
#include "core/tiles/generated_layers.h"

struct walks *walks_start(struct writer *writer, struct generated_layers *layers, const char *map,
                          struct fault *err);
/* Stop the generator first, so that no fetch is waited for. The pointer may be NULL. */
void walks_stop(struct walks *walks);
void walks_notice(struct walks *walks, const change_list *changes);
