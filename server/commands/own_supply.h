/* A command that draws without a daemon asks a map's generators itself, and waits for them. */
#pragma once

#include "core/export/export.h"
#include "server/config/generators.h"

/* The owner sets the limits and the margin, and zeroes the rest. */
struct own_supply {
    struct generator_limits limits;
    int margin;
    struct generators *generators;
    struct tile_set *set; /* The set is NULL if all the layers are stored. */
};

/* Starts the generators of these layers. The supply is to be closed even if that fails. */
bool own_supply_open(struct own_supply *own, const struct map_settings *map,
                     const struct layer_list *layers, struct fault *err);
/* Opens the supply for an export's layers, and lends it to the job if any is generated.
 */
bool own_supply_lend(struct own_supply *own, const struct map_settings *map, struct export_job *job,
                     struct fault *err);
/* Keeps the supply to the job's area, and fails if that would never end. */
bool own_supply_confine(struct own_supply *own, const struct export_job *job, bool is_one_picture,
                        struct fault *err);
/* One that was never opened may be closed too. */
void own_supply_close(struct own_supply *own);
