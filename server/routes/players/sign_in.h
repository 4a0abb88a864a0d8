#pragma once

#include "server/routes/dispatch/routes.h"

/* These two describe the caller for /info. The first runs on the loop, and the second in a query.
 */
bool sign_in_is_possible(const struct call *call);
json_t *json_caller(const struct call *call, struct db *db);
