/* Each kind of read has a queue and threads of its own, so a flood of one kind neither fills
 * another's queue nor stands in front of it. The system shares the cores among the threads. */
#pragma once

#include "core/tiles/workers.h"

enum read_kind {
    READ_TILES,
    READ_VIEWS,
    READ_LARGE_VIEWS,
    READ_OVERVIEWS,
    READ_LISTS,    /* A list's cost follows the length of its reply. */
    READ_SEARCHES, /* A search may look at every marker. */
    READ_COLUMNS,  /* A column is read from a game's file. */
    READ_QUERIES,  /* A query looks up a few rows. */
    READ_KINDS
};

/* `workers` is the setting of that name. Call read_queues_stop() after a failure too. */
bool read_queues_start(struct workers *queues[READ_KINDS], int workers, const char *store_path,
                       struct fault *err);
void read_queues_stop(struct workers *queues[READ_KINDS]);
int read_queues_count_threads(int workers);
/* Gives the kind's label in the metrics. */
const char *read_kind_label(enum read_kind kind);
