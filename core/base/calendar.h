#pragma once

#include "core/base/fault.h"

#include <stdint.h>

enum {
    DAY_SECONDS = 86400
};

/* Reads a time of RFC 3339 as seconds since 1970. A date alone means `time_of_day` in UTC. */
bool calendar_parse(const char *text, int time_of_day, int64_t *seconds, struct fault *err);
