/* These functions tell browsers what pages of other origins may do. */
#pragma once

#include "server/routes/dispatch/call.h"

/* `methods` are those that the path takes. */
void cors_answer_preflight(struct call *call, const char *methods);
/* Every reply goes through this. */
void cors_add_headers(struct call *call);
