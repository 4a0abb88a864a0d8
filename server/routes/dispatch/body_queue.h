/* The loop parses JSON bodies, and a large one takes it a tenth of a second. So each token has one
 * such body handled at a time, and its others wait here while the loop serves everybody else. */
#pragma once

#include "server/routes/dispatch/call.h"

/* Runs the step now, or once the earlier large bodies of the call's token have been answered. */
void body_queue_run(struct call *call, call_step *step);
/* Call it when the call has its reply, and when it ends. */
void body_queue_leave(struct call *call);
