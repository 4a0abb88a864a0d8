/* `export --site` writes the viewer, and as files what the viewer would ask the daemon.
 * server/viewer/data/site.js reads them. */
#pragma once

#include "core/export/export.h"
#include "server/maps/load.h"

/* Call it inside a read transaction of the painter's reader. The site opens on `first`. */
bool export_site(struct painter *painter, const struct options *options,
                 const struct settings *settings, const struct map_settings *first,
                 struct fault *err);
