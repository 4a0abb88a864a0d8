/* The viewer's pages that belong to no route. */
#pragma once

#include "server/routes/dispatch/call.h"

call_step send_missing_route_page;
