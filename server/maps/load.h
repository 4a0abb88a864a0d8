/* From the command line and the config file to the given settings. Flags win over the file. */
#pragma once

#include "server/config/diagnostics.h"
#include "server/config/options.h"
#include "server/config/settings.h"

/* Always gives settings, but they are of no use if there are fatal diagnostics. `open_store` is the
 * path of the store that this process holds, or NULL. A `config` stands in for the file. */
struct settings *settings_load(const struct options *options, const char *open_store,
                               json_t *config, struct diagnostics *diagnostics);
