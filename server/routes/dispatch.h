/* From a request to its route's handler: the path, the map, the caller, the parameters. */
#pragma once

#include "server/routes/call.h"

struct http_handler dispatch_handler(struct site *site);
