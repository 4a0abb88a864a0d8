/* These functions do what jansson leaves to its users. */
#pragma once

#include "core/base/fault.h"

#include <jansson.h>
#include <stdint.h>

/* Call it before any other use of jansson. From then on jansson ends the process when memory runs
 * out, as all our allocation does, instead of leaving a value out. */
void json_init(void);

/* Jansson's own functions drop a value that could not be made, and carry on. These two free the
 * container and set it to NULL instead, so that the failure reaches whoever sends the whole. */
void json_append_take(json_t **array, json_t *value);
void json_set_take(json_t **object, const char *key, json_t *value);

/* Gives an integer when the value is whole, so that it reads 5 and not 5.0, and null when it is not
 * finite. */
json_t *json_plain_number(double value);
/* Turns seconds since 1970 into a string like "2030-01-31T12:00:00Z". */
json_t *json_time(int64_t seconds);
/* Makes a string of bytes that may not be UTF-8, such as a file name or a URL. */
json_t *json_mended_string(const char *text);
/* Gives compact text, with 0.1 written as 0.1. The caller frees it. */
char *json_text(const json_t *value);
/* Fails unless it is an object whose keys are all among `known`, which ends with NULL. */
bool json_check_keys(const json_t *object, const char *const *known, struct fault *err);
/* Allows a byte-order mark, and refuses repeated keys. The message names the line. */
json_t *json_parse(const void *bytes, size_t size, struct fault *err);
/* Gives an object's member, or NULL if it is missing or null. */
const json_t *json_member(const json_t *object, const char *name);
