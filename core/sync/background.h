/* Reading a part at low priority. Only the decoding steps aside: the calling thread takes the
 * patches, so no lock that the writer or a request needs is held by a thread that gets no CPU. */
#pragma once

#include "core/source/source.h"

/* Does as part->read(), and goes on at low priority from `deadline`. */
bool background_read(const struct source *source, const struct part *part, struct sink *sink,
                     micros deadline, struct fault *err);
