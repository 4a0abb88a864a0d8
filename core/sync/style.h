/* A layer that a world of blocks fills keeps its style until its source names another. */
#pragma once

#include "core/sync/run.h"

/* Gives the run's source the stored style, unless it names one. Call it inside a transaction. */
void style_recall(struct run *run);
/* Stores the survey's style. The source must have its record. */
bool style_keep(const struct run *run, struct fault *err);
