/* DELETE /players/<id>?forget=1 removes a player, a batch per commit. */
#pragma once

#include "server/routes/dispatch/routes.h"

call_step forget_player;
