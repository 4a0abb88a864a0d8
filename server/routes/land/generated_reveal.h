/* POST /reveal from a generated layer, whose tiles are fetched and written a block at a time. */
#pragma once

#include "server/routes/dispatch/call.h"

bool reveal_generated(struct call *call, bool overwrites, struct fault *err);
