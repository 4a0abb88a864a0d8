/* How a map's sources and generators are doing, as /info tells the admin. */
#pragma once

#include "core/sync/status.h"
#include "server/generator/generators.h"

json_t *json_source_facts(struct db *db, const char *map, const status_list *statuses,
                          const generator_reports *generators);
/* Describes the first source that is paused or waiting, or gives null. */
json_t *json_stalled_source(const status_list *statuses);
