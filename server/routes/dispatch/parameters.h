/* These functions read query parameters. Where one is not given, the value is left as it is. */
#pragma once

#include "server/routes/dispatch/routes.h"

const char *parameter(const struct call *call, const char *name);
bool parameter_require(const struct call *call, const char *name, struct fault *err);
/* A value above `most` is past a limit. */
bool parameter_integer(const struct call *call, const char *name, int least, int most, int *value,
                       struct fault *err);
bool parameter_number(const struct call *call, const char *name, double *value, struct fault *err);
/* The parameter is one of two words, which give false and true. */
bool parameter_either(const struct call *call, const char *name, const char *no, const char *yes,
                      bool *value, struct fault *err);
/* The parameter is `area=W,S,E,N` or `area=all`, which is also the default. */
bool parameter_area(const struct call *call, struct extent *area, struct fault *err);
/* Reads the first `count` captures of the path. */
bool captured_integers(const struct call *call, int64_t *values, int count, struct fault *err);
