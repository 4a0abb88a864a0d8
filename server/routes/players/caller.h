/* What a caller is told of themselves. Both functions run in a query. */
#pragma once

#include "server/routes/dispatch/routes.h"

/* Gives the "you" of /info. */
json_t *json_caller(const struct call *call, struct db *db);
/* Gives what that is for a player: their choices, where they are, and their team. */
json_t *json_player_self(const struct call *call, struct db *db, const char *id);
