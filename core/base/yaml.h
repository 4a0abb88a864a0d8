/* YAML is read by libyaml, into JSON values. */
#pragma once

#include "core/base/json.h"

/* Gives the first document, or null for a text without one. Every scalar becomes a string, and an
 * alias shares its anchor's value. The message names the line, and quotes nothing. */
json_t *yaml_parse(const void *bytes, size_t size, struct fault *err);
