/* The JSON file of --config. schema/config.schema.json describes the same keys. */
#pragma once

#include "server/config/diagnostics.h"
#include "server/config/settings.h"

/* Takes what is right, and notes what is not. */
void config_file_read(struct settings *settings, const char *path, struct diagnostics *diagnostics);
/* Does the same with what the file at `path` held earlier. */
void config_read(struct settings *settings, json_t *config, const char *path,
                 struct diagnostics *diagnostics);
