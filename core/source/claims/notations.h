/* These functions read the notations of plugins that no library does, and look into what any of
 * them gives. Text that is not UTF-8 is mended. */
#pragma once

#include "core/source/claims/file_cache.h"

/* Reads FTB's SNBT, where line breaks replace commas, and JSON5. Every scalar becomes a string. */
json_t *snbt_parse(const struct file_text *text, struct fault *err);
/* Reads "return" and a Lua table, without running anything. Every table becomes an object, with
 * keys from "1" for the items that have none. */
json_t *lua_table_parse(const struct file_text *text, struct fault *err);
/* Reads `key=value` lines into an object. Below a line `[table]`, as in TOML, a key becomes
 * "table.key", and a value in quotes loses them. */
json_t *key_values_parse(const struct file_text *text);

/* Follows keys with slashes between them. Gives NULL if one is missing. */
const json_t *value_at(const json_t *value, const char *keys);
/* Gives "" unless there is a string. */
const char *text_at(const json_t *value, const char *keys);
/* Gives NAN unless it is a number, or a string that holds one. */
double number_of(const json_t *value);
double number_at(const json_t *value, const char *keys);
