/* These functions read an archive of any format that libarchive knows. */
#pragma once

#include "core/base/fault.h"

#include <stdint.h>

/* Writes the archive's plain files, with their times, into an empty folder. It makes no link, and
 * refuses a name that leads outside. */
bool archive_extract(const char *path, const char *folder, struct fault *err);
/* Gives when the newest file in the archive was changed, in seconds. */
bool archive_find_time(const char *path, int64_t *seconds, struct fault *err);
