/* Reading parts at low priority. Only the decoding steps aside: the calling thread takes the
 * patches, so no lock that the writer or a request needs is held by a thread that gets no CPU. */
#pragma once

#include "core/source/source.h"

/* A background is one thread for part after part. A new thread for each would be given a first turn
 * on a core each time, however low its priority. It goes low at the deadline. */
struct background *background_new(micros deadline);
/* The background may be NULL. */
void background_free(struct background *background);
/* Does as part->read(). */
bool background_read(struct background *background, const struct source *source,
                     const struct part *part, struct sink *sink, struct fault *err);
