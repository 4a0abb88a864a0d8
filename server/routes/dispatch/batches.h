/* A long write goes a batch per commit, so that other writes get through. A stop ends it between
 * two batches. */
#pragma once

#include "server/routes/dispatch/call.h"

struct batches {
    /* This is optional. It readies a batch, which batches_write() then writes. */
    call_step *prepare;
    call_change *write;
    /* This follows each commit, and tells whether there is more. */
    bool (*advance)(struct call *call);
    call_step *finish;
};

bool batches_start(struct call *call, const struct batches *batches, struct fault *err);
call_step batches_write;

/* Replies with the number of chunks or markers that the batches changed. */
bool reply_changed(struct call *call, int64_t count);
