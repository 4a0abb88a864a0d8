/* A target is a request's path and query. Each piece is decoded on its own, so %2F is no
 * separator. */
#pragma once

#include "core/base/fault.h"

#include <stddef.h>

enum {
    TARGET_SEGMENTS_MAX = 12,
    TARGET_PARAMETERS_MAX = 48
};

struct parameter {
    const char *name, *value;
};

struct target {
    char *segments[TARGET_SEGMENTS_MAX]; /* "/" has one segment, which is empty. */
    size_t segment_count;
    struct parameter parameters[TARGET_PARAMETERS_MAX];
    size_t parameter_count;
};

/* Cuts `text` up in place, and points into it. */
bool target_parse(struct target *target, char *text, struct fault *err);
/* Gives the first value of that name, or NULL. */
const char *target_parameter(const struct target *target, const char *name);

/* Percent-encodes "%", and whatever is not plain ASCII or is in `also`. The caller frees it. */
char *percent_encode(const char *text, const char *also);
