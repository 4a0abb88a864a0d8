/* `export` imports sources that have no store yet. It then does so on each run, so that the same
 * command shows what has changed. A store that `serve` or `import` has made is only read. */
#pragma once

#include "server/maps/load.h"

/* Fails unless there is a store to export afterwards. */
bool export_prepare_store(const struct options *options, struct settings *settings,
                          struct fault *err);
