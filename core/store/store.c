#include "core/store/store.h"

#include "core/base/file.h"
#include "core/store/markers/live_markers.h"
#include "core/store/schema.h"
#include "core/store/worlds.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_second_writer(const struct store *store, struct fault *err)
{
    char holder[200] = "";
    bool known = pread(store->lock_file, holder, sizeof holder - 1, 0) > 0;
    return fail(err, FAULT_CONFLICT, "%s is in use by %s; one process writes a store at a time",
                store->path, known ? holder : "another chunkmap process");
}

/* A file of its own, since closing any descriptor of the database would drop SQLite's locks. */
static bool take_lock(struct store *store, const char *holder, struct fault *err)
{
    char *path = text_format("%s.lock", store->path);
    store->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    bool ok = store->lock_file >= 0 || fail_errno(err, "create", path);
    if (ok && flock(store->lock_file, LOCK_EX | LOCK_NB) != 0)
        ok =
            errno == EWOULDBLOCK ? refuse_second_writer(store, err) : fail_errno(err, "lock", path);
    /* The note is a courtesy: a full disk must not keep the store shut. */
    if (ok && ftruncate(store->lock_file, 0) == 0)
        dprintf(store->lock_file, "%s (pid %d)", holder, (int)getpid());
    free(path);
    return ok;
}

static void purge_batch(void *more, struct txn *txn)
{
    *(bool *)more = worlds_purge(txn);
}

/* Deletions that a stop cut short. A failure only leaves the space for the next start. */
static void finish_deletions(struct store *store)
{
    struct fault ignored;
    for (bool more = true; more && writer_run(store->writer, purge_batch, &more, &ignored);)
        continue;
}

static bool open_database(struct store *store, struct fault *err)
{
    store->db = db_open(store->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err);
    return (store->db && schema_prepare_writer(store->db, err)) ||
           fail_at(err, "cannot open the store %s", store->path);
}

struct store *store_open(const char *path, const char *holder, struct fault *err)
{
    struct store *store = NEW(struct store);
    store->path = path_resolve(path);
    store->lock_file = -1;
    store->live_markers = live_markers_new();
    if (schema_recognise(store->path, err) && take_lock(store, holder, err) &&
        open_database(store, err))
        store->writer = writer_start(store->db, store->live_markers, err);
    if (!store->writer) {
        store_close(store);
        return NULL;
    }
    finish_deletions(store);
    return store;
}

void store_close(struct store *store)
{
    if (store->writer)
        writer_stop(store->writer);
    db_close(store->db);
    live_markers_free(store->live_markers);
    if (store->lock_file >= 0)
        close(store->lock_file);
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
