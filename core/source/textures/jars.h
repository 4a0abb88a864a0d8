/* This module reads the assets of several jars or resource packs as one tree, as the game does. */
#pragma once

#include "core/base/fault.h"
#include "core/base/text.h"

struct jars *jars_new(void);
void jars_free(struct jars *jars);

/* A later jar's file takes the place of an earlier one's. */
bool jars_add(struct jars *jars, const char *path, struct fault *err);
/* Lists the paths, like assets/mod/blockstates/ore.json, that match a shell pattern. */
text_list jars_list(const struct jars *jars, const char *pattern);
/* Appends a file of at most `limit` bytes to `content`. */
bool jars_read(const struct jars *jars, const char *path, size_t limit, struct buffer *content,
               struct fault *err);
