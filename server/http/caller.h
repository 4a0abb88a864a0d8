/* Who has sent a request, as far as that can be told, so that each gets a fair share. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct request;

struct caller {
    uint64_t id;
    /* This is false for what may be a proxy that does not say, or cannot prove, whom it serves. */
    bool is_one_client;
};

/* A caller is a client's address. X-Forwarded-For counts only from this machine or its private
 * network, where the operator's proxy is. Behind a silent proxy, tokens tell callers apart. */
struct caller caller_of(const struct request *request);
