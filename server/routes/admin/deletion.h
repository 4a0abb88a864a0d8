/* The end of a route that has deleted something large. */
#pragma once

#include "server/routes/dispatch/routes.h"

/* Frees the space a batch at a time, and then replies with 204. It replaces the call's state. */
call_step finish_deletion;
