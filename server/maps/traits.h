/* What a map takes from the kinds of source that fill it, where the config leaves that open. */
#pragma once

#include "server/config/settings.h"

/* The kind is NULL if it cannot be told yet. */
void map_take_source_traits(struct map_settings *map, const struct source *source,
                            const struct source_kind *kind);
/* A store remembers the kinds that have filled a map, for when it is served without them. */
void map_take_stored_traits(struct map_settings *map, struct db *db);
