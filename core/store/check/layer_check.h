#pragma once

#include "core/store/catalog.h"
#include "core/store/check/report.h"

/* Checks the pages, counts and bounds of a season's layers, in the present and in every moment. */
void season_check_layers(struct db *db, const struct season *season, bool repairs,
                         struct check_report *report);
