/* These functions read markers from CSV with a header row, as spreadsheets save it. */
#pragma once

#include "core/base/json.h"

#include <stdbool.h>

/* Tells CSV from JSON: it does not open with a bracket, and it has a separator. */
bool looks_like_csv(const void *bytes, size_t size);
/* Gives an array of at most `most` markers as clients write them, which are still to be checked.
 * On success `rows` is a new array of their row numbers, counted as a spreadsheet does.
 * A byte-order mark of UTF-16 overrides the charset. */
json_t *markers_from_csv(const void *bytes, size_t size, const char *charset, size_t most,
                         json_t **rows, struct fault *err);
