#pragma once

#include "core/base/db.h"

/* Finishes schema/004-history.sql, once today's tables are there: it stores each page of format 3
 * once. */
void pages_upgrade_format_3(struct db *db);
