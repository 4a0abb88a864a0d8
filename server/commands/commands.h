#pragma once

#include "server/maps/load.h"

bool serve(const struct options *options, struct settings *settings, struct fault *err);
bool import(const struct options *options, struct settings *settings, struct fault *err);
bool check(const struct options *options, struct settings *settings, struct fault *err);
bool backup(const struct options *options, struct settings *settings, struct fault *err);
bool export_map(const struct options *options, struct settings *settings, struct fault *err);
/* This command has neither a store nor settings. */
bool write_colors(const struct options *options, struct fault *err);

/* Does the work of import() on a store that is open. */
bool import_into(struct store *store, const struct options *options, struct settings *settings,
                 struct fault *err);

/* Tells whether the command imports several backups, each with its own time. That loads settings
 * for each by itself. */
bool options_name_backups(const struct options *options);
bool import_backups(const struct options *options, struct fault *err);
