/* This module lists the kinds of source, and tells which one a path is. */
#pragma once

#include "core/source/source.h"

/* The list ends with NULL. The first kind that recognises a path has it. */
extern const struct source_kind *const source_kinds[];

/* The kind follows from what is at the path, or else from `former_id`, which names the kind that
 * used to be there or is "". */
const struct source_kind *source_kind_of(const char *path, const char *former_id,
                                         struct fault *err);
/* Gives NULL if no kind recognises what is at the path. */
const struct source_kind *source_kind_recognise(const char *path);
const struct source_kind *source_kind_named(const char *id);
/* Follows the links of the source's named path again, unpacks an archive that has changed, and
 * updates its path. */
bool source_locate(struct source *source, struct fault *err);
bool source_kind_takes(const struct source_kind *kind, const struct source_option *option);

typedef LIST(const struct source_option *) option_list;

/* Lists the options of all kinds, each once. The caller frees the items. */
option_list source_kinds_options(void);
