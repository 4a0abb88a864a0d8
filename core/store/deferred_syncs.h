/* Work that acknowledges nothing before its end need not wait for the disk at each commit. */
#pragma once

#include "core/store/writer.h"

/* From now on a power cut may undo the last commits, though it damages nothing. */
void writer_defer_syncs(struct writer *writer);
/* Syncs all that has been committed, and each later commit. */
bool writer_resume_syncs(struct writer *writer, struct fault *err);
