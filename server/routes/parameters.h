/* Query parameters as values. Where one is not given, the value is left as it is. */
#pragma once

#include "server/routes/routes.h"

const char *parameter(const struct call *call, const char *name);
bool parameter_require(const struct call *call, const char *name, struct fault *err);
/* Above `most` it is past a limit. */
bool parameter_integer(const struct call *call, const char *name, int least, int most, int *value,
                       struct fault *err);
bool parameter_number(const struct call *call, const char *name, double *value, struct fault *err);
/* One of two words: false for the first and true for the second. */
bool parameter_either(const struct call *call, const char *name, const char *no, const char *yes,
                      bool *value, struct fault *err);
/* `area=W,S,E,N` or `area=all`, which is also the default. */
bool parameter_area(const struct call *call, struct extent *area, struct fault *err);
/* The path's captures, as many as `count`. */
bool captured_integers(const struct call *call, int64_t *values, int count, struct fault *err);
