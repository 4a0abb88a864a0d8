#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads the two numbers of "r.<x>.<z>.<ending>", in any letter case. Both are in [-limit, limit).
 */
bool region_name_parse(const char *name, const char *ending, int32_t limit, int32_t place[2]);
