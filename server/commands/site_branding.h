/* A static site carries the branding that the daemon would serve. */
#pragma once

#include "core/export/site_files.h"
#include "server/config/settings.h"

/* Adds the pictures to the map's `folder`, and gives the branding with their addresses. */
json_t *site_add_branding(struct site_files *files, struct db *db, const struct map_settings *map,
                          const char *folder);
/* Gives the page with the name and the preview of the map that it opens on. */
struct buffer site_brand_page(const char *page, struct db *db, const struct map_settings *map);
