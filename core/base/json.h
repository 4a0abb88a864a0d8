/* What jansson leaves to its users. */
#pragma once

#include "core/base/fault.h"

#include <jansson.h>

/* An integer when the value is whole, so that it reads 5 and not 5.0. */
json_t *json_plain_number(double value);
/* A string from bytes that may not be UTF-8, such as a file name or a URL. */
json_t *json_mended_string(const char *text);
/* Compact, and with 0.1 written as 0.1. The caller frees it. */
char *json_text(const json_t *value);
/* Allows a byte-order mark, and refuses repeated keys. The message names the line. */
json_t *json_parse(const void *bytes, size_t size, struct fault *err);
