#include "server/daemon/read_queues.h"

enum {
    PER_WORKER = 0
};

/* Large pictures have one thread a kind, because each takes tens of megabytes while it is drawn. */
static const struct {
    const char *name, *label;
    int threads;
    size_t queue_limit;
} kinds[READ_KINDS] = {
    [READ_TILES] = {"tiles", "tiles", PER_WORKER, 1024},
    [READ_VIEWS] = {"views", "views", PER_WORKER, 1024},
    [READ_LARGE_VIEWS] = {"large views", "large_views", 1, 32},
    [READ_OVERVIEWS] = {"overviews", "large", 1, 32},
    [READ_LISTS] = {"lists", "lists", 2, 1024},
    [READ_SEARCHES] = {"searches", "searches", 2, 1024},
    [READ_COLUMNS] = {"columns", "columns", 1, 64},
    [READ_QUERIES] = {"queries", "queries", 2, 1024},
};

static int threads_of(enum read_kind kind, int workers)
{
    return kinds[kind].threads == PER_WORKER ? workers : kinds[kind].threads;
}

bool read_queues_start(struct workers *queues[READ_KINDS], int workers, const char *store_path,
                       struct fault *err)
{
    for (enum read_kind kind = 0; kind < READ_KINDS; kind++) {
        queues[kind] = workers_start(kinds[kind].name, threads_of(kind, workers),
                                     kinds[kind].queue_limit, store_path, err);
        if (!queues[kind])
            return false;
    }
    return true;
}

void read_queues_stop(struct workers *queues[READ_KINDS])
{
    for (enum read_kind kind = 0; kind < READ_KINDS; kind++)
        workers_stop(queues[kind]);
}

int read_queues_count_threads(int workers)
{
    int threads = 0;
    for (enum read_kind kind = 0; kind < READ_KINDS; kind++)
        threads += threads_of(kind, workers);
    return threads;
}

const char *read_kind_label(enum read_kind kind)
{
    return kinds[kind].label;
}
