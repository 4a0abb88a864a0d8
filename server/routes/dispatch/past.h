/* `season=` and `at=`: reading another season of a map, or a moment of one. */
#pragma once

#include "server/routes/dispatch/routes.h"

bool past_is_asked_for(const struct call *call);
/* Sets call->choice, and then goes on to the route's handler. */
call_step past_choose;
