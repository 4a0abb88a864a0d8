#pragma once

#include "core/store/catalog.h"
#include "core/store/check/report.h"

/* Checks the pages, counts and bounds of a world's layers, in the present and in every moment. */
void world_check_layers(struct db *db, const struct world *world, bool repairs,
                        struct check_report *report);
