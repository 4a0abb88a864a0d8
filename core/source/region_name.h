#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Parses <start>.<x>.<z>.<ending> in any letter case. Both numbers must be in [-limit, limit). */
bool region_name_parse(const char *name, const char *start, const char *ending, int32_t limit,
                       int32_t place[2]);
