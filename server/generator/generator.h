/* The client of one generator: a thread that takes a generated layer's orders there with libcurl.
 * It speaks only http and https, follows no redirects and uses no proxy. */
#pragma once

#include "server/generator/order_queue.h"

struct generator_limits {
    int requests; /* This many may be open at a time. */
    int seconds;  /* A request may take this long. */
};

struct generator_status {
    uint64_t requests, failures;
    size_t open, queued;
    char *error; /* The caller frees the text, which is NULL if all is well. */
};

/* The template must be sound. The client fills in the options' `wake` and `client`. */
struct generator *generator_start(const char *template, struct generated_options options,
                                  struct generator_limits limits, struct fault *err);
/* Closes the queue and drops the open requests. It may be called again. */
void generator_stop(struct generator *generator);
void generator_free(struct generator *generator);

/* The queue is borrowed. */
struct order_queue *generator_queue(const struct generator *generator);
const char *generator_template(const struct generator *generator);
struct generator_status generator_status(struct generator *generator);
