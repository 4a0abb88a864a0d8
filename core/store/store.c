#include "core/store/store.h"

#include "core/base/file.h"
#include "core/base/log.h"
#include "core/base/priority.h"
#include "core/store/maintenance.h"
#include "core/store/markers/live_markers.h"
#include "core/store/schema.h"

#include <sys/param.h>

enum {
    REST_PER_WORK = 19
};

struct batch_job {
    bool (*step)(struct txn *txn);
    bool has_more;
};

static void run_batch(void *context, struct txn *txn)
{
    struct batch_job *job = context;
    job->has_more = job->step(txn);
}

/* The writer keeps its priority, since requests wait for it, so its long work rests instead. */
static void rest(micros worked, const atomic_bool *stopping)
{
    micros end = clock_now() + MIN(REST_PER_WORK * worked, SECOND);
    while (clock_now() < end && !*stopping)
        clock_sleep(10 * MILLISECOND);
}

static bool maintain(struct store *store, bool rests, const atomic_bool *stopping,
                     struct fault *err)
{
    struct batch_job freeing = {maintenance_free_space, true},
                     rebuilding = {maintenance_rebuild, true};
    while (freeing.has_more && !(stopping && *stopping)) {
        micros began = clock_now();
        if (!writer_run_freeing(store->writer, run_batch, &freeing, err))
            return fail_at(err, "cannot free the space of what was deleted");
        if (rests && freeing.has_more)
            rest(clock_now() - began, stopping);
    }
    while (rebuilding.has_more && !(stopping && *stopping))
        if (!writer_run(store->writer, run_batch, &rebuilding, err))
            return fail_at(err, "cannot rebuild the coarse levels of a layer");
    return true;
}

bool store_maintain(struct store *store, const atomic_bool *stopping, struct fault *err)
{
    return maintain(store, false, stopping, err);
}

bool store_maintain_gently(struct store *store, const atomic_bool *stopping, struct fault *err)
{
    return maintain(store, priority_yields(), stopping, err);
}

static bool open_database(struct store *store, const struct write_rules *rules, struct fault *err)
{
    store->db = db_open(store->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err);
    if (store->db && schema_prepare_writer(store->db, err)) {
        rules->prepare(store->db);
        if (db_end(store->db, err))
            return true;
    }
    return fail_at(err, "cannot open the store %s", store->path);
}

struct store *store_open(const char *path, const char *holder, const struct write_rules *rules,
                         struct fault *err)
{
    struct store *store = NEW(struct store);
    store->path = path_resolve(path);
    store->live_markers = live_markers_new();
    if (schema_recognise(store->path, err))
        store->file = store_file_lock(store->path, holder, err);
    if (store->file && open_database(store, rules, err))
        store->writer = writer_start(store->db, store->file, store->live_markers, rules, err);
    if (!store->writer) {
        store_close(store);
        return NULL;
    }
    struct fault unfinished;
    if (!store_maintain(store, NULL, &unfinished))
        log_warning("%s; it will be tried again", unfinished.message);
    return store;
}

void store_close(struct store *store)
{
    if (store->writer)
        writer_stop(store->writer);
    db_close(store->db);
    live_markers_free(store->live_markers);
    store_file_unlock(store->file);
    free(store->path);
    free(store);
}

bool store_check_exists(const char *path, struct fault *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || !status.st_size)
        return fail(err, FAULT_NOT_FOUND,
                    "there is no store at %s; --db takes the path that `serve` logs", path);
    return schema_recognise(path, err);
}
